"""--write-baseline, --baseline, and the stored formats."""
import json
from pathlib import Path

import pytest
from silencing_support import COPY_RULE, FAULTY_LINE, check, configure, edit, shown

FORMATS = Path(__file__).resolve().parents[1] / "data" / "formats"
WRITE = ("--write-baseline", "known.json")
READ = ("--baseline", "known.json")


def test_round_trip(dpucheck, project):
    folder = project("seed-array")
    assert check(dpucheck, folder, *WRITE)["status"] == 0
    written = (folder / "known.json").read_text()
    report = check(dpucheck, folder, *READ)
    assert (report["status"], shown(report), report["summary"]["silenced"]["baseline"]) == (0, [], 1)
    assert check(dpucheck, folder, *READ, *WRITE)["status"] == 0
    assert (folder / "known.json").read_text() == written
    assert not list(folder.glob(".*"))


def test_baseline_holds_in_the_other_build(dpucheck, corpus, tmp_path):
    def lines(findings):
        return {(one["rule"], one["location"]["file"], one["location"]["line"]) for one in findings}

    compared, reappeared = 0, []
    for case in sorted((corpus / "cases").iterdir()):
        builds = [build for build in ("O0", "O2") if (case / build).is_dir() and not case.name.startswith("clean-")]
        known = {build: check(dpucheck, case, build, "--write-baseline", tmp_path / build) for build in builds}
        for old, new in zip(builds, reversed(builds)):
            left = check(dpucheck, case, new, "--baseline", tmp_path / old)
            compared += len(lines(known[old]["findings"]) & lines(known[new]["findings"]))
            reappeared += [(case.name, new, *line) for line in lines(left["findings"]) & lines(known[old]["findings"])]
    assert reappeared == []
    assert compared > 100


def test_second_identical_statement_is_new(dpucheck, project):
    folder = project("seed-array")
    check(dpucheck, folder, *WRITE)
    edit(folder, {9: "    product *= factors[i];"})
    assert shown(check(dpucheck, folder, *READ)) == [("out-of-bounds", FAULTY_LINE)]


def test_another_rule_is_new(dpucheck, project):
    folder = project("seed-array")
    check(dpucheck, folder, *WRITE)
    configure(folder, "rules: {mine: {event: access, when: object.name == 'factors', message: Mine}}")
    assert shown(check(dpucheck, folder, *READ)) == [("mine", FAULTY_LINE)]


def test_another_object_is_new(dpucheck, project):
    folder = project("oob-memcpy-global")
    configure(folder, COPY_RULE % '"request"')
    check(dpucheck, folder, *WRITE)
    configure(folder, COPY_RULE % '"request", "pattern"')
    assert [finding["message"] for finding in check(dpucheck, folder, *READ)["findings"]] == ["pattern"]


def test_another_part_of_the_statement_is_new(dpucheck, project):
    folder = project("seed-array", "O0")
    rule = "rules: {mine: {event: access, when: 'line == 11 and %s', message: Mine}}"
    configure(folder, rule % 'object.name == "product" and access.kind == "read"')
    check(dpucheck, folder, *WRITE)
    configure(folder, rule % 'object.name in ["product", "i"]')
    assert "i" in [finding["expression"] for finding in check(dpucheck, folder, *READ)["findings"]]


def test_incomplete_check_leaves_the_baseline(dpucheck, project):
    folder = project("seed-array")
    (folder / "known.json").write_text("old")
    (folder / "O2" / "trace-0000-01").write_bytes(b"")
    report = check(dpucheck, folder, *WRITE)
    assert (report["status"], (folder / "known.json").read_text()) == (2, "old")
    assert "known.json: not written" in report["stderr"]


def test_unwritable_baseline(dpucheck, project):
    report = check(dpucheck, project("seed-array"), "--write-baseline", "none/known.json")
    assert report["status"] == 2
    assert "none/known.json: cannot be written: No such file" in report["stderr"]


@pytest.mark.parametrize("text, cause", [
    (None, "No such file"), ("", "not JSON"), ('{"version": 1,', "not JSON"), ("[]", "no `version`"),
    ('{"version": 1, "findings": []}', "`baseline` list"), ('{"version": 2, "baseline": []}', "version 2"),
    ('{"version": 1, "baseline": [7]}', "entry 1 has no `fingerprint`"),
    ('{"version": 1, "baseline": [{"fingerprint": "a", "expressions": [1]}]}', "`expressions`"),
    pytest.param("[" * 100000, "nested too deeply", id="deep")])
def test_bad_baseline(dpucheck, project, text, cause):
    folder = project("seed-array")
    if text is not None:
        (folder / "known.json").write_text(text)
    report = check(dpucheck, folder, *READ)
    assert report["status"] == 2
    assert "known.json" in report["stderr"] and cause in report["stderr"]


@pytest.mark.parametrize("start, ending", [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_baseline_of_version_1_stays_readable(dpucheck, project, start, ending):
    folder = project("seed-array")
    (folder / "known.json").write_bytes(start + (FORMATS / "baseline-1.json").read_bytes().replace(b"\n", ending))
    report = check(dpucheck, folder, *READ)
    assert (report["status"], report["summary"]["silenced"]["baseline"]) == (0, 1)


def assert_same_shape(old, new):
    assert type(old) is type(new)
    if isinstance(old, dict):
        for key, value in old.items():
            assert_same_shape(value, new[key])
    elif isinstance(old, list) and old:
        assert_same_shape(old[0], new[0])


def test_report_keeps_all_of_version_1(dpucheck, project):
    old, new = json.loads((FORMATS / "report-1.json").read_text()), check(dpucheck, project("seed-array"))
    assert_same_shape(old, new)
    assert (new["version"], new["findings"][0]["fingerprint"]) == (1, old["findings"][0]["fingerprint"])
