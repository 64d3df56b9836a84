"""Assembled programs, linked with a small runtime of our own."""
from __future__ import annotations

from pathlib import Path

from dpu_assembler import Program, assemble, parse
from dpu_elf import V1A, Chip, executable

RUNTIME = "\n".join(file.read_text() for file in sorted(Path(__file__).with_name("runtime").glob("*.s")))
RUNTIME_NAMES = set(parse(RUNTIME)[1])

ENDLESS = ".wram count 8; .func main 8; again: lw r0, zero, count; add r0, r0, 1; sw zero, count, r0; jump again"
BAD_AND_ENDLESS = ENDLESS.replace("again:", "move r0, 0; lw r0, r0, 4; again:")


def write_program(path: Path, text: str, chip: Chip = V1A) -> Program:
    program = assemble(text, RUNTIME)
    path.write_bytes(executable(program, chip))
    return program
