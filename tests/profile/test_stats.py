"""The figures of --stats, against counts worked out from the sources."""
import json
import os
import pty

import pytest
from profile_support import by_name, report_of

BUILDS = pytest.mark.parametrize("build", ["O0", "O2"])


@BUILDS
def test_dma_traffic_and_heap(dpucheck, project, build):
    report = report_of(dpucheck, project("clean-vector-add", build), "--stats")
    functions = by_name(report["stats"]["functions"])
    [program] = report["stats"]["programs"]
    # 600 bytes are four blocks of 128 and one of 88. Each takes two reads and a write.
    assert [(one["dmas"], one["dma_bytes"]) for one in program["tasklets"]] == [(6, 3 * 216)] + 3 * [(3, 3 * 128)]
    assert [functions["main"][key] for key in ("calls", "dmas", "dma_bytes")] == [4, 15, 1800]
    assert functions["add"]["calls"] == (5 if build == "O0" else 0)
    assert functions["mem_alloc"]["calls"] == 8
    wram = program["wram"]
    assert wram["heap_peak"] == 4 * 2 * 128
    assert wram["stacks"] == sum(one["stack_size"] for one in program["tasklets"])
    assert wram["data"] + wram["stacks"] + wram["heap_peak"] + wram["free"] == wram["size"]
    for parts in (report["stats"]["functions"], program["tasklets"]):
        assert sum(part["instructions"] for part in parts) == report["summary"]["instructions"]


@BUILDS
def test_locks(dpucheck, project, build):
    [program] = report_of(dpucheck, project("clean-mutex-histogram", build), "--stats")["stats"]["programs"]
    locks = by_name(program["locks"])
    assert locks["even_bins"]["acquisitions"] + locks["odd_bins"]["acquisitions"] == 6 * 16
    assert locks["even_bins"]["spin_instructions"] + locks["odd_bins"]["spin_instructions"] > 0


@BUILDS
def test_launches_sum_counts_but_not_peaks(dpucheck, project, build):
    stats = report_of(dpucheck, project("clean-mem-reset-launches", build), "--stats")["stats"]
    main = by_name(stats["functions"])["main"]
    assert (main["calls"], main["dmas"], main["dma_bytes"]) == (9, 12 + 3 + 6, 3 * 96 * 4)
    assert stats["programs"][0]["launches"] == 3
    assert stats["programs"][0]["wram"]["heap_peak"] == 3 * (32 * 4 + 8192)


@BUILDS
def test_stack_against_its_size(dpucheck, project, build):
    [program] = report_of(dpucheck, project("stack-overflow-small-tasklet", build), "--stats")["stats"]["programs"]
    assert program["tasklets"][2]["stack_size"] == 128
    assert all(one["stack_peak"] >= 48 * 4 for one in program["tasklets"])
    assert [one["stack_peak"] > one["stack_size"] for one in program["tasklets"]] == [False, False, True]


def test_a_plain_check_has_none_of_it(dpucheck, project):
    folder = project("seed-array")
    full = report_of(dpucheck, folder, "--stats")
    del full["stats"], full["summary"]["lines"]
    assert full == report_of(dpucheck, folder)
    findings, summary = dpucheck("--oneshot", cwd=folder).stdout.rsplit("\n\n", 1)
    assert summary == f"1 error in 1 trace, {full['summary']['instructions']} instructions\n"
    assert dpucheck("--oneshot", "--stats", cwd=folder).stdout.startswith(findings + "\n\ntime: no estimate")


def test_bars_are_for_terminals(dpucheck, project):
    folder = project("seed-array")
    assert dpucheck("--oneshot", "--stats", cwd=folder).stdout.isascii()
    reader, terminal = pty.openpty()
    dpucheck("--oneshot", "--stats", cwd=folder, capture_output=False, stdout=terminal,
             env={**os.environ, "TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with open(reader, "rb", buffering=0) as screen:
        while b"lines ran" not in shown:
            shown += screen.read(65536)
    assert "█" in shown.decode()


def test_names_stay_text(dpucheck, project):
    folder = project("seed-array")
    report = report_of(dpucheck, folder, "--stats")
    report["stats"]["functions"][0]["name"] = "::error::\x1b[2J\nx"
    (folder / "shard.json").write_text(json.dumps(report))
    text = dpucheck("--merge", "shard.json", "--stats", cwd=folder).stdout
    assert "\n`::error::\ufffd[2J x" in text and "\x1b" not in text


@pytest.mark.parametrize("form", ["sarif", "github", "dpugrind"])
def test_other_formats_leave_the_tables_to_standard_error(dpucheck, project, form):
    done = dpucheck("--oneshot", "--stats", "--format", form, cwd=project("seed-array"))
    assert "peak stack" in done.stderr and "peak stack" not in done.stdout


def test_merge_gives_the_figures_of_one_run(dpucheck, project):
    folder = project("oob-one-dpu")
    shards = []
    for trace in sorted((folder / "O2").glob("trace-*")):
        shards.append(folder / f"{len(shards)}.json")
        dpucheck("--oneshot", trace, "--stats", "--format", "json", "--output", shards[-1], cwd=folder)
    for options in (["--stats"], ["--stats", "--format", "json"]):
        whole = dpucheck("--oneshot", *options, "--coverage", "whole.info", cwd=folder).stdout
        assert dpucheck("--merge", *shards, *options, "--coverage", "sum.info", cwd=folder).stdout == whole
        assert (folder / "sum.info").read_text() == (folder / "whole.info").read_text() != ""

    dpucheck("--oneshot", trace, "--format", "json", "--output", shards[-1], cwd=folder)
    assert "stats" not in json.loads(dpucheck("--merge", *shards, "--format", "json", cwd=folder).stdout)
    done = dpucheck("--merge", *shards, "--stats", cwd=folder)
    assert done.returncode == 2 and "2.json: this report has no `stats`" in done.stderr
