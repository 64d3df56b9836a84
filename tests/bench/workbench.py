"""The binary under test, and the unpacked inputs that the measurements share."""
from __future__ import annotations

import lzma
import shutil
import sys
import tarfile
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measure import Command
from sdk import Sdk

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "support"))
import tracetool  # noqa: E402
from dpu_programs import write_program  # noqa: E402, F401
from hosts import build_host  # noqa: E402, F401

KERNELS = ("compute", "mutex", "streaming")
SMALL_CASE = "seed-array"  # It has one finding.
TRACE = "trace-0000-00"
NO_SDK = "not measured: UPMEM_HOME is not set"


def row(measure: str, result: str, target: str) -> None:
    print(f"| {measure} | {result} | {target} |", flush=True)


def end_of_load(trace: bytes) -> int:
    """The offset at which the last load has ended."""
    kinds = tracetool.KINDS[tracetool.detect_version(trace)]
    return int((trace[::tracetool.RECORD_SIZE].rindex(kinds.index(tracetool.Event)) + 1) * tracetool.RECORD_SIZE)


def launch_again(trace: bytes) -> bytes:
    """The records after the last load, made fit to follow themselves."""
    size = tracetool.RECORD_SIZE
    kinds = tracetool.KINDS[tracetool.detect_version(trace)]
    launch = bytearray(trace[end_of_load(trace):])
    # An instruction's last two bytes hold its thread and which flags it flips. Flags outlive a launch, so each
    # thread's first instruction must take back what the launch before did to them.
    endings = list(zip(launch[::size], launch[size - 2::size], launch[size - 1::size]))
    first: dict[int, int] = {}
    for (kind, low, high), count in Counter(endings).items():
        if kinds[kind] is tracetool.Execute:
            thread = low & 0x1F
            if thread not in first:
                first[thread] = endings.index((kind, low, high)) * size
            if count % 2:
                launch[first[thread] + size - 2] ^= low & 0x80
                launch[first[thread] + size - 1] ^= high & 0x01
    return bytes(launch)


@dataclass(frozen=True)
class Workbench:
    binary: Path
    scratch: Path
    sdk: Sdk | None

    def kernel(self, name: str) -> Path:
        """A project with main.c, and the executable and plain trace in O2/."""
        folder = self.scratch / name
        if not folder.exists():
            shutil.copytree(HERE / "kernels" / name, folder)
            packed = folder / "O2" / f"{TRACE}.xz"
            packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
            packed.unlink()
        return folder

    def unpack(self, path: str, name: str) -> Path:
        """A file or folder of the corpus, without its unoptimised builds, in the scratch folder `name`."""
        with tarfile.open(HERE.parent / "data" / "corpus.tar.xz") as archive:
            archive.extractall(self.scratch / name, [member for member in archive if "/O0" not in member.name
                                                     and f"{member.name}/".startswith(f"{path}/")])
        return self.scratch / name / path

    def case(self, case: str, name: str) -> Path:
        """A small program of the corpus, laid out like a kernel."""
        return self.unpack(f"cases/{case}", name)

    def repeated(self, project: Path, times: int) -> Path:
        """A copy of a project, whose trace has the launch, with the host's copies, that many times."""
        folder = shutil.copytree(project, Path(tempfile.mkdtemp(dir=self.scratch)) / project.name)
        trace = folder / "O2" / TRACE
        launch = launch_again(trace.read_bytes())
        with trace.open("ab") as file:
            file.writelines([launch] * (times - 1))
        return folder

    def check(self, folder: Path, *arguments: str, status: int = 0) -> Command:
        return Command([self.binary, "--oneshot", *arguments], folder, status)
