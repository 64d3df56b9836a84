"""Hover explains a finding, and says nothing elsewhere."""
import json

import pytest
from lsp_client import span

MARKDOWN = {"textDocument": {"hover": {"contentFormat": ["markdown", "plaintext"]}}}


def hover(client, folder, line=10, character=22):
    return client.about("hover", folder / "main.c", position={"line": line, "character": character})


def test_hover_explains_the_finding(client, project):
    folder = project("seed-array", "O0")
    client.initialize(folder, capabilities=MARKDOWN)
    answer = hover(client, folder)
    assert (answer["range"], answer["contents"]["kind"]) == (span(10, 19, 29), "markdown")
    lines = answer["contents"]["value"].splitlines()
    assert lines[0] == "**out-of-bounds**: element 5"
    assert "one element past the end" not in answer["contents"]["value"]
    assert any(line.startswith("- **Object**: `factors`, offset 20, element 5: 4 bytes of WRAM at") for line in lines)
    assert "- **Values**: `i = 5`" in lines
    assert "- **Seen**: once, by tasklet 0 on DPU 0000-00" in lines
    assert r"- **Stack**: `scale` \(main\.c\:11\), called from `main` \(main\.c\:16\)" in lines


def test_plain_text_for_clients_without_markdown(client, project):
    folder = project("dma-alignment-mram-odd-split")
    client.initialize(folder)
    contents = hover(client, folder, 16, 8)["contents"]
    assert contents["kind"] == "plaintext"
    assert [line.split(":")[0] for line in contents["value"].splitlines()[2:]] == ["Help", "Stack", "Object", "Seen"]
    assert "\nSeen: 2 times, by tasklets 1, 3 on DPU 0000-00\n" in contents["value"]


@pytest.mark.parametrize("line, character", [(10, 18), (10, 29), (4, 6), (900, 0)])
def test_null_elsewhere(client, seed, line, character):
    client.initialize(seed)
    assert hover(client, seed, line, character) is None


def test_users_text_stays_text(client, seed):
    message = "![a](command:x) <b>\x1b\n# `*code*` ``x"
    (seed / ".dpucheck.yaml").write_text(json.dumps({"version": 1, "rules": {"out-of-bounds": {"help": message}}}))
    client.initialize(seed, capabilities=MARKDOWN)
    text = hover(client, seed)["contents"]["value"]
    assert r"\!\[a\]\(command\:x\) \<b\>" in text and r"\# `*code*` \`\`x" in text
    assert "\x1b" not in text and "\n#" not in text


def test_hover_follows_edits(client, seed):
    client.initialize(seed)
    client.open(seed / "main.c")
    client.edit(seed / "main.c", "\n", span(0, 0, 0))
    client.edit(seed / "main.c", "j", span(11, 27, 28))
    assert hover(client, seed) is None
    text = hover(client, seed, 11)["contents"]["value"]
    assert "`scale` (main.c:12)" in text


def test_a_misaligned_buffer_is_named_before_the_mram_side(client, project):
    folder = project("dma-alignment-wram-after-header")
    client.initialize(folder)
    start = client.diagnostics(folder / "main.c")[0]["range"]["start"]
    assert "\nObject: the WRAM buffer at 0x" in hover(client, folder, **start)["contents"]["value"]
