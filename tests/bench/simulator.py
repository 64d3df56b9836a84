"""Checked runs on the built-in simulator."""
from __future__ import annotations

import json
import re
import time
from dataclasses import replace
from pathlib import Path
from shutil import copytree, ignore_patterns, rmtree
from statistics import mean

import live
from editor import editing
from measure import Command, comparison, peak_megabytes, run, run_for_peak, side_by_side, time_comparison
from workbench import KERNELS, NO_SDK, Workbench, build_host, row

STREAMING = "dpus {}; set length {}; set passes {}; fill heap 0 {} 8; launch"
KEEP = ("--keep-traces", ".dpucheck/traces")
# A shared core is by turns quick and slow, for seconds on end. A median would jump between the two, so these are means.
ROUNDS, CHECKS_IN_A_ROUND = 15, 3


def with_input(bench: Workbench, kernel: str, name: str, commands: str) -> tuple[Path, list[str]]:
    """The kernel's folder, and the arguments of the corpus's host."""
    folder = bench.kernel(kernel)
    (folder / name).write_text(f"// host: {commands}\n")
    return folder, ["O2/program.elf", name]


def six_launches(bench: Workbench, kernel: str) -> tuple[Path, list[str]]:
    commands = re.findall(r"// host: (.*)", (bench.kernel(kernel) / "main.c").read_text())[0]
    return with_input(bench, kernel, "six.txt", commands.replace("launch", "; ".join(["launch"] * 6)))


def against_vendor(bench: Workbench, host: Path, kernel: str) -> str:
    folder, arguments = six_launches(bench, kernel)
    ours = bench.check(folder, *KEEP, "--", str(host), *arguments)
    if not bench.sdk:
        return f"{mean(run(ours).cpu for _ in range(ROUNDS)) * 1000:,.1f} ms; ratio {NO_SDK}"
    theirs = Command([live.build_host(bench, bench.sdk), *arguments], folder, environment=bench.sdk.environment)
    untraced, checked = zip(*[(run(theirs).cpu, mean(run(ours).cpu for _ in range(CHECKS_IN_A_ROUND)))
                              for _ in range(ROUNDS)])
    return time_comparison(mean(untraced), mean(checked))


def cpu_of(process: int) -> float:
    """Of all its threads, also those that have ended."""
    return time.clock_gettime((~process << 3) | 2)  # As clock_getcpuclockid makes the id.


def to_the_editor(bench: Workbench, host: Path, kernel: str) -> str:
    """The kept run and the server's work on it, against a run that is not kept."""
    folder, arguments = six_launches(bench, kernel)
    project = bench.scratch / f"edited-{kernel}"
    copytree(folder, project, ignore=ignore_patterns("trace-*", ".dpucheck"))
    kept, plain = [], []
    with editing(bench, project) as (client, server):
        for _ in range(ROUNDS * CHECKS_IN_A_ROUND):
            before = cpu_of(server)
            own = run(bench.check(project, *KEEP, "--", str(host), *arguments)).cpu
            if (status := client.status())["state"] != "clean":
                raise RuntimeError(f"the run is not shown: {status}")
            kept.append(own + cpu_of(server) - before)
            plain.append(run(bench.check(project, "--", str(host), *arguments)).cpu)
    return time_comparison(mean(kept), mean(plain))


def on_disk(bench: Workbench, kernel: str) -> str:
    """Of the run that was kept last."""
    folder = bench.kernel(kernel) / KEEP[1]
    record = json.loads((folder / "run.json").read_text())
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) - record["data"][0]["bytes"]
    return f"{size / record['progress']['instructions']:.3f} bytes"


