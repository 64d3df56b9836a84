"""The vendor's checker, as a baseline."""
from __future__ import annotations

import io
from pathlib import Path

from measure import Command
from sdk import Sdk
from workbench import TRACE, end_of_load, tracetool


def command(sdk: Sdk, project: Path) -> Command:
    """Its fastest mode, on a copy of the trace that names the executable where it is now."""
    relinked = project / "relinked"
    if not relinked.exists():
        trace = (project / "O2" / TRACE).read_bytes()
        end = end_of_load(trace)
        load = tracetool.relink(io.BytesIO(trace[:end]), bytes(project / "O2" / "program.elf"), None)
        relinked.write_bytes(b"".join(load) + trace[end:])
    return Command([sdk.home / "bin" / "dpugrind", "-t", "23", "-i", relinked], project, environment=sdk.environment)
