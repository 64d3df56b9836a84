"""The progress bar."""
import os
import pty
import select
import subprocess

ERASE = b"\r\x1b[K"


def test_long_work_shows_a_line_that_goes_away(binary, seed):
    trace = (seed / "O2" / "trace-0000-00").read_bytes()
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", buffering=0) as screen, os.fdopen(theirs, "wb", buffering=0) as terminal:
        with subprocess.Popen([binary, "--oneshot", "-"], cwd=seed, env={**os.environ, "TERM": "xterm"},
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal) as process:
            for _ in range(200_000):
                process.stdin.write(trace)
                if select.select([screen], [], [], 0)[0]:
                    break
            report, _ = process.communicate(timeout=120)
        terminal.write(b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += screen.read(4096)
    assert shown.startswith(ERASE + b"Checking") and shown.endswith(ERASE + b"$") and b"\n" not in shown
    assert report.startswith(b"error[out-of-bounds]") and b"\x1b" not in report
