"""Checked runs on the built-in simulator."""
from __future__ import annotations

import re
from pathlib import Path

import live
from measure import Command, comparison, peak_megabytes, run_for_peak, side_by_side, time_comparison
from workbench import KERNELS, NO_SDK, Workbench, build_host, row

STREAMING = "dpus {}; set length {}; set passes {}; fill heap 0 {} 8; launch"


def with_input(bench: Workbench, kernel: str, name: str, commands: str) -> tuple[Path, list[str]]:
    """The kernel's folder, and the arguments of the corpus's host."""
    folder = bench.kernel(kernel)
    (folder / name).write_text(f"// host: {commands}\n")
    return folder, ["O2/program.elf", name]


def against_vendor(bench: Workbench, host: Path, kernel: str) -> str:
    commands = re.findall(r"// host: (.*)", (bench.kernel(kernel) / "main.c").read_text())[0]
    folder, arguments = with_input(bench, kernel, "six.txt", commands.replace("launch", "; ".join(["launch"] * 6)))
    ours = bench.check(folder, "--", str(host), *arguments)
    if not bench.sdk:
        return f"{side_by_side([ours], 5)[0].cpu * 1000:,.1f} ms; ratio {NO_SDK}"
    theirs = Command([live.build_host(bench, bench.sdk), *arguments], folder, environment=bench.sdk.environment)
    checked, untraced = side_by_side([ours, theirs], 5)
    return time_comparison(checked.cpu, untraced.cpu)


def streaming(bench: Workbench, host: Path, dpus: int, length: int, passes: int, *options: str) -> Command:
    commands = STREAMING.format(dpus, length, passes, 2 * length)
    folder, arguments = with_input(bench, "streaming", f"{dpus}-{length}-{passes}.txt", commands)
    return bench.check(folder, *options, "--", str(host), *arguments)


def figures(bench: Workbench) -> None:
    host = build_host(bench.unpack("record.c", "builtin-host"), "2020.3", "-O2")
    for kernel in KERNELS:
        row(f"CPU time of a checked run against the vendor's simulator with no tracing, {kernel}",
            against_vendor(bench, host, kernel), "at most 0.33×")
    one, two = side_by_side([streaming(bench, host, 64, 16384, 12, "-j", jobs) for jobs in ("1", "2")], 5)
    row("Wall time of a run on 64 DPUs, `-j 1` against `-j 2`", time_comparison(one.wall, two.wall), "at least 1.8×")
    cost, peak = run_for_peak(streaming(bench, host, 2560, 1024, 1))
    row("Peak memory of a run on 2,560 DPUs", f"{peak:,.0f} MB, in {cost.wall:.1f} s", "under 4 GB")
    long, short = (peak_megabytes(streaming(bench, host, 1, 65536, passes)) for passes in (100, 10))
    row("Peak memory of a run ten times as long", comparison(long, short, "MB"), "1×")
