"""Works an assembled program on the product's simulator, through tests/driver, and gives its trace."""
from __future__ import annotations

import contextlib
import subprocess
from collections.abc import Iterator
from pathlib import Path

import tracetool
from dpu_assembler import SECTION_OF, Program
from dpu_elf import V1A, Chip
from dpu_isa import Instruction

DRIVER = Path(__file__).resolve().parents[2] / "build" / "dpucheck-test-dpu"


class Dpu:
    """The public methods are what a host or a debugger does. A place is a variable's name, perhaps plus an offset."""

    def __init__(self, program: Program, path: Path, chip: Chip = V1A) -> None:
        self.program = program
        self._driver = subprocess.Popen([DRIVER, *map(str, chip)], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        text=True)
        self._ask("load", text=str(path))

    def __del__(self) -> None:
        self._driver.communicate()

    @contextlib.contextmanager
    def event(self, name: str) -> Iterator[None]:
        self._ask("mark", tracetool.EVENTS.index(name), True)
        yield
        self._ask("mark", tracetool.EVENTS.index(name), False)

    def patch(self, slot: int, instruction: Instruction) -> None:
        self._ask("patch", slot, instruction.word)

    def set_pc(self, tasklet: int, slot: int) -> None:
        self._ask("start", tasklet, slot)

    def register(self, tasklet: int, register: int) -> int:
        return int(self._ask("get", tasklet, register))

    def set_register(self, tasklet: int, register: int, value: int) -> None:
        self._ask("set", tasklet, register, value)

    def copy_to(self, wram: bool, address: int, data: bytes) -> None:
        self._ask("write", wram, address, text=data.hex())

    def write(self, place: str, data: bytes) -> None:
        self.copy_to(*self._locate(place), data)

    def read(self, place: str, size: int) -> bytes:
        return bytes.fromhex(self._ask("read", *self._locate(place), size))

    def peek(self, place: str, size: int) -> bytes:
        """Like `read`, but leaves no record."""
        return bytes.fromhex(self._ask("peek", *self._locate(place), size))

    def launch(self, limit: int = 50_000) -> str:
        self.set_pc(0, 0)
        return self.run(limit)

    def run(self, limit: int = 50_000) -> str:
        """Go on until all have "stopped", a "fault", or the "limit" of turns."""
        return self._ask("run", limit)

    def trace(self) -> bytes:
        return bytes.fromhex(self._ask("trace"))

    def _locate(self, place: str) -> tuple[bool, int]:
        name = place.partition("+")[0]
        in_wram = any(v.name == name and SECTION_OF[v.directive].startswith(".data") for v in self.program.variables)
        return in_wram, self.program.evaluate(place)

    def _ask(self, command: str, first: int = 0, second: int = 0, third: int = 0, text: str = "") -> str:
        print(command, int(first), int(second), third, text, file=self._driver.stdin, flush=True)
        answer = self._driver.stdout.readline()
        assert answer, f"the driver failed at `{command}`"
        return answer.strip()
