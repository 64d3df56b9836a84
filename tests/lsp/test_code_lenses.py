"""Code lenses show what each function did in the last run."""
import re

from lsp_client import span


def lenses(client, file):
    return {lens["range"]["start"]["line"]: lens["command"]["title"] for lens in client.about("codeLens", file)}


def test_lenses_follow_edits(client, seed):
    source = seed / "main.c"
    client.initialize(seed)
    shown = lenses(client, source)
    assert list(shown) == [6, 14]
    assert re.fullmatch(r"1 call · \d+ instructions · 0 DMA bytes · peak stack \d+ bytes", shown[6])
    client.open(source)
    client.edit(source, "\n\n", span(0, 0, 0))
    assert lenses(client, source) == {8: shown[6], 16: shown[14]}
    client.edit(source, "", {"start": {"line": 8, "character": 0}, "end": {"line": 15, "character": 0}})
    assert lenses(client, source) == {9: shown[14]}


def test_dma_bytes_count_for_the_caller(client, project):
    folder = project("dma-alignment-wram-after-header")
    client.initialize(folder)
    assert " · 64 DMA bytes · " in lenses(client, folder / "main.c")[16]


def test_lenses_are_refreshed_after_a_run(client, seed, trace_bytes):
    client.initialize(seed, capabilities={"workspace": {"codeLens": {"refreshSupport": True}}})
    assert lenses(client, seed / "main.c") == {}
    for dpu in range(2):
        (seed / f"trace-0000-0{dpu}").write_bytes(trace_bytes)
    client.wait_for(lambda message: message.get("method") == "workspace/codeLens/refresh")
    assert lenses(client, seed / "main.c")[6].startswith("2 calls")
    assert lenses(client, seed / "other.c") == {}
