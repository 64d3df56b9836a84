"""Times whole processes."""
from __future__ import annotations

import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    folder: Path
    status: int = 0
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float


def run(command: Command, prefix: Sequence[str | Path] = ()) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([*prefix, *command.arguments], cwd=command.folder, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL, env={**os.environ, **command.environment})
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != command.status:
        raise SystemExit(f"exit {process.returncode} in {command.folder}: {' '.join(map(str, command.arguments))}")
    return Cost(usage.ru_utime + usage.ru_stime, wall)


def side_by_side(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """The median cost of each. They take turns, so that a change in the machine's load hits all alike."""
    costs = [[run(command) for command in commands] for _ in range(rounds)]
    return [Cost(statistics.median(cost.cpu for cost in own), statistics.median(cost.wall for cost in own))
            for own in zip(*costs)]


def comparison(ours: float, theirs: float, unit: str) -> str:
    """The ratio, then the two figures that it comes from."""
    return f"{ours / theirs:.2f}× ({ours:,.1f} against {theirs:,.1f} {unit})"


def time_comparison(ours: float, theirs: float) -> str:
    return comparison(ours * 1000, theirs * 1000, "ms")


def run_for_peak(command: Command) -> tuple[Cost, float]:
    """Also its peak in MB: through GNU time, since a child of this process would start out with Python's own peak."""
    report = command.folder / "peak.txt"
    cost = run(command, ["/usr/bin/time", "--quiet", "--format=%M", "--output", report])
    return cost, int(report.read_text()) / 1024


def peak_megabytes(command: Command) -> float:
    return run_for_peak(command)[1]
