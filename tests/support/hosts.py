"""Builds host programs as if with the SDK: they need a libdpu that is then nowhere to be found."""
from __future__ import annotations

import re
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIBDPU = HERE.parents[1] / "simulator" / "libdpu"


def build_host(source: Path, sdk: str = "2025.1", *flags: str) -> Path:
    """The executable is the source without its ending."""
    host = source.with_suffix("")
    names = set(re.findall(r"\b(dpu(?:log)?_\w+)[(,]", (LIBDPU / "libdpu.h").read_text() + source.read_text()))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-shared", "-xc", "-", f"-Wl,-soname,libdpu.so.{sdk}", "-o", f"{folder}/libdpu.so"],
                       input="".join(f"void {name}(void) {{}}\n" for name in names), text=True, check=True)
        subprocess.run(["cc", "-g", f"-I{HERE}/include", f"-I{LIBDPU}", source, "-o", host, f"-L{folder}", "-ldpu",
                        "-pthread", *flags], check=True)
    return host


def assert_runs_a_host(binary: Path, recorder: Path, overrun: Path) -> None:
    done = subprocess.run([binary, "--oneshot", "--", recorder, "O2/program.elf", "main.c"], cwd=overrun, env={},
                          capture_output=True, text=True, timeout=120)
    assert done.returncode == 1 and "out-of-bounds" in done.stdout and "built-in simulator" in done.stdout, done.stderr
