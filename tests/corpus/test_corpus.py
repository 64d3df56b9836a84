"""The model-labelled corpus: every labelled bug is found on its line, and nothing else is reported."""
import json
import lzma
import shutil
from collections import Counter

import pytest
import tracetool
from corpus_builds import builds_in

BUILDS = [(case.removeprefix("cases/"), build) for case, build in builds_in("cases")]


def findings_of(dpucheck, case, build, *options):
    done = dpucheck("--oneshot", build, "--format", "json", *options, cwd=case)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["findings"]


@pytest.mark.parametrize("case", sorted({case for case, _ in builds_in("hard")}))
def test_hard_cases_match_labels(dpucheck, corpus, case):
    done = dpucheck("--test-rules", case, "--verify", cwd=corpus)
    assert done.returncode == 0, done.stdout + done.stderr


# docs/limits.md says why.
KNOWN_MISSES = {"wild/oob-row-pointer-timetable"}


@pytest.mark.parametrize("options", [[], ["--verify"]], ids=["quick", "full"])
@pytest.mark.parametrize("case", sorted({case for case, _ in builds_in("wild")} - KNOWN_MISSES))
def test_wild_cases_match_labels(dpucheck, corpus, case, options):
    done = dpucheck("--test-rules", case, *options, cwd=corpus)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("case, build", [build for build in builds_in("wild") if build[0] in KNOWN_MISSES])
def test_a_known_miss_is_silent(dpucheck, corpus, case, build):
    assert findings_of(dpucheck, corpus / case, build) == []


def without_records(findings):
    return [{key: value for key, value in finding.items() if key != "first"} for finding in findings]


@pytest.mark.parametrize("case, builds", Counter(case for case, _ in BUILDS).items())
def test_findings_match_labels(dpucheck, corpus, case, builds):
    done = dpucheck("--test-rules", case, "--verify", cwd=corpus / "cases")
    assert done.returncode == 0, done.stdout + done.stderr
    assert f" in {builds} folder" in done.stdout
    assert done.stdout.startswith("0 of 0 ") == case.startswith("clean-")


@pytest.mark.parametrize("case, build", BUILDS)
def test_format_4_gives_the_same_findings(dpucheck, project, case, build):
    folder = project(case, build)
    before = findings_of(dpucheck, folder, build)
    for trace in list((folder / build).glob("trace-*")):
        with (lzma.open if trace.suffix == ".xz" else open)(trace, "rb") as file:
            converted = b"".join(tracetool.convert(file, 4))
        trace.unlink()
        trace.with_suffix("").write_bytes(converted)
    assert without_records(findings_of(dpucheck, folder, build, "--verify")) == without_records(before)
    shutil.rmtree(folder)
