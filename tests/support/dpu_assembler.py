"""Assembles and links small DPU programs for tests.

Statements end at a newline or `;`, and `#` starts a comment. `name:` is a label of the function it is in, `.` the
current slot. A number is a sum of products of literals and symbols. A library's parts are linked only if used.

  .tasklets N
  .wram NAME SIZE [WORD...]     loaded, zero unless given; likewise .host, .volatile and .mram
  .noinit NAME SIZE             MRAM that is not loaded
  .lock NAME [COUNT]            atomic bits
  .func NAME FRAME [PAIR...]    a function that calls; saves the pairs at the bottom of its frame
  .leaf NAME [FRAME]            a function that leaves r22 alone

Short forms: move, jump, jz, jnz, jeq, jltu and the like; `ret` is the epilogue; `call f, a, b` first moves a and b to
r0 and r1; `decide r` is a branch that depends on r and changes nothing.
"""
from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

from dpu_isa import AssemblyError, Instruction, encode

STACK_BYTES = 512
FIRST_LOCK_BIT = 8
COMPARISONS = {"eq", "neq", "ltu", "leu", "gtu", "geu", "lts", "les", "gts", "ges"}
SECTION_OF = {
    ".wram": ".data", ".volatile": ".data", ".host": ".data.__sys_host",
    ".noinit": ".mram.noinit", ".mram": ".mram", ".lock": ".atomic",
}

Statement = list[str]


@dataclass
class Variable:
    name: str
    directive: str
    size: int
    words: list[str]

    def mentions(self) -> list[str]:
        return self.words


@dataclass
class Function:
    name: str
    frame: int
    leaf: bool
    saved: list[str]
    body: list[Statement] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)

    def mentions(self) -> list[str]:
        return [operand for statement in self.body for operand in statement[1:]]

    def add(self, text: str) -> None:
        mnemonic, _, rest = text.partition(" ")
        operands = [operand.strip() for operand in rest.split(",")] if rest else []
        self.body += self._expand(mnemonic, operands)

    def prologue(self) -> list[Statement]:
        if self.leaf:
            return []
        saves = [["sd", "r22", offset, pair] for pair, offset in self._save_slots()]
        return [["sd", "r22", str(self.frame - 8), "d22"], ["add", "r22", "r22", str(self.frame)], *saves]

    def _save_slots(self) -> list[tuple[str, str]]:
        return [(pair, str(8 * index - self.frame)) for index, pair in enumerate(self.saved)]

    def _expand(self, mnemonic: str, operands: list[str]) -> list[Statement]:
        if mnemonic == "ret":
            restores = [["ld", pair, "r22", offset] for pair, offset in [*self._save_slots(), ("d22", "-8")]]
            return [*([] if self.leaf else restores), ["call", "zero", "r23", "0"]]
        if mnemonic == "move":
            source = [operands[1], "0"] if is_register(operands[1]) else ["zero", operands[1]]
            return [["or", operands[0], *source, *operands[2:]]]
        if mnemonic in ("jump", "call"):
            target = [operands[0], "0"] if is_register(operands[0]) else ["zero", operands[0]]
            moves = [self._expand("move", [f"r{index}", text])[0] for index, text in enumerate(operands[1:])]
            return [*moves, ["call", "r23" if mnemonic == "call" else "zero", *target]]
        if mnemonic in ("jz", "jnz"):
            return [["sub", "zero", operands[0], "0", mnemonic[1:], operands[1]]]
        if mnemonic[0] == "j" and mnemonic[1:] in COMPARISONS:
            return [["sub", "zero", *operands[:2], mnemonic[1:], operands[2]]]
        if mnemonic == "decide":
            return [["sub", "zero", operands[0], "0", "z", ".+2"], ["nop"]]
        return [[mnemonic, *operands]]


@dataclass
class Section:
    address: int
    data: bytearray


@dataclass
class Program:
    """Addresses are those of run time: offsets in each memory, and slots."""

    tasklets: int
    functions: list[Function]
    variables: list[Variable]
    symbols: dict[str, int] = field(default_factory=dict)
    sections: dict[str, Section] = field(default_factory=dict)
    code: list[Instruction] = field(default_factory=list)

    def evaluate(self, text: str, labels: dict[str, int] | None = None) -> int:
        def factor(name: str) -> int:
            if name[0].isdigit():
                return int(name, 0)
            for scope in (labels or {}, self.symbols):
                if name in scope:
                    return scope[name]
            raise AssemblyError(f"unknown name {name}")

        terms = re.findall(r"([+-]?)([^+-]+)", text.replace(" ", ""))
        return sum(int(f"{sign}1") * math.prod(map(factor, term.split("*"))) for sign, term in terms)


