"""Slips in a config that would otherwise silence rules without a word."""
import json

import pytest


def test_an_unclosed_quote_is_refused_on_its_line(check_with):
    result = check_with('version: 1\nsuppress:\n  - rule: out-of-bounds\n    reason: "old helper\n    function: f\n')
    assert result.returncode == 2 and ".dpucheck.yaml:4:" in result.stderr


def test_a_quoted_text_may_go_on_for_lines(check_with):
    config = 'version: 1\nsuppress:\n  - rule: out-of-bounds\n    reason: "old\n      helper"\n'
    assert check_with(config).returncode == 0


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github", "gitlab", "junit"])
@pytest.mark.parametrize("entry", ["include: [team/*.yaml]", "programs: [team/*.elf]"])
def test_an_entry_that_leads_nowhere_is_named(check_with, entry, format):
    result = check_with(f"version: 1\n{entry}\n", "--format", format)
    assert result.returncode == 1 and "team/*." in (result.stderr if format == "text" else result.stdout)


def test_the_short_ending(dpucheck, factors):
    (factors / ".dpucheck.yml").write_text("version: 1\nrules: {out-of-bounds: hint}\n")
    result = dpucheck("--oneshot", "--format", "json", cwd=factors / "traces")
    assert [finding["severity"] for finding in json.loads(result.stdout)["findings"]] == ["hint"]
