"""A replay that would take hours is answered beside, cancelled and superseded."""
import gzip
import lzma
from pathlib import Path

import pytest

PROGRESS = {"window": {"workDoneProgress": True}}


def keep(folder, content, suffix=".gz"):
    """As `--keep-traces` does: written under another name, then renamed."""
    traces = folder / ".dpucheck" / "traces"
    traces.mkdir(parents=True, exist_ok=True)
    (traces / "partial").write_bytes(content)
    return (traces / "partial").rename(traces / f"trace-0000-00{suffix}")


def bytes_read(client):
    return int(Path(f"/proc/{client.process.pid}/io").read_text().split()[1])


@pytest.fixture
def token(client, seed, trace_bytes):
    """The progress token of a replay that is under way. Its trace loads and launches the program millions of times."""
    client.initialize(seed, capabilities=PROGRESS)
    client.idle()
    keep(seed, lzma.compress(trace_bytes * 1000, preset=1) * 4000, ".xz")
    return client.wait_for(lambda message: message.get("method") == "$/progress"
                           and message["params"]["value"]["kind"] == "begin")["params"]["token"]


@pytest.mark.parametrize("compress, suffix", [(gzip.compress, ".gz"), (lzma.compress, ".xz")])
def test_kept_trace_is_renamed_into_place(client, seed, trace_bytes, compress, suffix):
    client.initialize(seed)
    for _ in range(2):
        keep(seed, compress(trace_bytes), suffix)
        assert client.status()["message"] == "1 finding in 1 trace."


def test_replay_is_cancelled_midway(client, token):
    assert client.request("dpucheck/findings") == []
    client.notify("window/workDoneProgress/cancel", {"token": token})
    assert client.status()["message"] == "The check was cancelled."


def test_newer_run_supersedes_the_replay(client, seed, trace_bytes, token):
    keep(seed, lzma.compress(trace_bytes), ".xz")
    assert client.status()["state"] == "findings"
    assert [finding["count"] for finding in client.request("dpucheck/findings")] == [1]


def test_shutdown_does_not_wait_for_the_replay(client, token):
    assert client.request("shutdown") is None


@pytest.mark.heavy
def test_an_unrelated_yaml_file_does_not_restart_the_replay(client, seed, trace_bytes):
    client.initialize(seed)
    trace = keep(seed, lzma.compress(trace_bytes * 1000, preset=1) * 10, ".xz")
    assert client.status()["state"] == "findings"
    before = bytes_read(client)
    (seed / "deploy.yaml").write_text("a: 1\n")
    client.idle()
    assert bytes_read(client) - before < trace.stat().st_size
