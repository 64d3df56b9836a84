import json
import random
import shutil
from pathlib import Path

import pytest

OLD_REPORT = Path(__file__).resolve().parents[1] / "data/formats/report-1.json"
CONFIG = """
rules:
  out-of-bounds: {min-count: 2}
  dma-alignment: {min-count: 1000}
  deepest:
    event: tasklet-end
    when: "true"
    severity: info
    message: "{usage.instructions} instructions"
    keep: {max: usage.instructions}
suppress:
  - {rule: out-of-bounds, files: [oob-one-dpu/**], reason: Used by one DPU}
  - {rule: deadlock, reason: Never used}
"""


def write_shards(dpucheck, folder, groups, *arguments):
    names = [f"shard-{index}.json" for index in range(len(groups))]
    for name, group in zip(names, groups):
        (folder / name).write_text(dpucheck("--oneshot", *group, "--format", "json", *arguments, cwd=folder).stdout)
    return names


def outcome(result):
    return result.returncode, result.stdout, result.stderr


def splits(traces):
    yield [traces]
    yield [[trace] for trace in traces]
    yield [traces[-2:], traces[:-2]]
    for seed in range(8):
        order = random.Random(seed).sample(traces, len(traces))
        parts = 2 + seed % 4
        yield [order[index::parts] for index in range(parts)]


@pytest.mark.parametrize("setting", ["plain", "config", "baseline"])
def test_any_split_merges_to_the_bytes_of_one_run(dpucheck, fleet, setting):
    folder, traces = fleet
    arguments = []
    if setting != "plain":
        (folder / ".dpucheck.yaml").write_text(CONFIG)
    if setting == "baseline":
        assert dpucheck("--oneshot", *traces[:3], *traces[-3:], "--write-baseline", "known", cwd=folder).returncode == 0
        arguments = ["--baseline", "known"]
    whole = {name: outcome(dpucheck("--oneshot", "traces", "--format", name, *arguments, cwd=folder))
             for name in ("text", "json", "dpugrind", "sarif", "github")}
    assert whole["json"][0] == 1, whole["json"][2]
    report = json.loads(whole["json"][1])
    if setting != "plain":
        assert {"unused-suppression", "out-of-bounds", "deepest"} <= {finding["rule"] for finding in report["findings"]}
        assert report["silenced"] and (setting == "baseline" or report["below_min_count"])
    assert (report["summary"]["silenced"]["baseline"] > 0) == (setting == "baseline")
    for groups in splits(traces):
        shards = write_shards(dpucheck, folder, groups, *arguments)
        for name, expected in whole.items():
            assert outcome(dpucheck("--merge", *shards, "--format", name, cwd=folder)) == expected


def test_an_incomplete_shard_makes_the_whole_incomplete(dpucheck, fleet):
    folder, traces = fleet
    (folder / ".dpucheck.yaml").write_text(CONFIG)
    traces[1].write_bytes(traces[1].read_bytes()[:-60])
    shards = write_shards(dpucheck, folder, [traces[:2], traces[2:-2], traces[-2:]])
    for name in ("text", "json"):
        merged = dpucheck("--merge", *shards, "--format", name, cwd=folder)
        assert merged.returncode == 2 and traces[1].name in merged.stderr
        assert outcome(merged) == outcome(dpucheck("--oneshot", "traces", "--format", name, cwd=folder))


def test_spare_dpus_alone_are_no_pass(dpucheck, fleet):
    folder, traces = fleet
    merged = dpucheck("--merge", *write_shards(dpucheck, folder, [traces[-1:], traces[-2:-1]]), cwd=folder)
    assert merged.returncode == 2
    assert outcome(merged) == outcome(dpucheck("--oneshot", *traces[-2:], cwd=folder))


def test_reads_a_stored_report_with_or_without_its_sources(dpucheck, project, tmp_path):
    folder = project("seed-array")
    assert outcome(dpucheck("--merge", OLD_REPORT, cwd=folder)) == outcome(dpucheck("--oneshot", cwd=folder))
    (folder / "main.c").write_text("\n")
    for place in (folder, tmp_path):
        result = dpucheck("--merge", OLD_REPORT, cwd=place)
        assert result.returncode == 1 and "main.c:11:20" in result.stdout


@pytest.mark.parametrize("second", ["a.json", "copy.json"])
def test_the_same_shard_twice(dpucheck, tmp_path, second):
    for name in ("a.json", "copy.json"):
        shutil.copy(OLD_REPORT, tmp_path / name)
    result = dpucheck("--merge", "a.json", second, "--format", "json", cwd=tmp_path)
    assert result.returncode == 2 and f"{second}: this is the same shard as a.json" in result.stderr
    assert json.loads(result.stdout)["findings"][0]["count"] == 1


def test_clean_shards_differ_by_their_dpus(dpucheck, tmp_path):
    for name, dpu in (("a", "0000-00"), ("b", "0001-00"), ("copy", "0000-00")):
        (tmp_path / name).write_text(json.dumps({"version": 1, "findings": [], "dpus": [dpu],
                                                 "summary": {"traces": 1, "instructions": 9, "complete": True}}))
    assert outcome(dpucheck("--merge", "a", "b", cwd=tmp_path)) == (0, "no findings in 2 traces, 18 instructions\n", "")
    assert "same shard as a" in dpucheck("--merge", "a", "copy", cwd=tmp_path).stderr


def changed(old, new):
    return OLD_REPORT.read_text().replace(old, new)


BAD_REPORTS = {
    "empty": ("", "no JSON"),
    "cut": (OLD_REPORT.read_text()[:500], "cut short"),
    "list": ("[]", "should be an object"),
    "deep": ("[" * 100000, "nested too deeply"),
    "baseline": (OLD_REPORT.with_name("baseline-1.json").read_text(), "has no `summary`"),
    "future": (changed('"version": 1', '"version": 2'), "version 2"),
    "negative": (changed('"count": 1', '"count": -1'), "count should be"),
    "severity": (changed('"error"', '"fatal"'), "severity should be"),
    "incomplete": (changed('"complete": true', '"complete": false'), "incomplete"),
    "missing": (None, "cannot be read"),
}


@pytest.mark.parametrize("name", BAD_REPORTS)
def test_a_file_that_is_no_report(dpucheck, tmp_path, name):
    text, cause = BAD_REPORTS[name]
    if text is not None:
        (tmp_path / "bad.json").write_text(text)
    result = dpucheck("--merge", OLD_REPORT, "bad.json", cwd=tmp_path)
    assert result.returncode == 2 and "bad.json: " in result.stderr and cause in result.stderr
    assert "out-of-bounds" in result.stdout
