"""The binary under test, and the unpacked inputs that the measurements share."""
from __future__ import annotations

import lzma
import shutil
from dataclasses import dataclass
from pathlib import Path

from measure import Command

HERE = Path(__file__).resolve().parent
KERNELS = ("compute", "mutex", "streaming")
TRACE = "trace-0000-00"


def row(measure: str, result: str, target: str) -> None:
    print(f"| {measure} | {result} | {target} |", flush=True)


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

    def check(self, folder: Path, *arguments: str, status: int = 0) -> Command:
        return Command([self.binary, "--oneshot", *arguments], folder, status)
