"""The server keeps up with traces, executables and configs by itself."""
import lzma
import os
import shutil

import pytest
from lsp_client import folder_of, span

TRACE = "trace-0000-00"


def codes(client, folder):
    return [diagnostic["code"] for diagnostic in client.diagnostics(folder / "main.c")]


def test_trace_appears_and_goes_with_its_folder(client, seed, trace_bytes):
    client.initialize(seed)
    assert client.status()["state"] == "no-trace"
    for _ in range(2):
        (seed / "new" / "deep").mkdir(parents=True)
        (seed / "new" / "deep" / TRACE).write_bytes(trace_bytes)
        assert codes(client, seed) == ["out-of-bounds"]
        shutil.rmtree(seed / "new")
        assert (codes(client, seed), client.status()["state"]) == ([], "no-trace")


def test_diagnostics_come_unasked(client, seed, trace_bytes):
    client.initialize(seed)
    (seed / f"{TRACE}.xz").write_bytes(lzma.compress(trace_bytes))
    published = client.wait_for(lambda message: message.get("method") == "textDocument/publishDiagnostics")
    assert published["params"]["uri"] == (seed / "main.c").as_uri()


def test_folder_is_moved_out_and_in(client, seed, tmp_path):
    client.initialize(seed)
    (seed / "O2").rename(tmp_path / "away")
    assert codes(client, seed) == []
    (tmp_path / "away").rename(seed / "back")
    assert codes(client, seed) == ["out-of-bounds"]


def test_configured_folder_appears_outside_the_workspace(client, seed, trace_bytes, tmp_path):
    (seed / ".dpucheck.yaml").write_text("version: 1\ntraces: [../runs/latest]\n")
    client.initialize(seed)
    (tmp_path / "runs" / "latest").mkdir(parents=True)
    (tmp_path / "runs" / "latest" / TRACE).write_bytes(trace_bytes)
    assert codes(client, seed) == ["out-of-bounds"]


def test_growing_trace_is_followed(client, seed, trace_bytes):
    client.initialize(seed)
    with (seed / "O2" / TRACE).open("wb", buffering=0) as trace:
        for start, end in [(0, 0), (0, 3), (3, len(trace_bytes) // 2), (len(trace_bytes) // 2, -1)]:
            trace.write(trace_bytes[start:end])
            assert client.status()["state"] == "checking"
        assert codes(client, seed) == ["out-of-bounds"]
        trace.write(trace_bytes[-1:])
    assert client.status()["state"] == "findings"
    assert client.request("dpucheck/findings")[0]["count"] == 1
    assert client.notifications("window/showMessage") == []


def test_trace_rewritten_while_it_is_followed(client, seed, trace_bytes, corpus):
    shutil.copy(corpus / "cases" / "seed-array" / "O0" / "program.elf", seed / "other.elf")
    client.initialize(seed)
    with (seed / "O2" / TRACE).open("wb", buffering=0) as trace:
        trace.write(trace_bytes[:-1])
        assert codes(client, seed) == ["out-of-bounds"]
        trace.seek(0)
        trace.write((corpus / "cases" / "seed-array" / "O0" / TRACE).read_bytes())
    assert (codes(client, seed), client.status()["state"]) == (["out-of-bounds"], "findings")


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: b"", lambda data: b"not a trace" * 9])
def test_bad_trace_is_no_pass(client, seed, trace_bytes, damage):
    client.initialize(seed)
    (seed / "O2" / TRACE).write_bytes(damage(trace_bytes))
    assert client.status()["state"] == "could-not-check"
    assert TRACE in client.notifications("window/showMessage")[0]["message"]
    (seed / "O2" / TRACE).write_bytes(trace_bytes)
    assert client.status()["state"] == "findings"


def test_traces_of_an_older_build_are_set_aside(client, seed, corpus):
    newer = corpus / "cases" / "seed-array" / "O0"
    shutil.copy(seed / "O2" / TRACE, seed / "O2" / "trace-0000-01")
    client.initialize(seed)
    shutil.copy(newer / "program.elf", seed / "O2")
    assert (codes(client, seed), client.status()["state"]) == ([], "could-not-check")
    [message] = client.notifications("window/showMessage")
    assert "Set aside 2 traces of an older build" in message["message"]
    shutil.copy(newer / TRACE, seed / "O2")
    assert (codes(client, seed), client.status()["state"]) == (["out-of-bounds"], "could-not-check")
    (seed / "O2" / "trace-0000-01").unlink()
    assert client.status()["state"] == "findings"


def test_missing_program_appears(client, seed, tmp_path):
    (seed / "O2" / "program.elf").rename(tmp_path / "away")
    client.initialize(seed)
    assert client.status()["state"] == "could-not-check"
    (seed / "bin").mkdir()
    shutil.copy(tmp_path / "away", seed / "bin" / "program.elf")
    assert codes(client, seed) == ["out-of-bounds"]


def test_config_judges_the_same_traces_again(client, seed):
    config = seed / ".dpucheck.yaml"
    client.initialize(seed)
    config.write_text("version: 1\nrules:\n  out-of-bounds: off\n")
    assert (codes(client, seed), client.status()["state"]) == ([], "clean")
    config.write_text("version: 1\nrules:\n  out-of-bonds: off\n")
    [mistake] = client.diagnostics(config)
    assert (mistake["range"]["start"]["line"], client.status()["state"]) == (2, "could-not-check")
    config.unlink()
    assert (codes(client, seed), client.diagnostics(config)) == (["out-of-bounds"], [])


