"""The editor shows where the last run's time went."""
import re

import pytest
from lsp_client import span

SAMPLES = "// host: fill samples 0 1024 64"


@pytest.fixture
def histogram(project):
    folder = project("time-lock-histogram")
    next(folder.glob("O2/trace-*")).unlink()
    return folder


@pytest.fixture
def run(dpucheck, recorder, histogram):
    def kept(shared):
        (histogram / "commands").write_text(f"{SAMPLES}; set shared {shared}; launch\n")
        assert dpucheck("--oneshot", "--keep-traces", ".dpucheck/traces", "--", recorder, "O2/program.elf", "commands",
                        cwd=histogram).returncode == 0
    return kept


def hot_lines(client, file):
    return client.request("dpucheck/hotLines", {"textDocument": {"uri": file.as_uri()}})


def test_lenses_and_hot_lines(client, histogram, run):
    run(shared=1)
    client.initialize(histogram)
    source = histogram / "main.c"
    assert re.match(r"32\d µs \(100%\) · 16 calls", client.about("codeLens", source)[0]["command"]["title"])
    [hot] = hot_lines(client, source)
    assert hot["line"] == 19 and re.fullmatch(r"30\d µs \(92%\), mostly spinning", hot["text"])
    client.open(source)
    client.edit(source, "\n", span(0, 0, 0))
    assert hot_lines(client, source) == [{**hot, "line": 20}]
    client.edit(source, "my_", span(20, 12, 12))
    assert hot_lines(client, source) == []


def test_advice_is_a_hint_and_no_finding(client, histogram, run):
    run(shared=1)
    client.initialize(histogram)
    assert [(one["code"], one["severity"]) for one in client.diagnostics(histogram / "main.c")] == [
        ("lock-contention", 4)]
    assert (client.status()["state"], client.status()["findings"]) == ("clean", 0)
    assert client.request("dpucheck/findings") == []


def test_the_status_says_how_the_time_changed(client, histogram, run):
    run(shared=1)
    client.initialize(histogram)
    first = client.status()["time"]
    assert first["before"] is None and first["text"] == "529 µs"
    run(shared=0)
    status = client.status()
    assert status["time"]["before"] == first["seconds"] and status["time"]["text"] == "232 µs (-56%)"
    assert status["message"].endswith("An estimated 232 µs on hardware: 56% less than the 529 µs of the run before.")
    client.request("workspace/executeCommand", {"command": "dpucheck.recheck"})
    assert client.status()["time"] == status["time"]


def test_the_page(client, histogram, run):
    client.initialize(histogram)
    assert client.request("dpucheck/page") is None
    run(shared=1)
    client.status()
    page = client.request("dpucheck/page")
    assert "lock-contention" in page and "tasklet 15" in page