def in_memory(bench: Workbench, statements: str, name: str) -> float:
    """The peak in MB with a host that has a `set` of 40 DPUs, and 63 MB of `data` in which no page is like another."""
    source = bench.scratch / f"{name}.c"
    source.write_text(f"""#include <dpu.h>
        int main(void) {{ DpuSet set, dpu; enum {{ kBytes = 63 << 20 }}; int* data = malloc(kBytes); unsigned at;
        for (int i = 0; i < kBytes / 4; ++i) data[i] = i;
        DPU_ASSERT(dpu_alloc(40, NULL, &set)); DPU_ASSERT(dpu_load(set, "O2/program.elf", NULL)); {statements}
        DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS)); }}""")
    command = bench.check(bench.kernel("streaming"), "--fail-on", "never", "--", str(build_host(source, "2025.1")))
    return peak_megabytes(command)


def memory_of_mram(bench: Workbench) -> None:
    copy = "DPU_ASSERT(dpu_copy_to({}, DPU_MRAM_HEAP_POINTER_NAME, 0, {}, {}));"
    row("Peak memory with a broadcast of 63 MB to 40 DPUs",
        f"{in_memory(bench, copy.format('set', 'data', 'kBytes'), 'broadcast'):.0f} MB", "under 300 MB")
    few, many = (in_memory(bench, "DPU_FOREACH(set, dpu, at) " + copy.format("dpu", "data + at", f"{size} << 20"),
                           f"own-{size}") for size in (4, 24))
    row("Memory for each MB that one DPU alone is sent", f"{(many - few) / 800:.2f} MB", "at most 1.15 MB")


def many_executables(bench: Workbench) -> None:
    folder = bench.kernel("streaming")
    program = (folder / "O2" / "program.elf").read_bytes()
    (folder / "programs").mkdir()
    for number in range(3000):
        (folder / "programs" / str(number)).write_bytes(program + b"%d" % number)
    source = bench.scratch / "loader.c"
    source.write_text("""#include <dpu.h>
        int main(void) { DpuSet set; char name[32]; DPU_ASSERT(dpu_alloc(1, NULL, &set));
        for (int i = 0; i < 3000; ++i) { sprintf(name, "programs/%d", i);
            DPU_ASSERT(dpu_load(set, name, NULL)); DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS)); } }""")
    peak = peak_megabytes(bench.check(folder, "--", str(build_host(source, "2025.1"))))
    rmtree(folder / "programs")
    row("Peak memory with 3,000 different executables in turn", f"{peak:,.0f} MB", "")


def streaming(bench: Workbench, host: Path, dpus: int, length: int, passes: int, *options: str) -> Command:
    commands = STREAMING.format(dpus, length, passes, 2 * length)
    folder, arguments = with_input(bench, "streaming", f"{dpus}-{length}-{passes}.txt", commands)
    return bench.check(folder, *options, "--", str(host), *arguments)


def figures(bench: Workbench) -> None:
    host = build_host(bench.unpack("record.c", "builtin-host"), "2020.3", "-O2")
    for kernel in KERNELS:
        row(f"CPU time of the vendor's simulator with no tracing against a checked and kept run, {kernel}",
            against_vendor(bench, host, kernel), "at least 6×")
        row(f"On disk for each instruction, beside the host's data, {kernel}", on_disk(bench, kernel), "at most 0.1")
        row(f"CPU time of a run that is kept and shown against one that is not, {kernel}",
            to_the_editor(bench, host, kernel), "at most 1.15×")
    one, two = side_by_side([streaming(bench, host, 64, 16384, 12, "-j", jobs) for jobs in ("1", "2")], 5)
    row("Wall time of a run on 64 DPUs, `-j 1` against `-j 2`", time_comparison(one.wall, two.wall), "at least 1.8×")
    machine = streaming(bench, host, 2560, 1024, 1)
    cost, peak = run_for_peak(replace(machine, arguments=["prlimit", f"--as={4 << 30}", *machine.arguments]))
    row("Peak memory of a run on 2,560 DPUs, in 4 GB of address space", f"{peak:,.0f} MB, in {cost.wall:.1f} s",
        "under 1 GB")
    memory_of_mram(bench)
    many_executables(bench)
    long, short = (peak_megabytes(streaming(bench, host, 1, 65536, passes)) for passes in (100, 10))
    row("Peak memory of a run ten times as long", comparison(long, short, "MB"), "1×")
