"""Assembled programs, linked with a small runtime of our own."""
from __future__ import annotations

from pathlib import Path

from dpu_assembler import Program, assemble, parse
from dpu_elf import V1A, Chip, executable

RUNTIME = "\n".join(file.read_text() for file in sorted(Path(__file__).with_name("runtime").glob("*.s")))
RUNTIME_NAMES = set(parse(RUNTIME)[1])


def write_program(path: Path, text: str, chip: Chip = V1A) -> Program:
    program = assemble(text, RUNTIME)
    path.write_bytes(executable(program, chip))
    return program
