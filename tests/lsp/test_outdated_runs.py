"""The editor does not pass an old run off as the present state of the code."""
import resource
import shutil
import subprocess

import pytest
from dpu_programs import ENDLESS, write_program
from hosts import build_host
from lsp_client import span

KEEP = ["--oneshot", "--keep-traces", ".dpucheck/traces"]


@pytest.fixture
def run(dpucheck):
    def launch(folder, program="O2/program.elf", *flags, **options):
        for trace in folder.glob("**/O?/trace-*"):
            trace.unlink()
        return dpucheck(*KEEP, *flags, "--launch", program, cwd=folder, **options).returncode
    return launch


@pytest.fixture
def clean(client, project, run):
    folder = project("clean-fixed-oob-biased-letter")
    assert run(folder) == 0
    client.initialize(folder)
    assert client.status()["state"] == "clean"
    return folder


def test_an_edit_outdates_a_clean_run_until_it_is_undone(client, clean):
    source = clean / "main.c"
    text = source.read_text()
    client.open(source)
    for edited, state in (text + "int more;\n", "could-not-check"), (text.replace(";\n", "; // why\n"), "clean"):
        client.edit(source, edited)
        assert client.status()["state"] == state


def test_a_saved_edit(client, clean):
    (clean / "main.c").write_text("int more;\n" + (clean / "main.c").read_text())
    assert client.status()["stale"] and "main.c has changed since" in client.status()["message"]


def test_a_rebuild(client, clean, corpus, run):
    shutil.copy(corpus / "hard/clean-fixed-oob-biased-letter/O0/program.elf", clean / "O2")
    assert client.status()["stale"] and "O2/program.elf has changed" in client.status()["message"]
    run(clean)
    assert client.status()["state"] == "clean"


def test_the_kept_files_are_removed(client, clean):
    shutil.rmtree(clean / ".dpucheck/traces/run-files")
    assert client.status()["state"] == "could-not-check"


@pytest.mark.parametrize("flags, options", [
    (["--baseline", "absent.json"], {}),
    ([], {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))})])
def test_a_run_that_leaves_no_record(client, clean, run, flags, options):
    assert run(clean, "O2/program.elf", *flags, **options) == 2
    assert "could not start" in client.status()["message"]
    run(clean)
    assert client.status()["state"] == "clean"


def test_after_a_failed_build_the_findings_are_stale(client, dpucheck, seed, run):
    run(seed)
    client.initialize(seed)
    dpucheck(*KEEP, "--", "sh", "-c", "false && ./host", cwd=seed)
    finding, = client.diagnostics(seed / "main.c")
    assert finding["data"]["stale"] and "earlier run" in finding["message"] and finding["severity"] == 3
    assert "build" in client.status()["message"]


def test_a_run_from_the_parent_replaces_that_of_a_subproject(client, dpucheck, project, corpus, recorder, run,
                                                             tmp_path):
    folder, other = project("oob-biased-letter", name="a"), project("seed-array", name="b")
    (folder / ".dpucheck.yaml").write_text("version: 1")
    next(folder.glob("O2/trace-*")).unlink()
    host = [*KEEP, "--", recorder, folder / "O2/program.elf", folder / "main.c"]
    assert dpucheck(*host, cwd=folder).returncode == run(other) == 1
    client.initialize(tmp_path)
    for file in "main.c", "O2/program.elf":
        shutil.copy(corpus / "hard/clean-fixed-oob-biased-letter" / file, folder / file)
    assert dpucheck(*host, cwd=tmp_path).returncode == 0
    assert (len(client.diagnostics(folder / "main.c")), len(client.diagnostics(other / "main.c"))) == (0, 1)


def test_the_subprojects_config_judges_a_run_from_the_parent(client, seed, run, tmp_path):
    run(tmp_path, "seed-array/O2/program.elf")
    client.initialize(tmp_path)
    for severity, number in ("warning", 2), ("info", 3):
        (seed / ".dpucheck.yaml").write_text(f"rules: {{out-of-bounds: {severity}}}\n")
        assert [found["severity"] for found in client.diagnostics(seed / "main.c")] == [number]
    actions = client.about("codeAction", seed / "main.c", range=span(10, 20, 20), context={"diagnostics": []})
    assert list(actions[-1]["edit"]["changes"]) == [(seed / ".dpucheck.yaml").as_uri()]


def test_a_config_that_is_broken_from_the_start_leaves_the_findings(client, seed):
    (seed / ".dpucheck.yaml").write_text("rules: {out-of-bonds: off}")
    client.initialize(seed)
    finding, = client.diagnostics(seed / "main.c")
    assert finding["data"]["stale"] and client.status()["state"] == "could-not-check"


def test_a_refused_call_follows_edits(client, dpucheck, seed, trace_bytes):
    source = seed / "host.c"
    source.write_text('#include <dpu.h>\nint main(void) {\n    DpuSet set; dpu_alloc(1, NULL, &set);\n'
                      '    dpu_load(set, "O2/program.elf", NULL);\n    dpu_copy_to(set, "absent", 0, &set, 8);\n'
                      '    return dpu_launch(set, DPU_SYNCHRONOUS);\n}\n')
    dpucheck(*KEEP, "--", build_host(source), cwd=seed)
    client.initialize(seed)
    client.open(source)
    client.edit(source, "\n\n", span(0, 0, 0))
    refusal, = client.diagnostics(source)
    assert (refusal["code"], refusal["severity"], refusal["range"]) == ("refused-call", 1, span(6, 4, 43))


def test_stop(client, binary, tmp_path):
    write_program(tmp_path / "program", ENDLESS)
    client.initialize(tmp_path)
    with subprocess.Popen([binary, *KEEP, "--timeout", "100", "--launch", "program"], cwd=tmp_path) as process:
        client.wait_for(lambda message: message.get("params", {}).get("state") == "running")
        client.command("dpucheck.stop")
    assert process.returncode == 2 and "was stopped" in client.status()["message"]
