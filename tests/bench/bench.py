"""Prints the speed and memory figures of docs/performance.md, from one run. Usage: bench.py BINARY [SECTION...]"""
from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import cores
import debugger
import editor
import growth
import idle_rules
import large_inputs
import live
import memory
import real_hosts
import simulator
import speed
from sdk import take_from_environment
from workbench import Workbench

SECTIONS = {"speed": speed.ratios, "memory": memory.peaks, "growth": growth.ratios, "cores": cores.ratios,
            "simulator": simulator.figures, "live": live.overhead, "large": large_inputs.costs,
            "rules": idle_rules.cost, "editor": editor.latencies, "debugger": debugger.figures,
            "hosts": real_hosts.against_other_build}


def main() -> None:
    names = sys.argv[2:] or list(SECTIONS)
    if unknown := [name for name in names if name not in SECTIONS]:
        raise SystemExit(f"no section named {unknown[0]}; choose from {', '.join(SECTIONS)}")
    print("| Measure | Result | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Workbench(Path(sys.argv[1]).resolve(), Path(scratch), take_from_environment())
        for name in names:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
