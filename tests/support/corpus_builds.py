"""What the packed corpus holds, for choosing tests before it is unpacked."""
from __future__ import annotations

import functools
import tarfile
from pathlib import Path

ARCHIVES = sorted((Path(__file__).resolve().parents[1] / "data").glob("corpus*.tar.xz"))


@functools.cache
def programs() -> list[Path]:
    names: list[str] = []
    for path in ARCHIVES:
        with tarfile.open(path) as archive:
            names += archive.getnames()
    return sorted(Path(name) for name in names if name.endswith("/program.elf"))


def builds_in(*parts: str) -> list[tuple[str, str]]:
    """Such as ("cases/seed-array", "O2")."""
    return [(str(path.parents[1]), path.parent.name) for path in programs() if path.parts[0] in parts]
