"""--init, --list-rules and --explain, and the guide that uses them."""
import json
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CONFIG = """rules:
  memory-leak: off
  mine: {event: dma, when: dma.size < 64, message: m, severity: info, summary: "Small \\e[31mDMA."}
overrides:
  - {files: [vendor/**], rules: {mine: {severity: hint, unless: tasklet == 0}}}
"""


@pytest.fixture
def configured(tmp_path):
    (tmp_path / ".dpucheck.yaml").write_text(CONFIG)
    return tmp_path


def rules_in(dpucheck, folder):
    done = dpucheck("--list-rules", "--format", "json", cwd=folder)
    assert done.returncode == 0, done.stderr
    return {rule["id"]: rule for rule in json.loads(done.stdout)["rules"]}


def test_init_changes_nothing_until_its_comments_are_taken_off(dpucheck, tmp_path):
    before = rules_in(dpucheck, tmp_path)
    assert dpucheck("--init", cwd=tmp_path).returncode == 0
    assert rules_in(dpucheck, tmp_path) == before
    config = tmp_path / ".dpucheck.yaml"
    config.write_text(re.sub("(?m)^# ", "", config.read_text()))
    assert rules_in(dpucheck, tmp_path)["small-dma"]["severity"] == "warning"


def test_init_never_overwrites(dpucheck, configured):
    done = dpucheck("--init", cwd=configured)
    assert (done.returncode, (configured / ".dpucheck.yaml").read_text()) == (2, CONFIG)
    assert "already exists" in done.stderr


def test_init_tells_of_the_config_that_it_shadows(dpucheck, configured):
    (configured / "inner").mkdir()
    assert "include: [../.dpucheck.yaml]" in dpucheck("--init", cwd=configured / "inner").stdout


def test_list_says_where_each_setting_came_from(dpucheck, configured):
    text = dpucheck("--list-rules", cwd=configured).stdout
    assert re.search(r"memory-leak +off .*\n += changed at .dpucheck.yaml:2\n", text)
    assert re.search(r"mine +info +Small.*\n += defined at .dpucheck.yaml:3\n += in vendor/\*\*: hint, unless t", text)
    assert "\x1b" not in text
    mine = rules_in(dpucheck, configured)["mine"]
    assert mine["defined"] == {"file": ".dpucheck.yaml", "line": 3}
    assert [(entry["files"], entry["severity"]) for entry in mine["overrides"]] == [(["vendor/**"], "hint")]


def test_explain(dpucheck, configured):
    assert "## Repaired" in dpucheck("--explain", "data-race", cwd=configured).stdout
    assert "silenced nothing" in dpucheck("--explain", "unused-suppression", cwd=configured).stdout
    page = dpucheck("--explain", "mine", cwd=configured).stdout
    assert "when: dma.size < 64" in page and "defined at .dpucheck.yaml:3" in page and "\x1b" not in page


@pytest.mark.parametrize("words, complaint", [
    ("--explain data-rase", "did you mean `data-race`?"), ("--explain zzzzzz", "--list-rules"),
    ("--init --list-rules", "excludes"), ("--init --stdio", "excludes"), ("--init --format json", "requires"),
    ("--list-rules --config none.yaml", "none.yaml"), ("--test-rules none", "not a folder"),
    ("--test-rules .", "no trace")])
def test_refusals(dpucheck, tmp_path, words, complaint):
    done = dpucheck(*words.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_the_guide_works_as_written(dpucheck, tmp_path):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/writing-rules.md").read_text(), re.DOTALL)
    rule, finding, labelled, passed, missed = blocks
    folder = shutil.copytree(ROOT / "examples/factors", tmp_path / "factors")
    config, source = folder / ".dpucheck.yaml", folder / "main.c"
    dpucheck("--init", cwd=folder)
    config.write_text(config.read_text().replace("#   memory-leak", rule + "#   memory-leak"))
    assert finding in dpucheck("--oneshot", cwd=folder).stdout
    source.write_text(source.read_text().replace(labelled.split(" //")[0] + "\n", labelled))
    assert dpucheck("--test-rules", ".", cwd=folder).stdout == passed
    config.write_text(config.read_text().replace('"scale"', '"other"'))
    assert missed in dpucheck("--test-rules", ".", cwd=folder).stdout
