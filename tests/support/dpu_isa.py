"""Encodes one DPU instruction, from the forms in isa-encodings.tsv."""
from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROWS = [line.split("\t") for line in Path(__file__).with_name("isa-encodings.tsv").read_text("utf-8").splitlines()]
REGISTERS = {row[2]: int(row[1]) for row in ROWS if row[0] == "reg"}
PAIRS = {f"d{number}": number for number in range(0, 24, 2)}
CONDITIONS = {(f"cc.{row[1]}", name): (int(row[2]), row[3]) for row in ROWS if row[0] == "cc" for name in row[3:5]}
REGISTER_CODES = {"gpr": range(24), "reg": range(32), "const": range(24, 32), "nzreg": set(range(32)) - {24}}

Evaluate = Callable[[str], int]


class AssemblyError(Exception):
    """The text is not a program."""


class Operand(NamedTuple):
    name: str
    role: str
    kind: str
    value: int


class Instruction(NamedTuple):
    word: int
    mnemonic: str
    family: str
    flags: str
    operands: list[Operand]
    condition: str


@functools.cache
def forms_of(mnemonic: str) -> list[list[str]]:
    return [row for row in ROWS if row[0] == "insn" and row[1] == mnemonic]


def operand_value(kind: str, text: str, evaluate: Evaluate) -> int | None:
    """The value of `text` as an operand of this kind, or None if it cannot be one."""
    if kind in REGISTER_CODES:
        return REGISTERS[text] if REGISTERS.get(text) in REGISTER_CODES[kind] else None
    if kind == "pair":
        return PAIRS.get(text)
    if kind == "zero":
        return 0 if text == "zero" else None
    if kind.startswith("cc."):
        return CONDITIONS[kind, text][0] if (kind, text) in CONDITIONS else None
    if not kind[1:].isdigit() or text in REGISTERS or text in PAIRS:
        return None
    value, width = evaluate(text), int(kind[1:])
    lowest = -(1 << width - 1) if kind[0] == "s" or width == 32 else 0
    limit = 1 << (width - 1 if kind[0] == "s" and width < 32 else width)
    return value if lowest <= value < limit else None


def scatter(value: int, bits: str) -> int:
    word = 0
    for piece in bits.split(",") if bits != "-" else ():
        low, _, high = piece.partition("-")
        count = int(high) - int(low) + 1 if high else 1
        if piece != "_":
            word |= (value & (1 << count) - 1) << int(low)
        value >>= count
    return word


def encode(mnemonic: str, texts: list[str], evaluate: Evaluate) -> Instruction:
    """Use the first form that takes these operands. Loads and stores are little-endian."""
    for row in forms_of(mnemonic):
        specs = [spec.split(":") for spec in row[7].split() if spec != "-" and not spec.startswith("endian:")]
        if len(specs) != len(texts):
            continue
        word, operands, condition = int(row[4], 16), [], ""
        for (name, role, kind, bits), text in zip(specs, texts):
            value = operand_value(kind, text, evaluate)
            if value is None:
                break
            word |= scatter(value, bits)
            operands.append(Operand(name, role, kind, value))
            condition = CONDITIONS[kind, text][1] if name == "cc" else condition
        else:
            return Instruction(word, mnemonic, row[5], row[6], operands, condition)
    raise AssemblyError(f"no form of {mnemonic} takes {', '.join(texts)}")
