"""--test-rules."""
import shutil

import pytest

LABEL = "// expect: out-of-bounds"
HINT = "rules: {mine: {event: call, when: call.name == 'scale', severity: hint, message: m}}"


def relabel(folder, label, old=LABEL):
    source = folder / "main.c"
    source.write_text(source.read_text().replace(old, label))


@pytest.mark.parametrize("label, status, said", [
    (LABEL, 0, "1 of 1 expected finding reported, 0 unexpected"),
    ("/* expect: out-of-bounds */", 0, "1 of 1"),
    ("// One too far. // expect-one-of: out-of-bounds // allow: data-race, deadlock", 0, "1 of 1"),
    ("// allow: out-of-bounds", 0, "0 of 0"),
    ("\n// allow-anywhere: out-of-bounds", 0, "0 of 0"),
    ("// We expect: trouble", 1, "main.c:11: unexpected out-of-bounds: read of `factors[5]`"),
    ("\n" + LABEL, 1, "main.c:12: missed out-of-bounds [O2]"),
    ("// expect: out-of-bounds, data-race", 1, "main.c:11: missed data-race"),
    ("// expect: out-of-bound", 2, "main.c:11:43: error: unknown rule `out-of-bound`; did you mean `out-of-bounds`?"),
    ("// expect:", 2, "expected the id of a rule"),
])
def test_labels(dpucheck, project, label, status, said):
    folder = project("seed-array")
    relabel(folder, label)
    done = dpucheck("--test-rules", ".", cwd=folder)
    assert done.returncode == status
    assert said in done.stdout + done.stderr


def test_a_hint_of_the_project_needs_its_label(dpucheck, project):
    folder = project("seed-array")
    (folder / ".dpucheck.yaml").write_text(HINT)
    assert "main.c:16: unexpected mine" in dpucheck("--test-rules", ".", cwd=folder).stdout
    relabel(folder, "- 1; // expect: mine", old="- 1;")
    assert dpucheck("--test-rules", folder).stdout.startswith("2 of 2 expected findings reported, 0 unexpected")


def test_cases_have_their_own_or_the_inherited_config(dpucheck, project, tmp_path):
    project("seed-array", name="cases/inherits")
    (project("seed-array", name="cases/own") / ".dpucheck.yaml").write_text("")
    (tmp_path / ".dpucheck.yaml").write_text("rules: {out-of-bounds: off}")
    done = dpucheck("--test-rules", "cases", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()) == (1, [
        "cases/inherits/main.c:11: missed out-of-bounds: the rule is off [cases/inherits/O2]",
        "1 of 2 expected findings reported, 0 unexpected, in 2 folders of traces"])


def test_each_folder_of_traces_is_judged_on_its_own(dpucheck, project, corpus):
    folder = project("seed-array")
    shutil.copytree(corpus / "cases/clean-strings/O2", folder / "other")
    (folder / "strings").mkdir()
    shutil.copy(corpus / "cases/clean-strings/main.c", folder / "strings")
    assert "main.c:11: missed out-of-bounds [other]" in dpucheck("--test-rules", ".", cwd=folder).stdout


def test_a_case_without_traces_is_an_error(dpucheck, project, tmp_path):
    project("seed-array", name="good")
    shutil.rmtree(project("seed-array", name="bad") / "O2")
    done = dpucheck("--test-rules", ".", cwd=tmp_path)
    assert done.returncode == 2
    assert "bad/main.c: no trace tests its labels" in done.stderr


def test_a_damaged_trace_is_an_error(dpucheck, project):
    folder = project("seed-array")
    trace = folder / "O2/trace-0000-00"
    trace.write_bytes(trace.read_bytes()[:-301])
    done = dpucheck("--test-rules", ".", cwd=folder)
    assert done.returncode == 2
    assert "O2/trace-0000-00" in done.stderr


def test_traces_in_the_config_make_one_project(dpucheck, project):
    folder = project("seed-array")
    (folder / "host").mkdir()
    (folder / "host/host.c").write_text("int main(void) {}\n")
    shutil.move(folder / "O2", folder / "host/traces")
    (folder / ".dpucheck.yaml").write_text("traces: [host/traces]")
    assert dpucheck("--test-rules", folder).stdout.startswith("1 of 1 ")


@pytest.mark.parametrize("label", ["// expect: team/slow.v2.", "/* expect: team/slow.v2*/"])
def test_any_legal_id_can_stand_in_a_label(dpucheck, project, label):
    folder = project("seed-array")
    (folder / ".dpucheck.yaml").write_text(HINT.replace("mine", "team/slow.v2"))
    relabel(folder, f"- 1; {label}", old="- 1;")
    assert dpucheck("--test-rules", folder).stdout.startswith("2 of 2 expected findings reported, 0 unexpected")
