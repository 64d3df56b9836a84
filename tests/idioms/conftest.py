"""Fixtures that assemble a program, run it on the simulator and check its trace with the real binary."""
import json

import pytest
from dpu_elf import V1A
from dpu_programs import RUNTIME_NAMES, write_program
from dpu_simulator import Dpu


@pytest.fixture
def load(tmp_path):
    """load(text) is a DPU with that program loaded."""
    def build(text, chip=V1A):
        return Dpu(write_program(tmp_path / "program", text, chip), tmp_path / "program", chip)
    return build


@pytest.fixture
def check(dpucheck, tmp_path):
    """check(dpu) is the finished process of the checker, run on what the DPU has done so far."""
    def run(dpu):
        (tmp_path / "trace-0000-00").write_bytes(dpu.trace())
        return dpucheck("--oneshot", "--verify", "--format", "json", "trace-0000-00", cwd=tmp_path)
    return run


@pytest.fixture
def findings(load, check):
    """findings(text or dpu) lists "RULE in FUNCTION", of any severity, naming the test program's innermost function."""
    def run(dpu, ends="stopped", limit=50_000):
        if isinstance(dpu, str):
            dpu = load(dpu)
            assert dpu.launch(limit) == ends
        done = check(dpu)
        print(done.stdout)
        assert done.returncode in (0, 1), done.stderr
        found = json.loads(done.stdout)["findings"]
        assert done.returncode == any(finding["severity"] in ("error", "warning") for finding in found)
        return sorted(describe(finding) for finding in found)
    return run


def describe(finding):
    own = [frame["function"] for frame in finding["stack"] if frame["function"] not in RUNTIME_NAMES]
    return f"{finding['rule']} in {own[0]}" if own else finding["rule"]