def test_other_files_cause_no_replay(client, seed):
    client.initialize(seed)
    statuses = client.notifications("dpucheck/status")
    for name in ("notes.txt", "other.yaml", "host.c"):
        (seed / name).write_text("text")
    shutil.copy(seed / "O2" / "program.elf", seed / "other.elf")
    assert client.notifications("dpucheck/status") == statuses


def test_workspace_folders_change(client, project):
    first, second, third = (project("seed-array", name=name) for name in ("first", "second", "third"))
    (second / ".dpucheck.yaml").write_text("version: 1\nrules:\n  out-of-bounds: off\n")
    client.initialize(first, second)
    assert [len(codes(client, folder)) for folder in (first, second, third)] == [1, 0, 0]
    client.notify("workspace/didChangeWorkspaceFolders",
                  {"event": {"added": [folder_of(third)], "removed": [folder_of(first)]}})
    assert [len(codes(client, folder)) for folder in (first, second, third)] == [0, 0, 1]


def test_progress_and_its_cancellation(client, seed, trace_bytes):
    client.initialize(seed, capabilities={"window": {"workDoneProgress": True}})
    with (seed / "O2" / TRACE).open("wb", buffering=0) as trace:
        trace.write(trace_bytes[:100])
        client.idle()
        token = client.notifications("$/progress")[-1]["token"]
        client.notify("window/workDoneProgress/cancel", {"token": token})
        assert client.status() == {"state": "could-not-check", "message": "The check was cancelled.", "findings": 0}
        kinds = [step["value"]["kind"] for step in client.notifications("$/progress") if step["token"] == token]
        assert (kinds[0], kinds[-1]) == ("begin", "end")
        trace.write(trace_bytes[100:])
    assert codes(client, seed) == ["out-of-bounds"]


def test_touching_a_trace_settles(client, seed):
    client.initialize(seed)
    os.utime(seed / "O2" / TRACE)
    assert client.status()["state"] == "findings"


def test_a_misspelt_entry_of_traces_is_no_pass(client, project):
    folder = project("clean-every-type")
    (folder / ".dpucheck.yaml").write_text("version: 1\ntraces: [O2, O3]\n")
    client.initialize(folder)
    assert client.status()["state"] == "could-not-check" and "O3" in client.status()["message"]


@pytest.mark.heavy
def test_overlapping_folders_and_two_builds_give_one_row(client, corpus, tmp_path):
    cases = shutil.copytree(corpus / "cases", tmp_path / "cases", ignore=shutil.ignore_patterns(".dpucheck.yaml"))
    client.initialize(cases, cases / "seed-array", cases / "seed-array" / "O2")
    rows = [(found["location"]["uri"], found["rule"], found["location"]["range"]["start"]["line"],
             found["location"]["range"]["start"]["character"]) for found in client.request("dpucheck/findings")]
    assert len(rows) == len(set(rows)) == client.status()["findings"] > 40


def test_a_saved_mistake_keeps_the_last_good_results_as_stale(client, project):
    folder = project("seed-array", name="top/checked").parent
    project("dma-alignment-mram-odd-split", name="top/excluded")
    (folder / ".dpucheck.yaml").write_text("version: 1\ntraces: [checked]\n")
    client.initialize(folder)
    (folder / ".dpucheck.yaml").write_text("version: 1\ntraces: [checked\n")
    assert client.status()["state"] == "could-not-check"
    assert [(found["rule"], found["stale"]) for found in client.request("dpucheck/findings")] == [
        ("out-of-bounds", True)]


def test_hints_on_comments_follow_edits(client, seed):
    def hints():
        return {found["range"]["start"]["line"]: found["message"] for found in client.diagnostics(seed / "main.c")
                if found["code"] == "unused-suppression"}
    client.initialize(seed)
    client.open(seed / "main.c")
    client.edit(seed / "main.c", "// dpucheck: ignore out-of-bonds\n", span(10, 0, 0))
    assert "out-of-bonds" in hints()[10]
    client.edit(seed / "main.c", "\n", span(0, 0, 0))
    assert list(hints()) == [11]
    client.edit(seed / "main.c", "u", span(11, 29, 29))
    assert client.diagnostics(seed / "main.c") == []


def test_a_relative_trace_dir_is_relative_to_the_workspace(seed, monkeypatch, request):
    shutil.copytree(seed / "O2", seed / "other")
    monkeypatch.setenv("UPMEM_TRACE_DIR", "O2")
    client = request.getfixturevalue("client")
    client.initialize(seed)
    assert client.status()["message"] == "1 finding in 1 trace."


def test_chosen_traces_come_back_and_wrong_ones_do_not(client, seed, trace_bytes, tmp_path):
    (tmp_path / "recording").write_bytes(trace_bytes)
    client.initialize(seed)
    client.command("dpucheck.checkTrace", str(tmp_path / "recording"))
    client.command("dpucheck.checkTrace", str(seed / "main.c"))
    assert client.status()["state"] == "could-not-check"
    client.command("dpucheck.clear")
    client.command("dpucheck.recheck")
    assert client.status()["message"] == "1 finding in 1 trace."


def test_a_folders_name_is_no_link(client, seed):
    (seed / "[open](command:x)").mkdir()
    (seed / "[open](command:x)" / TRACE).write_text("not a trace")
    client.initialize(seed)
    for said in client.status(), client.notifications("window/showMessage")[0]:
        assert "[open]" in said["message"] and "](" not in said["message"]
