"""The vendor's SDK, where there is one."""
from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

LOADER_VARIABLES = ("LD_LIBRARY_PATH", "LD_PRELOAD")


@dataclass(frozen=True)
class Sdk:
    home: Path
    environment: dict[str, str]


def take_from_environment() -> Sdk | None:
    """The loader's variables go with it, so that they slow the start of no program but the SDK's."""
    if not os.environ.get("UPMEM_HOME"):
        return None
    loader = {name: os.environ.pop(name) for name in LOADER_VARIABLES if name in os.environ}
    return Sdk(Path(os.environ["UPMEM_HOME"]).resolve(), loader)
