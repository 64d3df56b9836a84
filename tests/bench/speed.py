"""The time of a plain check, with every built-in rule."""
from __future__ import annotations

import statistics

import dpugrind
from measure import Command, run, side_by_side, time_comparison
from sdk import Sdk
from workbench import KERNELS, NO_SDK, SMALL_CASE, TRACE, Workbench, row


def against_dpugrind(bench: Workbench, sdk: Sdk, kernel: str) -> str:
    folder = bench.kernel(kernel)
    # One run of dpugrind is as long as dozens of ours, so it takes turns with several.
    theirs, *ours = side_by_side([dpugrind.command(sdk, folder), *[bench.check(folder, "O2")] * 5], 3)
    return time_comparison(theirs.cpu, statistics.median(cost.cpu for cost in ours))


def ratios(bench: Workbench) -> None:
    for kernel in KERNELS:
        row(f"CPU time of `dpugrind -t 23` against ours, {kernel}",
            against_dpugrind(bench, bench.sdk, kernel) if bench.sdk else NO_SDK, "at least 20×")
    for kernel in KERNELS:
        folder = bench.kernel(kernel)
        ours, md5sum = side_by_side([bench.check(folder, "O2"), Command(["md5sum", f"O2/{TRACE}"], folder)], 11)
        row(f"CPU time against `md5sum`, {kernel}", time_comparison(ours.cpu, md5sum.cpu), "about 1×")
    small = bench.check(bench.case(SMALL_CASE, "start-up"), "O2", status=1)
    wall = statistics.median(run(small).wall for _ in range(41))
    row("A small trace, from start to report", f"{wall * 1000:.1f} ms", "under 20 ms")
