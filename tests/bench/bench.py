"""Prints the speed and memory figures of docs/performance.md, from one run. Usage: bench.py BINARY [SECTION...]"""
from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import editor
import idle_rules
from measure import side_by_side
from workbench import KERNELS, Workbench, row


def idle_rules_cost(bench: Workbench) -> None:
    for kernel in KERNELS:
        folder = bench.kernel(kernel)
        (folder / "idle.yaml").write_text(idle_rules.config())
        plain, loaded = side_by_side([bench.check(folder, "O2"), bench.check(folder, "O2", "--config", "idle.yaml")], 61)
        row(f"50 rules that cannot match, {kernel}", f"{loaded.cpu / plain.cpu - 1:+.1%} CPU", "under 5%")


SECTIONS = {"rules": idle_rules_cost, "editor": editor.latencies}


def main() -> None:
    print("| Measure | Result | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Workbench(Path(sys.argv[1]).resolve(), Path(scratch))
        for name in sys.argv[2:] or SECTIONS:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
