"""`suppress` in the config."""
import subprocess

import pytest
from lsp_client import Client
from silencing_support import COPY_RULE, FAULTY_LINE, check, configure, edit, shown


def suppress(selector):
    return "suppress:\n  - {%s, reason: Known}\n" % selector


@pytest.mark.parametrize("case, selector", [
    ("seed-array", "rule: out-of-*"), ("seed-array", "files: '*.c'"), ("seed-array", "function: sca*"),
    ("seed-array", "within: main"), ("seed-array", "object: factors"), ("oob-memcpy-global", "within: memcpy"),
    ("oob-inline-header", "within: ring_push"), ("oob-inline-header", "within: main, files: ring.h")])
def test_selector_silences(dpucheck, project, case, selector):
    folder = project(case)
    configure(folder, suppress(selector))
    report = check(dpucheck, folder)
    assert (report["status"], shown(report), report["summary"]["silenced"]["config"]) == (0, [], 1)
    assert [entry["used"] for entry in report["suppressions"]] == [True]


@pytest.mark.parametrize("selector", ["rule: data-race", "files: lib/**", "function: main", "within: other",
                                      "rule: out-of-bounds, object: other"])
def test_unused_entry_is_a_hint(dpucheck, project, selector):
    folder = project("seed-array")
    configure(folder, suppress(selector))
    report = check(dpucheck, folder)
    assert shown(report) == [("unused-suppression", 2), ("out-of-bounds", FAULTY_LINE)]
    assert report["findings"][0]["location"]["file"] == ".dpucheck.yaml"


def test_incomplete_check_gives_no_hint(dpucheck, project):
    folder = project("seed-array")
    configure(folder, suppress("rule: data-race"))
    (folder / "O2" / "trace-0000-01").write_bytes(b"")
    report = check(dpucheck, folder)
    assert (report["status"], shown(report)) == (2, [("out-of-bounds", FAULTY_LINE)])


def test_entry_that_one_trace_uses_is_used(dpucheck, project):
    folder = project("oob-one-dpu")
    configure(folder, suppress("rule: out-of-bounds"))
    report = check(dpucheck, folder)
    assert (report["summary"]["traces"] > 1, shown(report)) == (True, [])


def test_only_the_matching_hits_are_silenced(dpucheck, project):
    folder = project("oob-memcpy-global")
    configure(folder, COPY_RULE % '"request", "pattern"' + suppress("object: request"))
    report = check(dpucheck, folder)
    assert [finding["objects"] for finding in report["findings"]] == [["pattern"]]
    assert [finding["objects"] for finding in report["silenced"]] == [["request"]]


def test_findings_under_min_count_stay_in_the_json(dpucheck, project):
    folder = project("seed-array")
    configure(folder, "rules: {out-of-bounds: {min-count: 2}}")
    report = check(dpucheck, folder)
    assert (shown(report), [finding["count"] for finding in report["below_min_count"]]) == ([], [1])


def test_language_server_silences_and_hints(binary, project):
    folder = project("seed-array")
    configure(folder, suppress("rule: data-race"))
    edit(folder, {11: "{} // dpucheck: ignore out-of-bounds, deadlock"})
    with subprocess.Popen([binary, "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            client = Client(process.stdout, process.stdin)
            client.initialize(folder)
            for file in ("main.c", ".dpucheck.yaml"):
                found = client.diagnostics(folder / file)
                assert [(one["code"], one["severity"]) for one in found] == [("unused-suppression", 4)]
        finally:
            process.kill()
