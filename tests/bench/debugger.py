"""The debugger and `--why`, on runs of 100 million instructions."""
from __future__ import annotations

import json
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from measure import run, run_for_peak, side_by_side, time_comparison
from simulator import STREAMING, with_input
from workbench import Workbench, build_host, row

from lsp_client import frame, read_message

# The last launch takes one read too many, which is the run's only mistake.
RUNS = {
    "compute": ("fill query 0 32 4; fill reads 0 8192 4; set read_count 256" + "; launch" * 22 +
                "; set read_count 257; launch", "distances[7]", 1),
    "streaming": (STREAMING.format(1, 65536, 210, 131072), "DPU_MRAM_HEAP_POINTER+262400", 0),
}


class Adapter:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.process = subprocess.Popen([binary, "--dap"], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, command: str, **arguments: Any) -> None:
        assert self.process.stdin
        self.process.stdin.write(frame({"seq": 1, "type": "request", "command": command, "arguments": arguments}))
        self.process.stdin.flush()

    def go(self, command: str, **arguments: Any) -> Any:
        """Returns the stop that the request leads to."""
        assert self.process.stdout
        self.send(command, **arguments)
        while message := read_message(self.process.stdout):
            assert message.get("success", True), message
            if message.get("event") == "stopped":
                return message["body"]
        raise SystemExit("the adapter has ended")

    def end(self) -> float:
        """Returns its peak in MB."""
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]
        self.process.communicate()
        return int(peak) / 1024


def session(bench: Workbench, folder: Path) -> tuple[float, list[float], float]:
    """The seconds to the last finding, those of steps back from there, and the peak in MB."""
    start = time.perf_counter()
    adapter = Adapter(bench.binary, folder)
    adapter.send("launch", trace="run")
    stop = adapter.go("configurationDone")
    while (further := adapter.go("continue"))["reason"] == "exception":
        stop = further
    reached = time.perf_counter() - start
    assert stop["reason"] == "exception"
    stop, steps = adapter.go("reverseContinue"), []
    for _ in range(1000):
        start = time.perf_counter()
        stop = adapter.go("stepBack", threadId=stop["threadId"])
        steps.append(time.perf_counter() - start)
    return reached, steps, adapter.end()


def opening(bench: Workbench, folder: Path) -> tuple[float, float]:
    """The seconds to the first line, and the peak in MB once four more DPUs have been looked at."""
    start = time.perf_counter()
    adapter = Adapter(bench.binary, folder)
    adapter.send("launch", trace="many", stopOnEntry=True)
    adapter.go("configurationDone")
    seconds = time.perf_counter() - start
    for member in (9, 18, 27, 63):
        adapter.go("dpucheck/switch", dpu=f"0000-{member:02}")
    return seconds, adapter.end()


def many_dpus(bench: Workbench, host: Path) -> None:
    folder, arguments = with_input(bench, "streaming", "many.txt", STREAMING.format(64, 65536, 12, 131072))
    run(bench.check(folder, "--keep-traces", "many", "--", str(host), *arguments))
    check = bench.check(folder, "many/trace-0000-00.zst")
    checks, openings = zip(*[(run(check).wall, opening(bench, folder)) for _ in range(5)])
    seconds, peak = sorted(openings)[2]
    row("Opening a run on 64 DPUs against a check of one of them",
        f"{time_comparison(seconds, statistics.median(checks))}, {peak:.0f} MB", "at most 2×, under 500 MB")


def large_arrays(bench: Workbench, host: Path) -> None:
    fills = "; ".join(f"fill heap {million * 10**6} {10**6} 8" for million in range(15))
    folder, arguments = with_input(bench, "streaming", "large.txt",
                                   f"set length 7499776; set passes 1; {fills}; launch")
    run(bench.check(folder, "--keep-traces", "large", "--", str(host), *arguments))
    cost, peak = run_for_peak(bench.check(folder, "large", "--why", "DPU_MRAM_HEAP_POINTER+30000008"))
    row("`--why` on a pass over arrays of 60 MB", f"{cost.wall:.1f} s, {peak:.0f} MB", "under 500 MB")


def figures(bench: Workbench) -> None:
    host = build_host(bench.unpack("record.c", "debugged-host"), "2020.3", "-O2")
    many_dpus(bench, host)
    large_arrays(bench, host)
    for kernel, (commands, place, status) in RUNS.items():
        folder, arguments = with_input(bench, kernel, "long.txt", commands)
        run(bench.check(folder, "--keep-traces", "run", "--format", "json", "--output", "long.json", "--", str(host),
                        *arguments, status=status))
        summary = json.loads((folder / "long.json").read_text())["summary"]
        size = f"{kernel}, {summary['instructions'] / 1e6:.0f} M instructions"
        why = bench.check(folder, "run", "--why", place, status=status)
        check = bench.check(folder, "run", status=status)
        plain, asked = side_by_side([check, why], 3)
        row(f"`--why` against a plain check, {size}",
            f"{time_comparison(asked.wall, plain.wall)}, {run_for_peak(why)[1]:.0f} MB", "at most 5×, under 500 MB")
        if status:
            checks, sessions = zip(*[(run(check).wall, session(bench, folder)) for _ in range(3)])
            reached, steps, peak = sorted(sessions)[1]
            row(f"The debugger at the last finding against a plain check, {size}",
                f"{time_comparison(reached, statistics.median(checks))}, {peak:.0f} MB", "at most 1.5×, under 500 MB")
            row("A step back from there, of 1,000",
                f"median {statistics.median(steps) * 1000:.1f} ms, worst {max(steps) * 1000:.1f} ms", "under 100 ms")
