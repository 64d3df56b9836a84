"""What earlier releases kept still opens."""
import shutil
from pathlib import Path

from cli_support import SEED_PLACES, places, report

TESTS = Path(__file__).resolve().parents[1]
FORMATS = TESTS / "data" / "formats"


def test_traces_with_no_record(dpucheck, tmp_path):
    folder = shutil.copytree(TESTS.parent / "examples" / "factors", tmp_path / "factors")
    shutil.copytree(FORMATS / "traces-without-record", folder / "kept")
    assert places(report(dpucheck, folder, "kept")) == SEED_PLACES


def test_a_run_of_version_1_needs_nothing_beside_it(dpucheck, tmp_path):
    shutil.copytree(FORMATS / "run-1", tmp_path / "kept")
    parsed = report(dpucheck, tmp_path, "kept")
    assert places(parsed) == SEED_PLACES and parsed["findings"][0]["expression"] == "factors[i]"
