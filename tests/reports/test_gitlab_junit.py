import json
import os
from xml.etree import ElementTree

import jsonschema

# What GitLab's manual asks of a Code Quality report.
TEXT = {"type": "string", "minLength": 1}
CODE_QUALITY = {"type": "array", "items": {
    "type": "object", "required": ["description", "check_name", "fingerprint", "severity", "location"],
    "properties": {
        "description": TEXT, "check_name": TEXT, "fingerprint": TEXT,
        "severity": {"enum": ["info", "minor", "major", "critical", "blocker"]},
        "location": {"required": ["path", "lines"], "properties": {
            "path": {**TEXT, "not": {"pattern": r"^\.?/"}},
            "lines": {"required": ["begin"], "properties": {"begin": {"type": "integer", "minimum": 1}}}}}}}}


def issues(dpucheck, folder, status, **options):
    result = dpucheck("--oneshot", "--format", "gitlab", cwd=folder, **options)
    assert result.returncode == status
    parsed = json.loads(result.stdout)
    jsonschema.validate(parsed, CODE_QUALITY)
    assert len({issue["fingerprint"] for issue in parsed}) == len(parsed)
    return parsed


def cases(dpucheck, folder, status, *arguments):
    result = dpucheck("--oneshot", "--format", "junit", *arguments, cwd=folder)
    assert result.returncode == status
    suite, = root = ElementTree.fromstring(result.stdout)
    assert (root.tag, suite.tag) == ("testsuites", "testsuite")
    for count, path in ("tests", "testcase"), ("failures", "testcase/failure"), ("errors", "testcase/error"):
        assert int(suite.get(count)) == len(suite.findall(path))
    return [(case.get("name"), case[0].tag, case[0].get("message")) for case in suite]


def test_an_issue_is_named_from_the_top_of_the_checkout(dpucheck, seed):
    issue, = issues(dpucheck, seed, 1, env={**os.environ, "CI_PROJECT_DIR": str(seed.parent)})
    assert (issue["check_name"], issue["severity"]) == ("out-of-bounds", "major")
    assert issue["location"] == {"path": "seed-array/main.c", "lines": {"begin": 11, "end": 11}}


def test_a_case_fails_if_its_finding_does(dpucheck, seed):
    assert cases(dpucheck, seed, 1)[0][:2] == ("out-of-bounds at main.c:11:20", "failure")
    assert {verdict for _, verdict, _ in cases(dpucheck, seed, 0, "--fail-on", "never")} == {"system-out"}


def test_a_clean_run(dpucheck, project):
    folder = project("clean-bitfields")
    assert issues(dpucheck, folder, 0) == []
    assert cases(dpucheck, folder, 0) == [("everything was checked", "system-out", None)]


def test_text_stays_text_and_what_was_not_checked_shows(dpucheck, awkward):
    assert [issue["severity"] for issue in issues(dpucheck, awkward, 2)] == ["blocker", "major"]
    unchecked, finding, whole = cases(dpucheck, awkward, 2)
    assert (unchecked[1], whole[1]) == ("error", "error") and "<b>[a](b)</b>" in finding[2]
