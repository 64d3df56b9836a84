"""The labelled hosts of the corpus: each bug is found on its line, and nothing else is an error or a warning."""
import json
import re

import pytest
from labelled_hosts import case_names
from live_support import place

CASES = case_names()
LABEL = re.compile(r"\b(expect-one-of|expect|allow-anywhere):\s*([a-z-]+(?:, [a-z-]+)*)")


def read_labels(folder):
    """The bugs, each as the (rule, file, line) of which any one finds it, and the rules that may occur anywhere."""
    labels = [(kind, (rule, name, number)) for name in ("host.c", "main.c")
              for number, text in enumerate((folder / name).read_text().splitlines(), 1)
              for kind, named in LABEL.findall(text) for rule in named.split(", ")]
    alternatives = {site for kind, site in labels if kind == "expect-one-of"}
    bugs = [{site} for kind, site in labels if kind == "expect"] + ([alternatives] if alternatives else [])
    return bugs, {site[0] for kind, site in labels if kind == "allow-anywhere"}


@pytest.mark.parametrize("case", [case for case in CASES if case.startswith("clean-")])
def test_a_correct_host_passes_in_silence(run, labelled, case):
    report, output = run(labelled(case), 0, "--timeout", 60, "--", "./host")
    assert report["findings"] == [] and "ok" in output.splitlines()


@pytest.mark.parametrize("case", [case for case in CASES if not case.startswith("clean-")])
def test_a_bug_is_found_on_its_line(dpucheck, labelled, case):
    folder = labelled(case)
    done = dpucheck("--oneshot", "--format", "json", "--timeout", 60, "--", "./host", cwd=folder)
    report = json.loads(done.stdout)
    assert {problem["cause"] for problem in report["problems"] if problem["kind"] != "note"} <= {"host-failed"}

    bugs, anywhere = read_labels(folder)
    if not bugs:
        assert "// host-fails" in (folder / "host.c").read_text() and "wrong" in done.stderr.splitlines()
    reported = set()
    for finding in report["findings"]:
        sites = {(finding["rule"], *place(part)) for part in [finding, *finding["related"]]}
        reported |= sites
        if finding["severity"] in ("error", "warning"):
            assert finding["rule"] in anywhere or any(sites & bug for bug in bugs), finding["message"]
    assert [bug for bug in bugs if not bug & reported] == []
