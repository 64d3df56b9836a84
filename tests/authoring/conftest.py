"""Fixtures that check a corpus case, or an assembled program, under a given config."""
import json

import pytest
from dpu_assembler import assemble
from dpu_elf import executable
from dpu_programs import RUNTIME
from dpu_simulator import Dpu


@pytest.fixture
def judge(dpucheck):
    """judge(folder, config) lists the findings in the folder's traces."""
    def run(folder, config):
        (folder / ".dpucheck.yaml").write_text(config)
        done = dpucheck("--oneshot", "--format", "json", cwd=folder)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)["findings"]
    return run


@pytest.fixture
def recorded(tmp_path):
    """recorded(text, inputs) is a folder with the trace of that program, after the host wrote those variables."""
    def run(text, inputs=()):
        program = assemble(text, RUNTIME)
        (tmp_path / "program").write_bytes(executable(program))
        dpu = Dpu(program, tmp_path / "program")
        for name in inputs:
            dpu.write(name, bytes(8))
        assert dpu.launch() == "stopped"
        (tmp_path / "trace-0000-00").write_bytes(dpu.trace())
        return tmp_path
    return run
