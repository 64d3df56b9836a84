"""What earlier releases kept still opens."""
import shutil
from pathlib import Path

import pytest
from cli_support import SEED_PLACES, places, report

TESTS = Path(__file__).resolve().parents[1]
FORMATS = TESTS / "data" / "formats"


def test_traces_with_no_record(dpucheck, tmp_path):
    folder = shutil.copytree(TESTS.parent / "examples" / "factors", tmp_path / "factors")
    shutil.copytree(FORMATS / "traces-without-record", folder / "kept")
    assert places(report(dpucheck, folder, "kept")) == SEED_PLACES


@pytest.mark.parametrize("name", ["run-1", "run-2"])
def test_a_run_needs_nothing_beside_it(dpucheck, tmp_path, name):
    shutil.copytree(FORMATS / name, tmp_path / "kept")
    parsed = report(dpucheck, tmp_path, "kept")
    assert places(parsed) == SEED_PLACES and parsed["findings"][0]["expression"] == "factors[i]"


@pytest.mark.parametrize("name, instructions", [
    ("run-2-locks", 1881), ("run-2-seeded", 1674), ("run-2-counter", 4026),
    ("run-2-packed", 4026), ("run-2-packed-seeded", 1674), ("run-2-long-copy", 21307)])
def test_a_script_is_repeated_whatever_the_order_and_clock_are_now(dpucheck, tmp_path, name, instructions):
    shutil.copytree(FORMATS / name, tmp_path / "kept")
    summary = report(dpucheck, tmp_path, "kept", status=0)["summary"]
    assert (summary["complete"], summary["instructions"]) == (True, instructions)


@pytest.mark.parametrize("damage", [lambda notes: notes.write_bytes(b""), lambda notes: notes.unlink()])
def test_the_notes_of_version_1_are_part_of_the_run(dpucheck, tmp_path, damage):
    shutil.copytree(FORMATS / "run-1", tmp_path / "kept")
    damage(tmp_path / "kept" / "trace-0000-00.zst.host")
    for question in ([], ["--why", "factors[0]"]):
        answer = dpucheck("--oneshot", "kept", *question, cwd=tmp_path)
        assert answer.returncode == 2 and "trace-0000-00.zst.host" in answer.stderr


def test_a_new_run_replaces_one_of_version_1(dpucheck, project):
    folder = project("seed-array")
    shutil.copytree(FORMATS / "run-1", folder / "kept")
    assert dpucheck("--oneshot", "--keep-traces", "kept", "--launch", "O2/program.elf", cwd=folder).returncode == 1
    assert [path.name for path in (folder / "kept").glob("trace-*")] == ["trace-0000-00.zst"]
