"""What checking adds to a run on the vendor's simulator."""
from __future__ import annotations

import shutil
import subprocess
import tempfile
from pathlib import Path

from measure import Command, side_by_side
from sdk import Sdk
from workbench import NO_SDK, Workbench, row

# Input for the streaming kernel, in the language of the corpus's record.c: about a million instructions in all.
RUNS = {
    "1 DPU": "set length 65536; set passes 2; fill heap 0 131072 8; launch",
    "64 DPUs": "dpus 64; set length 2048; set passes 1; fill heap 0 4096 8; launch",
}


def build_host(bench: Workbench, sdk: Sdk) -> Path:
    source = bench.unpack("record.c", "host")
    host = source.with_suffix("")
    subprocess.run(["cc", "-O2", source, "-o", host, f"-I{sdk.home}/include/dpu", f"-L{sdk.home}/lib",
                    f"-Wl,-rpath,{sdk.home}/lib", "-ldpu"], check=True)
    return host


def added_time(bench: Workbench, sdk: Sdk, host: Path, script: str) -> str:
    folder = bench.kernel("streaming")
    (folder / "input.txt").write_text(f"// host: {script}\n")
    loader = [f"{name}={value}" for name, value in sdk.environment.items()]
    arguments = ["env", *loader, str(host), "O2/program.elf", "input.txt"]
    traces = tempfile.mkdtemp(dir=bench.scratch)
    to_files = Command(arguments, folder, environment={"UPMEM_TRACE_DIR": traces})
    live = bench.check(folder, "--simulator", "vendor", "--", *arguments)
    checked, recorded = side_by_side([live, to_files], 3)
    shutil.rmtree(traces)
    return f"{checked.wall / recorded.wall - 1:+.1%} ({checked.wall:.2f} against {recorded.wall:.2f} s)"


def overhead(bench: Workbench) -> None:
    host = bench.sdk and build_host(bench, bench.sdk)
    for name, script in RUNS.items():
        row(f"Wall time of a run on the vendor's simulator, checked against traced to files, {name}",
            added_time(bench, bench.sdk, host, script) if bench.sdk and host else NO_SDK, "under +5%")
