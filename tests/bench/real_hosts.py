"""Whole programs of other people's, against another build of dpucheck."""
from __future__ import annotations

import os
import shlex
from pathlib import Path

from measure import Command, side_by_side, time_comparison
from workbench import Workbench, row


def against_other_build(bench: Workbench) -> None:
    """DPUCHECK_BENCH_HOSTS has a line for each: its folder, and then its command."""
    other, hosts = os.environ.get("DPUCHECK_BENCH_OTHER"), os.environ.get("DPUCHECK_BENCH_HOSTS")
    if not other or not hosts:
        row("Real hosts", "not measured: DPUCHECK_BENCH_OTHER or DPUCHECK_BENCH_HOSTS is not set", "")
        return
    for folder, *command in filter(None, map(shlex.split, hosts.splitlines())):
        theirs, ours = side_by_side([Command([binary, "--oneshot", "--fail-on", "never", "--", *command], Path(folder))
                                     for binary in (Path(other).resolve(), bench.binary)], 7)
        row(f"CPU time of the other build against this one, {Path(folder).name}",
            time_comparison(theirs.cpu, ours.cpu), "")
