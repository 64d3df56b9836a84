"""How long a user waits in the editor, measured at the client's end of the protocol."""
from __future__ import annotations

import contextlib
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from workbench import SMALL_CASE, TRACE, Workbench, row  # It puts tests/support on the path.
from lsp_client import Client, Json

ROUNDS = 41
GIGABYTE = 10**9
SECONDS_BETWEEN_HOVERS = 0.01


@contextlib.contextmanager
def editing(bench: Workbench, folder: Path) -> Iterator[tuple[Client, int]]:
    """Also gives the server's process."""
    with subprocess.Popen([bench.binary, "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        try:
            client = Client(cast(BinaryIO, server.stdout), cast(BinaryIO, server.stdin))
            client.initialize(folder)
            client.open(folder / "main.c")
            yield client, server.pid
        finally:
            server.kill()


def summary(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds) * 1000:.1f} ms, worst {max(seconds) * 1000:.1f} ms of {len(seconds)}"


def has_diagnostics(message: Json) -> bool:
    return message.get("method") == "textDocument/publishDiagnostics" and bool(message["params"]["diagnostics"])


def time_to_diagnostics(bench: Workbench) -> list[float]:
    folder = bench.case(SMALL_CASE, "small-trace")
    trace = folder / "O2" / TRACE
    records = trace.read_bytes()
    trace.unlink()
    seconds = []
    with editing(bench, folder) as (client, _):
        for _ in range(ROUNDS):
            if client.diagnostics(folder / "main.c"):
                raise RuntimeError("the findings of a deleted trace are still shown")
            trace.write_bytes(records)
            closed = time.perf_counter()
            client.wait_for(has_diagnostics)
            seconds.append(time.perf_counter() - closed)
            client.idle()
            trace.unlink()
    return seconds


def states(client: Client) -> list[str]:
    """All so far. Unlike `Client.status`, this does not wait for the check to end."""
    return [message["params"]["state"] for message in client.received if message.get("method") == "dpucheck/status"]


def hover_times(bench: Workbench) -> list[float]:
    """Hovers over a finding from the moment that a long trace arrives until it has been checked."""
    times = -(-GIGABYTE // (bench.kernel("streaming") / "O2" / TRACE).stat().st_size)
    long_run = bench.repeated(bench.kernel("streaming"), times)
    folder = bench.case(SMALL_CASE, "long-trace")
    source = folder / "main.c"
    seconds = []
    with editing(bench, folder) as (client, _):
        [finding] = client.diagnostics(source)
        where = {"textDocument": {"uri": source.as_uri()}, "position": finding["range"]["start"]}
        client.received.clear()
        long_run.rename(folder / "long")
        client.wait_for(lambda _: "checking" in states(client))
        while states(client)[-1] == "checking":
            asked = time.perf_counter()
            answer = client.request("textDocument/hover", where)
            seconds.append(time.perf_counter() - asked)
            if not answer:
                raise RuntimeError("the finding has no hover while another trace is checked")
            time.sleep(SECONDS_BETWEEN_HOVERS)
        if (status := client.status())["state"] != "findings":
            raise RuntimeError(f"the long trace was not checked: {status}")
    shutil.rmtree(folder)
    return seconds


def latencies(bench: Workbench) -> None:
    row("From a small trace being closed to its diagnostics", summary(time_to_diagnostics(bench)), "under 200 ms")
    row("Hover while a 1 GB trace is checked", summary(hover_times(bench)), "under 50 ms")
