"""Time and memory at ten times the length of a trace."""
from __future__ import annotations

import json
import shutil
import statistics
from pathlib import Path

from measure import comparison, run, run_for_peak, time_comparison
from workbench import Workbench, row

HITS = 10_000_000
EVERY_ACCESS = """\
rules:
  every-access:
    event: access
    when: access.size > 0
    message: It matched.
"""


def tenfold(bench: Workbench, subject: str, project: Path, launches: int, status: int) -> None:
    folders = [bench.repeated(project, times) for times in (launches * 10, launches)]
    long, short = [bench.check(folder, "O2", status=status) for folder in folders]
    # The long run has short ones on both sides, so that a drift in the machine's load cancels out.
    before = [run_for_peak(short) for _ in range(3)]
    cost, peak = run_for_peak(long)
    costs, peaks = zip(*before, *(run_for_peak(short) for _ in range(3)))
    row(f"CPU time at ten times the length, {subject}",
        time_comparison(cost.cpu, statistics.mean(each.cpu for each in costs)), "about 10×, or less")
    row(f"Peak memory at ten times the length, {subject}", comparison(peak, statistics.mean(peaks), "MB"), "1×")
    for folder in folders:
        shutil.rmtree(folder)


def hits(bench: Workbench, project: Path, launches: int) -> int:
    folder = bench.repeated(project, launches)
    run(bench.check(folder, "O2", "--format", "json", "--output", "report.json", status=1))
    return sum(finding["count"] for finding in json.loads((folder / "report.json").read_text())["findings"])


def tenfold_findings(bench: Workbench, subject: str, project: Path) -> None:
    per_launch = hits(bench, project, 2) - hits(bench, project, 1)
    launches = -(-HITS // (10 * per_launch))
    tenfold(bench, f"{subject} hit {launches * 10 * per_launch / 1e6:.0f} million times", project, launches, 1)


def ratios(bench: Workbench) -> None:
    tenfold(bench, "no findings", bench.kernel("streaming"), 1, 0)
    tenfold_findings(bench, "`out-of-bounds`", bench.case("oob-dma-heap-buffer", "growth"))
    with_rule = bench.repeated(bench.kernel("compute"), 1)
    (with_rule / ".dpucheck.yaml").write_text(EVERY_ACCESS)
    tenfold_findings(bench, "a rule on every access", with_rule)
