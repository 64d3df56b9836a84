"""The binary under test, and the unpacked inputs that the measurements share."""
from __future__ import annotations

import lzma
import shutil
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measure import Command

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "support"))
import tracetool  # noqa: E402

KERNELS = ("compute", "mutex", "streaming")
TRACE = "trace-0000-00"


def row(measure: str, result: str, target: str) -> None:
    print(f"| {measure} | {result} | {target} |", flush=True)


def launch_again(trace: bytes) -> bytes:
    """The records after the last load, made fit to follow themselves."""
    size = tracetool.RECORD_SIZE
    kinds = tracetool.KINDS[tracetool.detect_version(trace)]
    launch = bytearray(trace[(trace[::size].rindex(kinds.index(tracetool.Event)) + 1) * size:])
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

    def kernel(self, name: str) -> Path:
        """A project with main.c, and the executable and plain trace in O2/."""
        folder = self.scratch / name
        if not folder.exists():
            shutil.copytree(HERE / "kernels" / name, folder)
            packed = folder / "O2" / f"{TRACE}.xz"
            packed.with_suffix("").write_bytes(lzma.decompress(packed.read_bytes()))
            packed.unlink()
        return folder

    def long_trace(self, kernel: str, times: int) -> Path:
        """A project like `kernel`'s, whose trace has the launch, with the host's copies, that many times."""
        folder = self.scratch / f"{kernel}-{times}"
        if not folder.exists():
            shutil.copytree(self.kernel(kernel), folder)
            trace = folder / "O2" / TRACE
            launch = launch_again(trace.read_bytes())
            with trace.open("ab") as file:
                file.writelines([launch] * (times - 1))
        return folder

    def check(self, folder: Path, *arguments: str, status: int = 0) -> Command:
        return Command([self.binary, "--oneshot", *arguments], folder, status)
