"""Slow inputs draw the advice that makes them quick, and quick ones draw none."""
import re

import pytest

SOURCE = "fill source 0 131072 0; set active 4"
SAMPLES = "fill samples 0 1024 64"
SECONDS = {"µs": 1e-6, "ms": 1e-3, "s": 1}


def on_kernel(report):
    return [finding for finding in report["findings"] if finding["rule"] != "serial-transfers"]


def stated_gain(finding):
    number, unit = re.search(r"save up to ([\d.]+) (\S+)", finding["message"]).groups()
    return float(number) * SECONDS[unit]


@pytest.mark.parametrize("name, rule, slow, quick", [
    ("add-throughput", "too-few-tasklets", "set active 1; set share 5632", "set active 16; set share 352"),
    ("add-throughput", "too-few-tasklets", "set active 4; set share 1408", "set active 11; set share 512"),
    ("add-throughput", "unbalanced-dpus", "dpus 8; set active 16; set share 352/1",
     "dpus 8; set active 16; set share 45"),
    ("lock-histogram", "lock-contention", f"{SAMPLES}; set shared 1", f"{SAMPLES}; set shared 0"),
    ("dma-copy", "small-dma", f"{SOURCE}; set shift 3; set rounds 4096", f"{SOURCE}; set shift 11; set rounds 16")])
def test_advice_states_what_the_repair_gains(kernel, report, name, rule, slow, quick):
    folder = kernel(name)
    before = report(folder, "--advise", host=f"{slow}; launch")
    after = report(folder, "--advise", host=f"{quick}; launch")
    assert on_kernel(after) == []
    assert {finding["rule"] for finding in on_kernel(before)} == {rule}
    gain = before["stats"]["time"]["seconds"] - after["stats"]["time"]["seconds"]
    assert sum(map(stated_gain, on_kernel(before))) == pytest.approx(gain, rel=0.25)


def test_copies_to_one_dpu_after_another(kernel, report):
    host = "dpus 32; set active 16; set share 8; ramp numbers 0 5632 0 1; launch"
    assert [one["rule"] for one in report(kernel("add-throughput"), "--advise", host=host)["findings"]] == [
        "serial-transfers"]


def test_advice_comes_only_on_request(kernel, report):
    assert report(kernel("lock-histogram"))["findings"] == []


def test_a_rule_on_the_kernel_can_be_advice(kernel, report):
    folder = kernel("lock-histogram")
    (folder / ".dpucheck.yaml").write_text(
        "version: 1\nrules:\n  any-lock: {event: lock, advice: true, severity: hint, message: takes a lock}\n")
    assert report(folder)["findings"] == []
    assert "any-lock" in [finding["rule"] for finding in report(folder, "--advise")["findings"]]
