import shutil

import pytest

CASES = ["seed-array", "stack-overflow-recursion", "oob-one-dpu", "dma-alignment-mram-odd-split", "clean-bitfields"]
RECORD = 11
PATH_RECORD = 5


@pytest.fixture
def fleet(corpus, tmp_path):
    """A project in which each DPU ran one build of one of several programs, but for the last two, which are spare."""
    for case in CASES:
        shutil.copytree(corpus / "cases" / case, tmp_path / case)
    recorded = sorted(tmp_path.glob("*/*/trace-*"))
    (tmp_path / "traces").mkdir()
    traces = [tmp_path / f"traces/trace-{rank:04x}-00" for rank in range(len(recorded) + 2)]
    for old, new in zip(recorded, traces):
        old.rename(new)
    data = traces[0].read_bytes()
    for spare in traces[-2:]:
        spare.write_bytes(data[:RECORD * data[::RECORD].index(PATH_RECORD)])
    return tmp_path, traces