def is_register(text: str) -> bool:
    return re.fullmatch(r"r\d+|zero|one|lneg|mneg|id[248]?", text) is not None


def parse(text: str) -> tuple[int, dict[str, Function | Variable]]:
    """The number of tasklets, and what the text defines."""
    tasklets = 1
    parts: dict[str, Function | Variable] = {}
    function = None
    for statement in re.split(r"[;\n]", re.sub(r"#.*", "", text)):
        *labels, statement = (piece.strip() for piece in statement.split(":"))
        head, *rest = statement.split() or [""]
        if head == ".tasklets":
            tasklets = int(rest[0])
        elif head in SECTION_OF:
            parts[rest[0]] = Variable(rest[0], head, int(rest[1]) if rest[1:] else 1, rest[2:])
        elif head in (".func", ".leaf"):
            parts[rest[0]] = function = Function(rest[0], int(rest[1]) if rest[1:] else 0, head == ".leaf", rest[2:])
            function.body += function.prologue()
        elif function:
            function.labels.update(dict.fromkeys(labels, len(function.body)))
            if statement:
                function.add(statement)
        elif statement:
            raise AssemblyError(f"outside a function: {statement}")
    return tasklets, parts


def lay_out(program: Program) -> None:
    symbols = program.symbols

    def place(name: str, address: int, reserved: int = 0) -> int:
        size = reserved
        for variable in program.variables:
            if SECTION_OF[variable.directive] == name:
                size += 0 if name == ".atomic" else -size % 8
                symbols[variable.name] = address + size
                size += variable.size
        program.sections[name] = Section(address, bytearray(size + -size % 8))
        return address + len(program.sections[name].data)

    stacks = place(".data.__sys_host", place(".data", 0, reserved=16))
    cache = place(".data.stacks", stacks, program.tasklets * STACK_BYTES)
    heap = place(".data.sw_cache", cache, program.tasklets * 8)
    mram_heap = place(".mram", place(".mram.noinit", 0))
    place(".atomic", FIRST_LOCK_BIT)
    symbols.update(NR_TASKLETS=program.tasklets, STACK_BYTES=STACK_BYTES, __sw_cache_buffer=cache,
                   __sys_heap_pointer_reset=heap, __sys_used_mram_end=mram_heap)
    symbols.update({f"__sys_stack_thread_{t}": stacks + t * STACK_BYTES for t in range(program.tasklets)})
    slot = 0
    for function in program.functions:
        symbols[function.name] = slot
        slot += len(function.body)


def assemble(text: str, library: str) -> Program:
    """Link `text` with what it needs of `library`, whose first function is the entry point."""
    tasklets, own = parse(text)
    table = [word for t in range(tasklets) for word in ("STACK_BYTES", f"__sys_stack_thread_{t}")]
    parts = {**parse(library)[1], **own}
    parts["__sys_thread_stack_table_ptr"] = Variable("__sys_thread_stack_table_ptr", ".wram", 24 * 8, table)
    used: set[str] = set()
    pending = ["__bootstrap", *own]
    while pending:
        if (name := pending.pop()) in parts and name not in used:
            used.add(name)
            pending += re.findall(r"\w+", " ".join(parts[name].mentions()))
    linked = [part for name, part in parts.items() if name in used]
    program = Program(tasklets, [part for part in linked if isinstance(part, Function)],
                      [part for part in linked if isinstance(part, Variable)])
    lay_out(program)
    for variable in program.variables:
        section = program.sections[SECTION_OF[variable.directive]]
        for index, word in enumerate(variable.words):
            at = program.symbols[variable.name] - section.address + 4 * index
            section.data[at:at + 4] = (program.evaluate(word) & 0xFFFFFFFF).to_bytes(4, "little")
    for function in program.functions:
        labels = {name: len(program.code) + offset for name, offset in function.labels.items()}
        program.symbols.update({name: slot for name, slot in labels.items() if name.startswith("__")})
        for mnemonic, *operands in function.body:
            labels["."] = len(program.code)
            program.code.append(encode(mnemonic, operands, lambda operand: program.evaluate(operand, labels)))
    return program
