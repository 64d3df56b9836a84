"""Configs that must just work."""
import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CONFIG = """\
rules:
  out-of-bounds: warning
  kernel-call:
    event: call
    when: >-
      call.name == "scale"
      and tasklet == 0
    message: größe 大小
"""
SAVED_AS = {
    "plain": CONFIG,
    "byte order mark": "\ufeff" + CONFIG,
    "CRLF": CONFIG.replace("\n", "\r\n"),
    "CR": "# a comment\r" + CONFIG.replace("\n", "\r"),
    "UTF-16": CONFIG.replace("\n", "\r\n").encode("utf-16"),
    "no last line break": CONFIG.rstrip(),
    "comments": "# настройки 設定 إعدادات 🙂\n" + CONFIG.replace("warning", "warning # für später"),
    "Latin-1 comment": "# für später\n".encode("latin-1") + CONFIG.encode(),
    "document markers": "%YAML 1.2\n---\n" + CONFIG + "...\n",
    "empty headings": CONFIG + "suppress:\nlists:\n  # tables: [a]\ninclude:\n",
    "anchors": CONFIG.replace("warning", "&w warning\n  data-race: &d {severity: *w}") + "    <<: *d\n",
    "JSON": json.dumps({"rules": {"out-of-bounds": "warning", "kernel-call": {
        "event": "call", "when": 'call.name == "scale"', "message": "größe 大小"}}}, indent=2),
}


def findings(result):
    assert result.returncode == 1, result.stderr
    return {finding["rule"]: finding for finding in json.loads(result.stdout)["findings"]}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it(check_with, form):
    found = findings(check_with(SAVED_AS[form], "--format", "json"))
    assert found["out-of-bounds"]["severity"] == "warning"
    assert found["kernel-call"]["message"] == "größe 大小"


@pytest.mark.parametrize("config", ["", "\n\n", "\ufeff", "# nothing yet\r\n", "---\n", "{}"])
def test_an_empty_file_leaves_the_defaults(check_with, config):
    assert findings(check_with(config, "--format", "json"))["out-of-bounds"]["severity"] == "error"


def test_division_by_zero_and_overflow_have_values(check_with):
    config = CONFIG.replace("größe 大小", '"{1 / tasklet} {1 % tasklet} {0x7fffffffffffffff + 1 + tasklet}"')
    assert findings(check_with(config, "--format", "json"))["kernel-call"]["message"] == f"0 0 {-2 ** 63}"


def test_version_1_loads_whole(check_with, factors):
    shutil.copytree(HERE / "team-rules", factors / "team-rules")
    found = findings(check_with((HERE / "version-1.yaml").read_text(), "--format", "json"))
    assert found["out-of-bounds"]["severity"] == "warning"
    assert found["kernel-call"]["message"] == "`scale` is called"
    read = found["table-read"]
    assert (read["severity"], read["count"], read["message"]) == ("info", 5, "element 4 of `factors` is read")


def test_explain_shows_the_whole_condition(dpucheck, factors):
    (factors / ".dpucheck.yaml").write_text(CONFIG + "    min-count: 3\n    unless: [line == 1, line == 2]\n")
    page = dpucheck("--explain", "kernel-call", cwd=factors).stdout
    assert "unless:\n  - line == 1\n  - line == 2\nmin-count: 3\n" in page


def test_a_projects_rule_outlives_a_built_in_one_of_its_id(check_with):
    result = check_with("rules: {lock-order: {event: call, when: call.name == 'main', message: mine}}")
    assert "warning[lock-order]: mine" in result.stdout


def test_a_projects_macro_outlives_a_field_of_its_name(check_with):
    result = check_with("macros: {program: '7'}\nrules: {out-of-bounds: {message: 'it is {program}'}}")
    assert "it is 7" in result.stdout


def test_fixed_words_in_any_letter_case(check_with):
    done = check_with("""
Fail-On: ERROR
RULES:
  out-of-bounds: WARNING
  data-race: Off
  entered: {Event: CALL, When: call.name == "scale", Message: m, Severity: Info, fix: NONE, completes-run: False}
""", "--format", "json")
    assert done.returncode == 0, done.stderr
    assert [(one["rule"], one["severity"]) for one in json.loads(done.stdout)["findings"]] == [
        ("out-of-bounds", "warning"), ("entered", "info")]
    assert "duplicate key `rules`" in check_with("rules: {}\nRules: {}").stderr
