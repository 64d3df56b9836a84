"""The counts of --coverage, against those worked out from the sources."""
import re
import subprocess

import pytest
from profile_support import lcov_values, line_counts, report_of


def test_line_counts(dpucheck, project):
    folder = project("clean-vector-add", "O0")
    done = dpucheck("--oneshot", "--coverage", "run.info", cwd=folder)
    # 4 tasklets, 5 blocks, 150 elements. A loop's condition runs once more than its body.
    assert line_counts(folder / "run.info") == {
        18: 5, 19: 155, 20: 150, 21: 5, 23: 4, 24: 4, 25: 1, 26: 4, 28: 4, 29: 4,
        30: 4, 31: 4, 33: 9, 34: 5, 35: 5, 36: 5, 37: 5, 38: 5, 39: 5, 40: 4}
    assert lcov_values(folder / "run.info", "SF") == [str(folder / "main.c")]
    assert done.stdout.endswith("; 20 of 20 lines ran (100.0%)\n")


@pytest.mark.parametrize("build", ["O0", "O2"])
def test_calls_count_when_inlined_too(dpucheck, project, build):
    folder = project("clean-vector-add", build)
    report_of(dpucheck, folder, "--coverage", "run.info")
    assert lcov_values(folder / "run.info", "FN") == ["18,add", "23,main"]
    assert lcov_values(folder / "run.info", "FNDA") == ["5,add", "4,main"]


@pytest.mark.parametrize("build", ["O0", "O2"])
def test_spinning_is_no_pass_through_a_line(dpucheck, project, build):
    folder = project("clean-mutex-histogram", build)
    report_of(dpucheck, folder, "--coverage", "run.info")
    counts = line_counts(folder / "run.info")
    assert [counts[line] for line in (23, 26, 27, 28, 32)] == [6, 96, 96, 96, 1]


def test_lines_that_did_not_run(dpucheck, project):
    folder = project("fault-division-by-zero", "O0")
    lines = report_of(dpucheck, folder, "--coverage", "run.info")["summary"]["lines"]
    counts = line_counts(folder / "run.info")
    assert counts[max(counts)] == 0, "the fault comes before the end of main"
    assert lines == {"run": sum(map(bool, counts.values())), "total": len(counts)}
    assert [lcov_values(folder / "run.info", key) for key in ("LH", "LF")] == [[str(lines["run"])], [str(len(counts))]]


@pytest.mark.parametrize("build", ["O0", "O2"])
@pytest.mark.parametrize("case", ["oob-several-files", "oob-inline-header"])
def test_genhtml_accepts_it(dpucheck, project, tmp_path, case, build):
    folder = project(case, build, "my project")
    report_of(dpucheck, folder, "--coverage", tmp_path / "run.info")
    done = subprocess.run(["genhtml", "run.info", "-o", "html"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert len(list((tmp_path / "html").rglob("*.gcov.html"))) == len(lcov_values(tmp_path / "run.info", "SF")) > 1


def test_a_missing_source_is_left_out(dpucheck, project):
    folder = project("seed-array")
    (folder / "main.c").unlink()
    assert "left out of the coverage" in dpucheck("--oneshot", "--coverage", "run.info", cwd=folder).stderr
    assert (folder / "run.info").read_text() == ""


@pytest.mark.parametrize("options, cause", [
    (["--coverage", "missing/run.info"], "missing/run.info"),
    (["--coverage", "-"], "--coverage needs a file"),
    (["--coverage", "same", "--output", "same"], "a file of its own"),
    (["--coverage", "run.info", "-w"], "-w excludes --stats and --coverage"),
])
def test_refusals(dpucheck, project, options, cause):
    done = dpucheck("--oneshot", "O2", *options, cwd=project("seed-array"))
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_every_function_line_has_a_count(dpucheck, corpus, tmp_path):
    """lcov 2 refuses a file otherwise, and an inlined function has no code on its first line."""
    dpucheck("--oneshot", "--coverage", tmp_path / "lcov.info", *corpus.glob("cases/*/O2"), cwd=corpus)
    files = (tmp_path / "lcov.info").read_text().split("end_of_record")[:-1]
    assert len(files) > 50
    for file in files:
        assert set(re.findall(r"^FN:(\d+)", file, re.M)) <= set(re.findall(r"^DA:(\d+)", file, re.M)), file
