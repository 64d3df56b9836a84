"""The editor shows the last run as its record tells it, whoever started it."""
import shutil
import signal
import subprocess

import pytest
from dpu_programs import BAD_AND_ENDLESS, write_program
from lsp_client import span

KEEP = ["--oneshot", "--keep-traces", ".dpucheck/traces"]


@pytest.fixture
def run(dpucheck, recorder):
    """Runs a shell command as the editor's task does. HOST stands for the case's host."""
    def in_shell(folder, command="HOST", *flags):
        for trace in folder.glob("O?/trace-*"):
            trace.unlink()
        command = command.replace("HOST", f"{recorder} O2/program.elf main.c")
        return dpucheck(*KEEP, *flags, "--", "/bin/sh", "-c", command, cwd=folder).returncode
    return in_shell


def places(client, folder):
    return [(found["range"]["start"]["line"], found["data"]["stale"])
            for found in client.diagnostics(folder / "main.c")]


@pytest.mark.parametrize("command, flags, cause", [
    ("HOST; exit 3", [], "status 3"), ("HOST; sleep 60", ["--timeout", "1"], "dpucheck.run.timeout"),
    ("./missing", [], "./missing"), ("true", [], "true: ")])
def test_a_run_that_failed_is_not_clean(client, project, run, command, flags, cause):
    folder = project("clean-every-type")
    assert run(folder) == 0
    client.initialize(folder)
    assert client.status()["state"] == "clean"
    assert run(folder, command, *flags) == 2
    status = client.status()
    assert status["state"] == "could-not-check" and cause in status["message"]
    assert "/bin/sh" not in status["message"] and "--timeout" not in status["message"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_long_run_shows_findings_and_keeps_them(client, binary, tmp_path, ending):
    write_program(tmp_path / "program", BAD_AND_ENDLESS)
    client.initialize(tmp_path)
    with subprocess.Popen([binary, *KEEP, "--timeout", "60", "--launch", "program"], cwd=tmp_path) as process:
        status = client.wait_for(lambda message: message.get("method") == "dpucheck/status"
                                 and message["params"]["findings"] == 1)["params"]
        process.send_signal(ending)
    assert status["state"] == "running" and status["progress"]["dpus"] == 1
    assert client.status()["state"] == "could-not-check"
    assert [finding["rule"] for finding in client.request("dpucheck/findings")] == [
        "null-dereference", *(["still-running"] if ending != signal.SIGKILL else [])]


@pytest.mark.parametrize("then", ["reload", "fail"])
def test_an_edited_finding_is_stale_on_its_own_line(client, seed, run, then):
    run(seed)
    source = seed / "main.c"
    source.write_text("// one\n// two\n// three\n" + source.read_text().replace("factors[i]", "factors[i % 5]"))
    if then == "fail":
        assert run(seed, "false && HOST") == 2
    client.initialize(seed)
    assert places(client, seed) == [(13, True)]


@pytest.mark.parametrize("text, column, stale", [("x", 19, True), (".y", 29, True), ("// ", 8, True), ("  ", 0, False),
                                                 (" // why", 30, False)])
def test_typing_beside_the_underline(client, seed, run, text, column, stale):
    run(seed)
    client.initialize(seed)
    client.open(seed / "main.c")
    client.edit(seed / "main.c", text, span(10, column, column))
    assert places(client, seed) == [(10, stale)]


def test_editing_the_other_side_of_a_race(client, project, run):
    folder = project("race-missing-barrier")
    run(folder)
    client.initialize(folder)
    race, = client.diagnostics(folder / "main.c")
    client.open(folder / "main.c")
    client.edit(folder / "main.c", "other", race["relatedInformation"][0]["location"]["range"])
    assert places(client, folder) == [(race["range"]["start"]["line"], True)]


def test_lenses_show_the_last_run_after_an_added_line(client, seed, run, trace_bytes):
    run(seed)
    (seed / "trace-0000-00").write_bytes(trace_bytes)
    run(seed)
    (seed / "main.c").write_text("\n" + (seed / "main.c").read_text())
    client.initialize(seed)
    lens = client.about("codeLens", seed / "main.c")[0]
    assert lens["range"]["start"]["line"] == 7 and " · 1 call · " in lens["command"]["title"]


def test_a_rebuild_leaves_the_run_and_the_next_replaces_it(client, project, run, corpus):
    folder = project("oob-biased-letter")
    assert run(folder) == 1
    client.initialize(folder)
    repaired = corpus / "hard" / "clean-fixed-oob-biased-letter"
    shutil.copy(repaired / "O2" / "program.elf", folder / "O2")
    assert places(client, folder) == [(11, False)]
    shutil.copy(repaired / "main.c", folder)
    assert run(folder) == 0
    assert (client.diagnostics(folder / "main.c"), client.status()["state"]) == ([], "clean")


def spoil_scripts(folder):
    """They keep their sizes, so only a check of them can tell."""
    for script in (folder / ".dpucheck/traces").glob("trace-*"):
        script.write_bytes(bytes(script.stat().st_size))


def all_shown(client, folder):
    source = folder / "main.c"
    found = client.diagnostics(source)
    hovers = [client.about("hover", source, position=one["range"]["start"]) for one in found]
    fixes = [client.about("codeAction", source, range=one["range"], context={"diagnostics": [one]}) for one in found]
    lenses = client.about("codeLens", source)
    return found, hovers, fixes, lenses, client.request("dpucheck/findings"), client.status()["state"]


@pytest.mark.parametrize("case", ["race-missing-barrier", "deadlock-lock-order", "dma-alignment-wram-after-header"])
def test_the_runs_own_report_is_shown_as_a_check_would_give_it(client, project, run, case):
    folder = project(case)
    (folder / ".dpucheck.yaml").write_text("version: 1\n")
    assert run(folder) == 1
    scripts = {path: path.read_bytes() for path in (folder / ".dpucheck/traces").glob("trace-*")}
    spoil_scripts(folder)
    client.initialize(folder)
    own = all_shown(client, folder)
    assert own[0] and own[-1] == "findings"
    (folder / ".dpucheck.yaml").write_text("version: 1 # Other rules, for all that the run knows.\n")
    assert client.status()["state"] == "could-not-check"
    for path, content in scripts.items():
        path.write_bytes(content)
    assert all_shown(client, folder) == own


def test_a_comment_added_since_the_run_silences_its_finding(client, seed, run):
    run(seed)
    lines = (seed / "main.c").read_text().split("\n")
    lines[10] += " // dpucheck: ignore out-of-bounds"
    (seed / "main.c").write_text("\n".join(lines))
    client.initialize(seed)
    assert places(client, seed) == []


def test_a_run_with_other_rules_is_checked_again(client, seed, run):
    (seed / "lax.yaml").write_text("version: 1\nrules: {out-of-bounds: off}\n")
    assert run(seed, "HOST", "--config", "lax.yaml") == 0
    client.initialize(seed)
    assert places(client, seed) == [(10, False)]


def test_a_run_beyond_the_limit_is_shown_whole(client, seed, run):
    assert run(seed, "HOST", "--keep-limit", "0.000001") == 1
    client.initialize(seed)
    assert (places(client, seed), client.status()["state"]) == ([(10, False)], "findings")
