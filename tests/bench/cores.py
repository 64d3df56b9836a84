"""What a second core gives."""
from __future__ import annotations

import os

from measure import Command, side_by_side, time_comparison
from workbench import HERE, KERNELS, TRACE, Workbench, row

DPUS = 16


def many_dpus(bench: Workbench) -> None:
    folder = bench.repeated(bench.kernel("streaming"), 1)
    for dpu in range(1, DPUS):
        os.link(folder / "O2" / TRACE, folder / "O2" / f"trace-{dpu // 8:04}-{dpu % 8:02}")
    one, two = side_by_side([bench.check(folder, "O2", "-j", jobs) for jobs in ("1", "2")], 5)
    row(f"Wall time of {DPUS} DPUs, `-j 1` against `-j 2`", time_comparison(one.wall, two.wall), "at least 1.8×")


def decompression(bench: Workbench) -> None:
    for kernel in KERNELS:
        packed = f"O2/{TRACE}.xz"
        folder = HERE / "kernels" / kernel
        ours, alone = side_by_side([bench.check(folder, packed), Command(["xz", "-T1", "--test", packed], folder)], 5)
        row(f"Wall time of an xz trace against decompression alone, {kernel}", time_comparison(ours.wall, alone.wall),
            "about 1×")


def ratios(bench: Workbench) -> None:
    many_dpus(bench)
    decompression(bench)
