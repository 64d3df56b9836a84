import subprocess

import pytest
from lsp_client import PATIENCE_SECONDS, Client


@pytest.fixture
def client(binary):
    """A client of a new server, not yet initialized. The server must live until its input ends."""
    with subprocess.Popen([binary, "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = Client(process.stdout, process.stdin)
        client.process = process
        yield client
        process.stdin.close()
        try:
            assert process.wait(PATIENCE_SECONDS) in (0, 1)
        finally:
            process.kill()


@pytest.fixture
def seed(project):
    """A project with one finding: `factors[i]` in main.c."""
    return project("seed-array")


@pytest.fixture
def trace_bytes(seed):
    """Takes the trace out of `seed`."""
    trace = seed / "O2" / "trace-0000-00"
    content = trace.read_bytes()
    trace.unlink()
    return content
