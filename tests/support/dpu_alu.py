"""What the DPU's computing instructions give, and when their conditions hold."""
from __future__ import annotations

from collections.abc import Callable

MASK = 0xFFFFFFFF


def signed(value: int, bits: int = 32) -> int:
    value &= (1 << bits) - 1
    return value - (value >> bits - 1 << bits)


OPERATIONS: dict[str, Callable[..., int]] = {
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "andn": lambda a, b: ~a & b,
    "lsl": lambda a, b: a << (b & 31),
    "lsr": lambda a, b: a >> (b & 31),
    "asr": lambda a, b: signed(a) >> (b & 31),
    "lslx": lambda a, b: a >> 32 - (b & 31),
    "lsl_add": lambda b, a, n: b + (a << n),
    "lsr_add": lambda b, a, n: b + (a >> n),
    "mul_ul_ul": lambda a, b: (a & 0xFF) * (b & 0xFF),
    "clz": lambda a: 32 - a.bit_length(),
    "extub": lambda a: a & 0xFF,
    "extuh": lambda a: a & 0xFFFF,
    "extsb": lambda a: signed(a, 8),
}


def addends(mnemonic: str, a: int, b: int, carry: bool) -> tuple[int, int, int]:
    """The three numbers that an addition or a subtraction sums."""
    subtracts = mnemonic.startswith("sub")
    return a, b ^ MASK if subtracts else b, carry if mnemonic.endswith("c") else subtracts


def holds(condition: str, x: int, a: int = 0, b: int = 0) -> bool:
    """x is the result; a and b are the sources."""
    if condition.startswith("nc") and condition[2:]:
        low = (1 << int(condition[2:])) - 1
        return (a & low) + (b & low) <= low
    if condition[:2] in ("lt", "le", "gt", "ge"):
        left, right = (signed(a), signed(b)) if condition[2] == "s" else (a, b)
        return {"lt": left < right, "le": left <= right, "gt": left > right, "ge": left >= right}[condition[:2]]
    return {"": False, "false": False, "true": True, "z": x == 0, "nz": x != 0, "pl": x >> 31 == 0, "mi": x >> 31 == 1,
            "sz": a == 0, "snz": a != 0}[condition]
