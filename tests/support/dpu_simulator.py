"""Runs an assembled program, one instruction a tasklet in turn, and records a version 4 trace."""
from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import tracetool
from dpu_alu import MASK, OPERATIONS, addends, holds, signed
from dpu_assembler import SECTION_OF, Program
from dpu_isa import REGISTER_CODES, Instruction
from tracetool import Event, Execute, IramWrite, Prelude, SetPc, SetRegister, Transfer

MRAM_BYTES = 64 << 20


class Chip(NamedTuple):
    threads: int
    iram_slots: int
    wram_bytes: int


V1A, V1B = Chip(24, 4096, 65536), Chip(16, 3968, 63488)


class Fault(Exception):
    """The DPU halts."""


@dataclass
class Tasklet:
    number: int
    registers: list[int]
    pc: int = 0
    running: bool = False
    zero: bool = False
    carry: bool = False


class Step:
    """One instruction as a tasklet runs it: its inputs, then what the trace says of it."""

    def __init__(self, tasklet: Tasklet, instruction: Instruction) -> None:
        self.tasklet, self.instruction = tasklet, instruction
        self.mnemonic, _, self.extension = instruction.mnemonic.partition(".")
        self.fields = {operand.name: operand for operand in instruction.operands}
        self.sources: list[int] = []
        for _, role, kind, value in instruction.operands:
            if role == "r" and kind == "pair":
                self.sources.append(tasklet.registers[value] << 32 | tasklet.registers[value + 1])
            elif role in ("r", "imm", "offset", "length", "slots"):
                self.sources.append(tasklet.registers[value] if kind in REGISTER_CODES else value & MASK)
        self.result = 0
        self.jump = False
        self.next = tasklet.pc + 1

    def write(self, value: int) -> None:
        if "dc" in self.fields:
            number = self.fields["dc"].value
            self.result = (signed(value) if self.extension == "s" else value) % (1 << 64)
            self.tasklet.registers[number:number + 2] = divmod(self.result, 1 << 32)
        elif "rc" in self.fields:
            self.result = self.tasklet.registers[self.fields["rc"].value] = value & MASK

    def branch(self, x: int, *sources: int) -> None:
        if "pc" in self.fields and holds(self.instruction.condition, x, *sources):
            self.jump, self.next = True, self.fields["pc"].value


