"""`--dap` through Microsoft's test client. The tests themselves are in vscode-extension/e2e/adapter.test.mjs."""
import os
import subprocess

from lsp_client import frame, read_message


def test_the_adapter(binary, corpus, extension, kept, tmp_path):
    for build in ("O0", "O2"):
        kept("clean-every-type", build)
    kept("seed-array", "O0")
    kept("race-hidden-by-ticket-lock", "O2", "--schedules", "20")
    kept("clean-vector-add", "O0", commands="set arguments 600 600; fill heap 0 300 9" + "; launch" * 600)
    done = subprocess.run(["node", "--test", extension / "e2e/adapter.test.mjs"], timeout=600,
                          env={**os.environ, "DPUCHECK": str(binary), "CORPUS": str(corpus), "RUNS": str(tmp_path)})
    assert done.returncode == 0


def test_messages_that_are_no_requests_leave_it_alive(binary):
    with subprocess.Popen([binary, "--dap"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as adapter:
        adapter.stdin.write(b"Content-Length: 2\r\n\r\n{]" + frame({}) + frame({"seq": 7, "command": "threads"}))
        adapter.stdin.flush()
        messages = [read_message(adapter.stdout) for _ in range(3)]
        assert [message["type"] for message in messages] == ["event", "event", "response"]
        assert (messages[2]["request_seq"], messages[2]["body"]) == (7, {"threads": []})
        adapter.stdin.close()
        assert adapter.wait(timeout=30) == 0
