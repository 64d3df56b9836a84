"""Time and memory at ten times the size of a source's table, and of a program's call tree."""
from __future__ import annotations

from measure import Command, run_for_peak
from workbench import SMALL_CASE, Workbench, row, write_program

TARGET = "under 10 s and 2 GB"


def both_sizes(subject: str, small: Command, large: Command) -> None:
    costs = [run_for_peak(command) for command in (small, large)]
    row(subject, "; ".join(f"{cost.cpu * 1000:,.0f} ms, {peak:,.0f} MB" for cost, peak in costs), TARGET)


def with_table(bench: Workbench, numbers: int) -> Command:
    folder = bench.case(SMALL_CASE, f"table-{numbers}")
    with (folder / "main.c").open("a") as source:
        source.write(f"const int w[] ALIGN(8) = {{{'12345, ' * numbers}}};\n")
    return bench.check(folder, "O2", status=1)


def with_call_tree(bench: Workbench, depth: int) -> Command:
    """Each function calls the next from two places, and the last reads through a null pointer."""
    calls = "".join(f".func f{level} 8; call f{level + 1}; call f{level + 1}; ret\n" for level in range(depth))
    write_program(bench.scratch / f"tree-{depth}",
                  f".func main 8; call f0; ret\n{calls}.func f{depth} 8; move r0, 0; lw r0, r0, 4; ret")
    return bench.check(bench.scratch, "--launch", f"tree-{depth}", status=1)


def costs(bench: Workbench) -> None:
    both_sizes("A source with a table of 1.5 MB; of 15 MB", with_table(bench, 215_000), with_table(bench, 2_150_000))
    both_sizes("A finding on 131,072 call paths; on 2 million", with_call_tree(bench, 17), with_call_tree(bench, 21))