class Dpu:
    """The public methods are what a host does. A place is a variable's name, perhaps plus an offset."""

    def __init__(self, program: Program, path: Path, chip: Chip = V1A) -> None:
        self.program, self.chip = program, chip
        self.wram, self.mram = bytearray(chip.wram_bytes), bytearray(1 << 16)
        self.iram: dict[int, Instruction] = {}
        self.locks: set[int] = set()
        self.tasklets = [Tasklet(t, [0] * 25 + [1, MASK, 1 << 31, t, 2 * t, 4 * t, 8 * t]) for t in range(chip.threads)]
        prelude = (4, chip.threads, 24, chip.iram_slots, MRAM_BYTES, chip.wram_bytes, 0)
        self.records: list[tracetool.Record] = [Prelude(key, value) for key, value in enumerate(prelude)]
        self.records += [Event(True, tracetool.EVENT_RESET), Event(False, tracetool.EVENT_RESET)]
        self.records += tracetool.path_chunks(os.fsencode(path))
        with self.event("load_program"):
            for slot, instruction in enumerate(program.code):
                self.patch(slot, instruction)
            for name in (".data", ".data.__sys_host", ".mram"):
                if (section := program.sections[name]).data:
                    self.copy_to(name != ".mram", section.address, bytes(section.data))

    @contextlib.contextmanager
    def event(self, name: str) -> Iterator[None]:
        self.records.append(Event(True, tracetool.EVENTS.index(name)))
        yield
        self.records.append(Event(False, tracetool.EVENTS.index(name)))

    def patch(self, slot: int, instruction: Instruction) -> None:
        self.iram[slot] = instruction
        self.records.append(IramWrite(slot, instruction.word, self.chip.threads))

    def set_pc(self, tasklet: int, slot: int) -> None:
        self.tasklets[tasklet].pc, self.tasklets[tasklet].running = slot, True
        self.records.append(SetPc(tasklet, slot))

    def set_register(self, tasklet: int, register: int, value: int) -> None:
        self.tasklets[tasklet].registers[register] = value
        self.records.append(SetRegister(tasklet, register, value))

    def copy_to(self, wram: bool, address: int, data: bytes) -> None:
        self._memory(wram, address + len(data))[address:address + len(data)] = data
        self.records.append(Transfer(address, len(data), True, wram))

    def write(self, place: str, data: bytes) -> None:
        self.copy_to(*self._locate(place), data)

    def read(self, place: str, size: int) -> bytes:
        wram, address = self._locate(place)
        self.records.append(Transfer(address, size, False, wram))
        return self.peek(place, size)

    def peek(self, place: str, size: int) -> bytes:
        """Like `read`, but leaves no record."""
        wram, address = self._locate(place)
        return bytes(self._memory(wram, address + size)[address:address + size])

    def launch(self, limit: int = 50_000) -> str:
        self.set_pc(0, 0)
        return self.run(limit)

    def run(self, limit: int = 50_000) -> str:
        """Go on until all have "stopped", a "fault", or the "limit" of instructions."""
        while any(tasklet.running for tasklet in self.tasklets):
            for tasklet in self.tasklets:
                if tasklet.running:
                    if (limit := limit - 1) < 0:
                        return "limit"
                    if not self._execute(tasklet):
                        return "fault"
        return "stopped"

    def trace(self) -> bytes:
        return b"".join(tracetool.encode(record, 4) for record in self.records)

    def _locate(self, place: str) -> tuple[bool, int]:
        name = place.partition("+")[0]
        in_wram = any(v.name == name and SECTION_OF[v.directive].startswith(".data") for v in self.program.variables)
        return in_wram, self.program.evaluate(place)

    def _memory(self, wram: bool, end: int) -> bytearray:
        if end > (len(self.wram) if wram else MRAM_BYTES):
            raise Fault
        if not wram:
            self.mram += bytes(max(0, end - len(self.mram)))
        return self.wram if wram else self.mram

    def _execute(self, tasklet: Tasklet) -> bool:
        step, zero, carry = Step(tasklet, self.iram[tasklet.pc]), tasklet.zero, tasklet.carry
        try:
            getattr(self, f"_{step.instruction.family}", self._compute)(step)
        except Fault:
            self.records.append(Execute(tasklet.number))
            return False
        tasklet.pc = step.next
        self.records.append(
            Execute(tasklet.number, step.result, step.jump, False, carry != tasklet.carry, zero != tasklet.zero))
        return True

    def _compute(self, step: Step) -> None:
        tasklet, sources = step.tasklet, step.sources
        if step.instruction.family == "arith":
            carry, x = divmod(sum(addends(step.mnemonic, sources[0], sources[1], tasklet.carry)), 1 << 32)
            tasklet.carry = bool(carry)
        else:
            x = OPERATIONS[step.mnemonic](*sources) & MASK
        tested = OPERATIONS[step.mnemonic](0, *sources[1:]) & MASK if step.instruction.family == "shiftadd" else x
        tasklet.zero = tested == 0 if "Z" in step.instruction.flags else tasklet.zero
        sets = "cc" in step.fields and step.fields["cc"].role == "set"
        step.write(holds(step.instruction.condition, x, *sources[:2]) if sets else x)
        step.branch(x, *sources[:2])

    def _step(self, step: Step) -> None:
        a, pair, shift = step.sources
        (high, low), term = divmod(pair, 1 << 32), a << shift & MASK
        kept = step.tasklet.registers[step.fields["dc"].value + 1]
        if step.mnemonic == "mul_step":
            high, low = high >> 1, low + term if high & 1 else kept
            step.tasklet.zero = high == 0
        else:
            high, low = (2 * high + 1, low - term) if low >= term else (2 * high, kept)
        step.write((high & MASK) << 32 | low & MASK)
        step.branch(high, a)

    def _access(self, step: Step) -> slice:
        address, size = (step.sources[0] + step.sources[1]) & 0xFFFFFF, 1 << "bhwd".index(step.mnemonic[1])
        if address % size or address >= len(self.wram):
            raise Fault
        return slice(address, address + size)

    def _load(self, step: Step) -> None:
        step.write(int.from_bytes(self.wram[self._access(step)], "little", signed=step.mnemonic.endswith("s")))

    def _store(self, step: Step) -> None:
        span = self._access(step)
        value = signed(step.sources[2]) % (1 << 64) if "imm" in step.fields else step.sources[2]
        self.wram[span] = value.to_bytes(8, "little")[:span.stop - span.start]

    def _dma(self, step: Step) -> None:
        a, b, length = step.sources
        near, far, size = a & 0xFFFFF8, b & ~7, 8 * (1 + (length + (a >> 24) & 0xFF))
        mram = self._memory(False, far + size)
        if step.mnemonic == "ldmai":
            known = {instruction.word: instruction for instruction in self.program.code}
            for at in range(0, size, 8):
                self.iram[(near + at) // 8] = known[int.from_bytes(mram[far + at:far + at + 8], "little")]
        elif step.mnemonic == "ldma":
            self._memory(True, near + size)[near:near + size] = mram[far:far + size]
        else:
            mram[far:far + size] = self._memory(True, near + size)[near:near + size]

    @staticmethod
    def _bit(step: Step) -> int:
        value = sum(step.sources)
        return (value ^ value >> 8) & 0xFF

    def _lock(self, step: Step) -> None:
        bit = self._bit(step)
        step.tasklet.zero = bit not in self.locks
        step.branch(bit in self.locks)
        (self.locks.add if step.mnemonic == "acquire" else self.locks.discard)(bit)

    def _thread(self, step: Step) -> None:
        if step.mnemonic == "stop":
            step.tasklet.running = False
            step.branch(0)
            return
        target = self.tasklets[self._bit(step)]
        step.tasklet.zero = not target.running
        step.branch(target.running)
        if step.mnemonic == "boot" and not target.running:
            target.pc = 0
        target.running = True

    def _call(self, step: Step) -> None:
        step.write(step.next)
        step.next = sum(step.sources) % V1A.iram_slots

    def _time(self, step: Step) -> None:
        step.write(len(self.records))

    def _nop(self, step: Step) -> None:
        pass

    def _fault(self, step: Step) -> None:
        raise Fault
