"""Transports, lifecycle and bad messages."""
import io
import socket
import subprocess

import pytest
from lsp_client import PATIENCE_SECONDS, Client, frame, read_message


def test_lifecycle(client):
    assert client.call("dpucheck/idle")["error"]["code"] == -32002
    assert client.initialize()["serverInfo"]["name"] == "dpucheck"
    assert client.call("initialize", {})["error"]["code"] == -32600
    assert client.call("no/such")["error"]["code"] == -32601
    assert client.call("workspace/executeCommand", {})["error"]["code"] == -32602
    assert client.call("workspace/executeCommand", {"command": "make"})["error"]["code"] == -32602
    assert client.request("shutdown") is None
    assert client.call("dpucheck/idle")["error"]["code"] == -32600
    client.notify("exit")
    assert client.process.wait(PATIENCE_SECONDS) == 0


def test_exit_without_shutdown_fails(client):
    client.initialize()
    client.notify("exit")
    assert client.process.wait(PATIENCE_SECONDS) == 1


def framed(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


BAD_MESSAGES = {
    "not JSON": (lambda: framed(b"{nope"), -32700),
    "not UTF-8": (lambda: framed(b'{"method": "\xff"}'), -32700),
    "no length": (lambda: b"Content-Type: text\r\n\r\n{}", -32700),
    "negative length": (lambda: b"Content-Length: -2\r\n\r\n{}", -32700),
    "absurd length": (lambda: b"Content-Length: " + b"9" * 30 + b"\r\n\r\n", -32700),
    "endless header": (lambda: b"x" * 100_000 + b"\r\n\r\n", -32700),
    "oversized": (lambda: framed(b" " * (65 << 20)), -32700),
    "no object": (lambda: framed(b"[1]"), -32600),
    "deep id": (lambda: framed(b'{"method": "shutdown", "id": ' + b"[" * 200_000 + b"]" * 200_000 + b"}"), -32600),
}


@pytest.mark.parametrize("name", BAD_MESSAGES)
def test_bad_message_is_answered_and_survived(client, name):
    make, code = BAD_MESSAGES[name]
    client.initialize()
    client.write(make())
    answer = client.wait_for(lambda message: "error" in message)
    assert (answer["id"], answer["error"]["code"]) == (None, code)
    assert client.request("dpucheck/findings") == []


def test_bad_notification_is_logged(client):
    client.initialize()
    client.notify("textDocument/didChange", {"textDocument": 7})
    assert "didChange" in client.notifications("window/logMessage")[0]["message"]


def test_message_may_arrive_byte_by_byte(client):
    for byte in frame({"id": "é", "method": "initialize", "params": {"capabilities": {}}}):
        client.write(bytes([byte]))
    assert "result" in client.wait_for(lambda message: message.get("id") == "é")


def test_standard_input_may_be_a_file(binary, tmp_path):
    script = tmp_path / "script"
    script.write_bytes(frame({"id": 1, "method": "initialize", "params": {}}) +
                       frame({"id": 2, "method": "shutdown"}) + frame({"method": "exit"}))
    with script.open("rb") as stdin:
        result = subprocess.run([binary], stdin=stdin, capture_output=True, timeout=PATIENCE_SECONDS)
    output = io.BytesIO(result.stdout)
    assert [read_message(output)["id"], read_message(output)["id"], result.returncode] == [1, 2, 0]


def converse(connection, process, seed):
    client = Client(connection.makefile("rb"), connection.makefile("wb"))
    client.initialize(seed)
    assert len(client.diagnostics(seed / "main.c")) == 1
    client.request("shutdown")
    client.notify("exit")
    assert process.wait(PATIENCE_SECONDS) == 0


def test_standard_input_may_be_a_socket(binary, seed):
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen([binary, "--stdio"], stdin=theirs, stdout=theirs)
    with ours:
        converse(ours, process, seed)


@pytest.mark.parametrize("option", ["--pipe", "--socket"])
def test_connects_to_the_editor(binary, seed, tmp_path, option):
    is_pipe = option == "--pipe"
    with socket.socket(socket.AF_UNIX if is_pipe else socket.AF_INET) as editor:
        editor.bind(str(tmp_path / "s") if is_pipe else ("127.0.0.1", 0))
        editor.listen()
        editor.settimeout(PATIENCE_SECONDS)
        process = subprocess.Popen([binary, f"{option}={editor.getsockname() if is_pipe else editor.getsockname()[1]}"])
        converse(editor.accept()[0], process, seed)


def test_absent_editor_is_an_error(dpucheck, tmp_path):
    result = dpucheck("--pipe", tmp_path / "s")
    assert result.returncode == 2
    assert f"cannot connect to {tmp_path / 's'}" in result.stderr
