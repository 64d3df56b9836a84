"""Quick fixes, applied as an editor would apply and save them, and the command that creates a config."""
import struct
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from lsp_client import CAPABLE, span

CREATES = {**CAPABLE, "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]}}}
IGNORE = "Ignore out-of-bounds here"
TURN_OFF = "Turn out-of-bounds off in .dpucheck.yaml"
ALIGN = "Declare inbox __dma_aligned, then rebuild"
EXPECT = b" // expect: out-of-bounds"


def fixes(client, folder, line=10, **context):
    actions = client.about("codeAction", folder / "main.c", range=span(line, 22, 22), context=context)
    return {action["title"]: action["edit"] for action in actions}


def save(edit):
    changes = edit.get("changes", {})
    for step in edit.get("documentChanges", []):
        if "kind" in step:
            Path(unquote(urlparse(step["uri"]).path)).touch(exist_ok=False)
        else:
            changes[step["textDocument"]["uri"]] = step["edits"]
    for uri, [change] in changes.items():
        file = Path(unquote(urlparse(uri).path))
        text = file.read_bytes().decode()
        lines = text.splitlines(keepends=True)
        start, end = (len("".join(lines[:at["line"]])) + at["character"]
                      for at in (change["range"]["start"], change["range"]["end"]))
        file.write_bytes((text[:start] + change["newText"] + text[end:]).encode())


def replace(file, old, new):
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new))


def errors(client, folder):
    return [found["code"] for found in client.diagnostics(folder / "main.c") if found["severity"] == 1]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("before, after", [
    ("", " // dpucheck: ignore out-of-bounds"),
    (" // é", " // é // dpucheck: ignore out-of-bounds"),
    (" // dpucheck: ignore data-race -- why", " // dpucheck: ignore data-race, out-of-bounds -- why"),
    (" /* dpucheck: ignore */", " /* dpucheck: ignore out-of-bounds */"),
    (" \\", " /* dpucheck: ignore out-of-bounds */ \\"),
])
def test_ignore_comment(client, seed, dpucheck, newline, before, after):
    source = seed / "main.c"
    original = source.read_bytes().replace(b"\n", newline)
    source.write_bytes(original.replace(EXPECT, before.encode()))
    client.initialize(seed)
    save(fixes(client, seed)[IGNORE])
    assert source.read_bytes() == original.replace(EXPECT, after.encode())
    assert errors(client, seed) == []
    assert dpucheck("--oneshot", cwd=seed).returncode == 0


def test_comment_on_the_line_above_is_extended(client, seed):
    client.initialize(seed)
    replace(seed / "main.c", b"        product *=", b"        // dpucheck: ignore data-race\n        product *=")
    save(fixes(client, seed, 11)[IGNORE])
    assert "\n        // dpucheck: ignore data-race, out-of-bounds\n" in (seed / "main.c").read_text()
    assert [found["code"] for found in client.diagnostics(seed / "main.c")] == ["unused-suppression"]


def test_finding_returns_when_its_comment_is_removed(client, seed):
    replace(seed / "main.c", b"expect:", b"dpucheck: ignore")
    client.initialize(seed)
    assert errors(client, seed) == []
    replace(seed / "main.c", b"dpucheck: ignore", b"expect:")
    assert (errors(client, seed), client.status()["message"]) == (["out-of-bounds"], "1 finding in 1 trace.")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("before, after", [
    ("version: 1 # é", "version: 1 # é\nrules:\n  out-of-bounds: off\n"),
    ("rules: # c\nversion: 1\n", "rules: # c\n  out-of-bounds: off\nversion: 1\n"),
    ("rules:\n    # c\n    data-race: hint\n", "rules:\n    out-of-bounds: off\n    # c\n    data-race: hint\n"),
    ("rules:\n  'out-of-bounds': warning # c\n", "rules:\n  'out-of-bounds': off # c\n"),
    ("rules:\n  out-of-bounds:\n    help: x\n", "rules:\n  out-of-bounds:\n    severity: off\n    help: x\n"),
    ("rules:\n  out-of-bounds: {severity: hint}\n", "rules:\n  out-of-bounds: {severity: off}\n"),
    ("rules: {}\n", "rules: {out-of-bounds: off}\n"),
    ("rules: ~\n", "rules: {out-of-bounds: off}\n"),
    ("{version: 1}\n", "{rules: {out-of-bounds: off}, version: 1}\n"),
    ("---\nversion: 1\n...\n", "---\nversion: 1\nrules:\n  out-of-bounds: off\n...\n"),
    ("rules:\n  data-race: &s hint\n  out-of-bounds: *s\n", "rules:\n  data-race: &s hint\n  out-of-bounds: off\n"),
    ("", "version: 1\nrules:\n  out-of-bounds: off\n"),
])
def test_turn_off(client, seed, newline, before, after):
    config = seed / ".dpucheck.yaml"
    config.write_bytes(f"# Ours\n{before}".replace("\n", newline).encode())
    client.initialize(seed)
    save(fixes(client, seed)[TURN_OFF])
    assert config.read_bytes().decode() == f"# Ours\n{after}".replace("\n", newline)
    assert client.status()["state"] == "clean"


