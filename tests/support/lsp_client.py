"""A language client for tests. It never sleeps: it waits for answers, and `idle` for the server to catch up."""
import json
import queue
import threading
from pathlib import Path
from typing import Any, BinaryIO, Callable, Optional

Json = dict[str, Any]

# Only a hung server makes a test wait this long.
PATIENCE_SECONDS = 120
CODE_ACTIONS: Json = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
CAPABLE: Json = {"textDocument": {"publishDiagnostics": {"relatedInformation": True, "dataSupport": True},
                                  "codeAction": CODE_ACTIONS}}


def frame(message: Json) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def read_message(stream: BinaryIO) -> Optional[Json]:
    header = stream.readline()
    if not header:
        return None
    assert header.startswith(b"Content-Length: ") and stream.readline() == b"\r\n", header
    return json.loads(stream.read(int(header.split()[1])).decode())


def span(line: int, start: int, end: int) -> Json:
    """A range within a line; all count from 0."""
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def folder_of(path: Path) -> Json:
    return {"uri": path.as_uri(), "name": path.name}


class Client:
    def __init__(self, reader: BinaryIO, writer: BinaryIO) -> None:
        self.received: list[Json] = []
        self.published: dict[str, list[Json]] = {}
        self._writer = writer
        self._inbox: queue.Queue[Optional[Json]] = queue.Queue()
        self._last_id = 0
        threading.Thread(target=self._read, args=(reader,), daemon=True).start()

    def _read(self, reader: BinaryIO) -> None:
        try:
            while (message := read_message(reader)) is not None:
                self._inbox.put(message)
        finally:
            self._inbox.put(None)

    def write(self, data: bytes) -> None:
        self._writer.write(data)
        self._writer.flush()

    def wait_for(self, wanted: Callable[[Json], bool]) -> Json:
        while True:
            message = self._inbox.get(timeout=PATIENCE_SECONDS)
            assert message is not None, "the server closed the connection"
            self.received.append(message)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]["diagnostics"]
            elif "method" in message and "id" in message:
                self.write(frame({"id": message["id"], "result": None}))
            if wanted(message):
                return message

    def notify(self, method: str, params: Any = None) -> None:
        self.write(frame({"method": method, "params": params}))

    def call(self, method: str, params: Any = None) -> Json:
        """The whole response."""
        self._last_id += 1
        self.write(frame({"id": self._last_id, "method": method, "params": params}))
        return self.wait_for(lambda message: "method" not in message and message["id"] == self._last_id)

    def request(self, method: str, params: Any = None) -> Any:
        response = self.call(method, params)
        assert "error" not in response, response
        return response["result"]

    def initialize(self, *folders: Path, capabilities: Json = CAPABLE) -> Json:
        result = self.request("initialize", {"processId": None, "rootUri": None, "capabilities": capabilities,
                                             "workspaceFolders": [folder_of(folder) for folder in folders]})
        self.notify("initialized", {})
        self.idle()
        return result

    def idle(self) -> None:
        self.request("dpucheck/idle")

    def command(self, name: str, *arguments: Any) -> Any:
        return self.request("workspace/executeCommand", {"command": name, "arguments": arguments})

    def open(self, file: Path, text: Optional[str] = None) -> None:
        text = file.read_bytes().decode() if text is None else text
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": file.as_uri(), "languageId": "c", "version": 1, "text": text}})

    def edit(self, file: Path, text: str, where: Optional[Json] = None) -> None:
        change = {"text": text, "range": where} if where else {"text": text}
        self.notify("textDocument/didChange",
                    {"textDocument": {"uri": file.as_uri(), "version": 2}, "contentChanges": [change]})

    def about(self, method: str, file: Path, **params: Any) -> Any:
        """A `textDocument/` request, once the server has caught up."""
        self.idle()
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": file.as_uri()}, **params})

    def diagnostics(self, file: Path) -> list[Json]:
        self.idle()
        return self.published.get(file.as_uri(), [])

    def notifications(self, method: str) -> list[Json]:
        """The parameters of all so far."""
        self.idle()
        return [message["params"] for message in self.received if message.get("method") == method]

    def status(self) -> Json:
        return self.notifications("dpucheck/status")[-1]
