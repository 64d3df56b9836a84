"""The clock agrees with the kernels' known cycles, and with the model that goes turn by turn."""
import json
import os
import re

import pytest
from corpus_builds import builds_in


def cycles(report):
    return [launch["cycles"] for launch in report["stats"]["time"]["launches"]]


@pytest.mark.parametrize("name", ["add-throughput", "counter", "dma-copy", "flag-handover", "lock-histogram"])
def test_kernels_take_their_known_time(kernel, report, name):
    folder = kernel(name)
    known = re.search(r"// time: (.*)", (folder / "main.c").read_text())[1].split()
    assert cycles(report(folder)) == pytest.approx([int(number) for number in known], rel=0.01)


def test_the_counter_reads_the_clock(kernel, run):
    result = run(kernel("counter"))
    assert re.findall(r"(cycles|instructions): (\d+)", result.stdout + result.stderr) == [
        ("cycles", "22000"), ("instructions", "2000")]


@pytest.mark.heavy
@pytest.mark.parametrize("case", [case for case, build in builds_in("cases", "hard", "timing")
                                  if build == "O2" and re.match(r"\w+/(clean|time)-", case)])
def test_slices_stay_close_to_turns(project, report, case):
    folder = project(case.split("/")[1])
    by_turns = report(folder, env={**os.environ, "DPUCHECK_TEST_ORDER": "turns"})
    # A short launch may differ by a slice: a store is seen sooner, or another tasklet is first at a lock.
    assert cycles(report(folder)) == pytest.approx(cycles(by_turns), rel=0.02, abs=64 * 11)


def test_lines_and_functions_add_up_to_the_launches(kernel, report):
    time = report(kernel("lock-histogram"))["stats"]["time"]
    assert [launch["bound"] for launch in time["launches"]] == ["locks", "pipeline"]
    for parts in time["lines"], time["functions"]:
        assert sum(part["cycles"] for part in parts) == pytest.approx(time["cycles"], abs=3)
    hottest = max(time["lines"], key=lambda line: line["cycles"])
    assert hottest["line"] == 20 and hottest["spinning"] > 0.9 * hottest["cycles"]


def test_a_launch_takes_as_long_as_its_slowest_dpu(kernel, report):
    folder = kernel("add-throughput")
    [launch] = report(folder, host="dpus 3; set active 16; set share 8/352/8; launch")["stats"]["time"]["launches"]
    assert launch["slowest_dpu"] == "0000-01"
    assert launch["cycles"] == pytest.approx(35189, rel=0.01) and launch["mean_cycles"] < launch["cycles"] / 2


def test_a_kept_run_gives_the_same_figures(kernel, report, dpucheck):
    folder = kernel("lock-histogram")
    live = report(folder, "--advise", "--keep-traces", "kept")
    kept = json.loads(dpucheck("--oneshot", "--stats", "--advise", "--format", "json", "kept", cwd=folder).stdout)
    assert kept["stats"]["time"] == live["stats"]["time"]
    assert [one["message"] for one in kept["findings"]] == [one["message"] for one in live["findings"]] != []


def test_merged_reports_sum_their_time(kernel, report, dpucheck):
    folder = kernel("lock-histogram")
    first = report(folder)["stats"]["time"]
    (folder / "report.json").rename(folder / "first.json")
    second = report(folder, host="fill samples 0 1024 64; set shared 0; launch")["stats"]["time"]
    merged = dpucheck("--merge", "first.json", "report.json", "--stats", "--format", "json", cwd=folder)
    time = json.loads(merged.stdout)["stats"]["time"]
    assert time["cycles"] == first["cycles"] + second["cycles"] and len(time["launches"]) == 3