def test_turn_off_creates_the_config(client, seed):
    client.initialize(seed, capabilities=CREATES)
    save(fixes(client, seed)[TURN_OFF])
    assert client.status()["state"] == "clean"


def test_only_what_can_work_is_offered(client, seed):
    client.initialize(seed)
    assert list(fixes(client, seed)) == [IGNORE]
    (seed / ".dpucheck.yaml").write_text("rules: [")
    assert list(fixes(client, seed)) == [IGNORE]
    assert fixes(client, seed, line=4) == fixes(client, seed, only=["refactor"]) == {}


def test_create_config(client, seed):
    config = seed / ".dpucheck.yaml"
    client.initialize(seed)
    assert client.command("dpucheck.createConfig") == config.as_uri()
    save(fixes(client, seed)[TURN_OFF])
    assert client.command("dpucheck.createConfig", seed.as_uri()) == config.as_uri()
    assert client.status()["state"] == "clean"


@pytest.mark.parametrize("qualifier, misplaced, offered", [
    (b"", True, True), (b"__host ", True, True), (b"__dma_aligned ", True, False), (b"", False, False)])
def test_alignment_is_offered_only_as_the_repair(client, project, qualifier, misplaced, offered):
    folder = project("dma-alignment-wram-after-header")
    replace(folder / "main.c", b"__dma_aligned ", qualifier)
    if misplaced:  # The DMA goes to byte 4 of `inbox`: let its symbol and debug information begin there.
        for layout in (lambda at: struct.pack("<II", at, 36), lambda at: struct.pack("<BBI", 5, 3, at)):
            replace(folder / "O2" / "program.elf", layout(0x18), layout(0x1c))
    client.initialize(folder)
    assert "dma-alignment" in errors(client, folder)
    assert (ALIGN in fixes(client, folder, 18)) == offered
    if offered:
        save(fixes(client, folder, 18)[ALIGN])
        assert b"\n" + qualifier + b"__dma_aligned struct message inbox;" in (folder / "main.c").read_bytes()
        assert ALIGN not in fixes(client, folder, 18)


def test_turn_off_works_under_overrides_and_before_saving(client, seed, dpucheck):
    config = seed / ".dpucheck.yaml"
    config.write_text("version: 1\noverrides:\n  - files: main.c\n    rules: {out-of-bounds: warning}\n")
    client.initialize(seed)
    client.open(config)
    edit = fixes(client, seed)[TURN_OFF]
    change, = edit["changes"][config.as_uri()]
    client.edit(config, change["newText"], change["range"])
    assert client.diagnostics(seed / "main.c") == []
    save(edit)
    assert (client.status()["state"], dpucheck("--oneshot", cwd=seed).returncode) == ("clean", 0)


def test_turn_off_releases_no_knock_on_effects(client, project, corpus):
    for case in sorted(corpus.glob("cases/stack-overflow-*")):
        folder = project(case.name, name=f"all/{case.name}")
        (folder / ".dpucheck.yaml").write_text("version: 1\n")
    client.initialize(folder.parent)
    overflows = client.request("dpucheck/findings")
    assert overflows and {found["rule"] for found in overflows} == {"stack-overflow"}
    for found in {found["location"]["uri"]: found for found in overflows}.values():
        actions = client.about("codeAction", Path(urlparse(found["location"]["uri"]).path),
                               range=found["location"]["range"], context={})
        save(next(action["edit"] for action in actions if action["title"].startswith("Turn stack-overflow off")))
    assert client.status()["state"] == "clean"


def test_the_nearest_config_judges_and_is_edited(client, project):
    inner, other = project("seed-array", name="top/inner"), project("seed-array", name="top/other")
    (inner.parent / ".dpucheck.yaml").write_text("version: 1\n")
    (inner / ".dpucheck.yaml").write_text("version: 1\nrules: {out-of-bounds: warning}\n")
    client.initialize(inner.parent)
    assert [client.diagnostics(folder / "main.c")[0]["severity"] for folder in (inner, other)] == [2, 1]
    save(fixes(client, inner)[TURN_OFF])
    assert (client.diagnostics(inner / "main.c"), errors(client, other)) == ([], ["out-of-bounds"])


def test_a_plain_client_gets_commands_and_no_data(client, seed):
    client.initialize(seed, capabilities={})
    assert "data" not in client.diagnostics(seed / "main.c")[0]
    action, = client.about("codeAction", seed / "main.c", range=span(10, 22, 22), context={})
    assert set(action) == {"title", "command", "arguments"}
    client.command(action["command"], *action["arguments"])
    save(client.notifications("workspace/applyEdit")[0]["edit"])
    assert errors(client, seed) == []
