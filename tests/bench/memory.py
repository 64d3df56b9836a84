"""Peak memory for one DPU."""
from __future__ import annotations

import dpugrind
from measure import comparison, peak_megabytes
from workbench import KERNELS, NO_SDK, SMALL_CASE, TRACE, Workbench, end_of_load, row, tracetool

MRAM_BYTES = 64 << 20
HOST_WRITES = {"the last 8 bytes": (MRAM_BYTES - 8, 8), "all 64 MB": (0, MRAM_BYTES)}


def mram_cost(bench: Workbench) -> None:
    folder = bench.case(SMALL_CASE, "mram")
    check = bench.check(folder, "O2", status=1)
    untouched = peak_megabytes(check)
    file = folder / "O2" / TRACE
    trace = file.read_bytes()
    end = end_of_load(trace)
    for extent, (address, size) in HOST_WRITES.items():
        write = tracetool.encode(tracetool.Transfer(address, size, write=True), tracetool.detect_version(trace))
        file.write_bytes(trace[:end] + write + trace[end:])
        row(f"Peak memory when the host writes {extent} of MRAM, against none of it",
            comparison(peak_megabytes(check), untouched, "MB"), "about 1×")


def peaks(bench: Workbench) -> None:
    for kernel in KERNELS:
        folder = bench.kernel(kernel)
        ours = peak_megabytes(bench.check(folder, "O2"))
        result = (comparison(ours, peak_megabytes(dpugrind.command(bench.sdk, folder)), "MB") if bench.sdk
                  else f"{ours:.1f} MB; ratio {NO_SDK}")
        row(f"Peak memory against `dpugrind -t 23`, {kernel}", result, "at most 0.33×")
    mram_cost(bench)
