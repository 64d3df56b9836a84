"""Every way in which a trace can be stored, named and made up."""
import bz2
import gzip
import lzma
import os
import shutil
import subprocess

import pytest
import tracetool
from cli_support import SEED_PLACES, TRACE, convert, places, records, report, write


def zstd(data):
    return subprocess.run(["zstd", "-q"], input=data, capture_output=True, check=True).stdout


COMPRESSORS = {"": bytes, ".xz": lzma.compress, ".gz": gzip.compress, ".zst": zstd, ".bz2": bz2.compress}


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("ending", COMPRESSORS)
def test_compression_changes_nothing(dpucheck, project, ending, jobs):
    folder = project("seed-array")
    expected = report(dpucheck, folder)
    trace = folder / "O2" / TRACE
    data = trace.read_bytes()
    trace.unlink()
    trace.with_name(TRACE + ending).write_bytes(COMPRESSORS[ending](data))
    assert report(dpucheck, folder, "-j", jobs) == expected
    assert places(expected) == SEED_PLACES


@pytest.mark.parametrize("ending", COMPRESSORS)
def test_standard_input(dpucheck, project, ending):
    folder = project("seed-array")
    data = COMPRESSORS[ending]((folder / "O2" / TRACE).read_bytes())
    assert places(report(dpucheck, folder, "-", input=data, text=False)) == SEED_PLACES


@pytest.mark.parametrize("ending", [".xz", ".gz", ".zst"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_cut_compressed_file(dpucheck, project, ending, jobs):
    folder = project("seed-array")
    (folder / "cut").write_bytes(COMPRESSORS[ending]((folder / "O2" / TRACE).read_bytes())[:-20])
    result = dpucheck("--oneshot", "cut", "-j", jobs, cwd=folder)
    assert result.returncode == 2
    assert "cut: the file is damaged or cut short" in result.stderr


@pytest.mark.parametrize("case, status", [
    ("seed-array", 1), ("oob-one-dpu", 1), ("uninit-mram-forgotten-input", 1), ("clean-host-variables", 0),
    ("clean-mem-reset-launches", 0)])
def test_format_4_gives_the_same_findings(dpucheck, project, case, status):
    folder = project(case)

    def outcome():
        parsed = report(dpucheck, folder, "--verify", status=status)
        return places(parsed), [(f["message"], f["count"], f["dpus"]) for f in parsed["findings"]], parsed["summary"]

    expected = outcome()
    for trace in folder.glob("O2/trace-*"):
        convert(trace)
    assert outcome() == expected


def test_dpus_merge_whatever_the_jobs(dpucheck, project):
    folder = project("seed-array")
    for rank in range(1, 27):
        shutil.copy(folder / "O2" / TRACE, folder / "O2" / f"trace-{rank:04x}-00")
    outputs = {dpucheck("--oneshot", "--format", "json", "-j", jobs, cwd=folder).stdout for jobs in (1, 2, 8)}
    assert len(outputs) == 1
    parsed = report(dpucheck, folder)
    assert parsed["summary"]["traces"] == 27
    assert [(f["count"], f["dpus"]) for f in parsed["findings"]] == [(27, [f"{n:04x}-00" for n in range(27)])]


def from_first(items, wanted):
    return items[next(index for index, item in enumerate(items) if wanted(item)):]


def test_launches_add_up(dpucheck, project):
    folder = project("seed-array")
    trace = folder / "O2" / TRACE
    convert(trace)
    items = records(trace)
    write(trace, items + from_first(items, lambda item: isinstance(item, tracetool.SetPc)), 4)
    assert [f["count"] for f in report(dpucheck, folder)["findings"]] == [2]


def test_allocations_add_up(dpucheck, project):
    folder = project("seed-array")
    once = report(dpucheck, folder)
    trace = folder / "O2" / TRACE
    trace.write_bytes(trace.read_bytes() * 2)
    twice = report(dpucheck, folder)
    assert [f["count"] for f in twice["findings"]] == [2]
    assert twice["summary"]["instructions"] == 2 * once["summary"]["instructions"]


def test_each_load_has_its_own_program(dpucheck, project, tmp_path):
    first, second = project("seed-array"), project("oob-global-adjacent")
    expected = places(report(dpucheck, tmp_path))
    assert {file for _, file, _, _ in expected} == {"seed-array/main.c", "oob-global-adjacent/main.c"}
    later = from_first(records(second / "O2" / TRACE), lambda item: isinstance(item, tracetool.PathChunk))
    write(tmp_path / "both", records(first / "O2" / TRACE) + later)
    assert places(report(dpucheck, tmp_path, "both")) == expected


def test_spare_dpu_is_fine_but_not_alone(dpucheck, project):
    folder = project("seed-array")
    items = records(folder / "O2" / TRACE)
    write(folder / "O2" / "trace-0000-01", items[:items.index(tracetool.Event(False, tracetool.EVENT_RESET)) + 1])
    assert report(dpucheck, folder)["summary"]["traces"] == 1
    alone = dpucheck("--oneshot", "O2/trace-0000-01", cwd=folder)
    assert alone.returncode == 2
    assert "O2/trace-0000-01: no program ran" in alone.stderr


def test_which_traces_are_taken(dpucheck, project):
    folder = project("seed-array")
    for rank, place in enumerate(("named", "configured", "environment", ".dpucheck/traces"), 1):
        (folder / place).mkdir(parents=True)
        shutil.copy(folder / "O2" / TRACE, folder / place / f"trace-000{rank}-00")

    def ranks(*arguments, **options):
        return [int(dpu[:4]) for dpu in report(dpucheck, folder, *arguments, **options)["findings"][0]["dpus"]]

    environment = {**os.environ, "UPMEM_TRACE_DIR": "environment"}
    assert ranks() == [0, 1, 2, 3, 4]
    assert ranks(env=environment) == [3]
    (folder / ".dpucheck.yaml").write_text("version: 1\ntraces: [configured/trace-*]\n")
    assert ranks(env=environment) == [2]
    assert ranks("named", "./named/trace-0001-00", env=environment) == [1]
