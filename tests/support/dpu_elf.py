"""Writes an assembled program as a DPU executable. Its only debug information says which globals are volatile."""
from __future__ import annotations

import struct
from typing import NamedTuple

from dpu_assembler import SECTION_OF, STACK_BYTES, Program

IRAM_BASE, MRAM_BASE, LOCK_BASE = 0x80000000, 0x08000000, 0xF0000000
BASE_OF = {".mram": MRAM_BASE, ".mram.noinit": MRAM_BASE, ".atomic": LOCK_BASE}
LOADED = (".text", ".data", ".data.__sys_host", ".mram")
PROGBITS, SYMTAB, STRTAB, NOBITS = 1, 2, 3, 8
LABEL, OBJECT, FUNCTION = 0, 1, 2
ABSOLUTE = 0xFFF1
HEADER, SEGMENT, SECTION, SYMBOL = map(struct.Struct, ("<16sHHIIIIIHHHHHH", "<8I", "<10I", "<IIIBBH"))


class Chip(NamedTuple):
    threads: int
    iram_slots: int
    wram_bytes: int


V1A, V1B = Chip(24, 4096, 65536), Chip(16, 3968, 63488)


class ElfSection(NamedTuple):
    name: str
    data: bytes
    kind: int = PROGBITS
    address: int = 0
    allocated: bool = False
    link: int = 0


class Strings:
    def __init__(self) -> None:
        self.data = b"\0"

    def add(self, text: str) -> int:
        self.data += text.encode() + b"\0"
        return len(self.data) - len(text) - 1


def uleb128(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + uleb128(value >> 7)


def symbol_table(program: Program, sections: list[ElfSection], names: Strings, chip: Chip) -> bytes:
    index = {section.name: number for number, section in enumerate(sections, 1)}
    entries = [bytes(SYMBOL.size)]

    def add(name: str, section: str, kind: int = LABEL, size: int = 0) -> None:
        value = program.symbols[name]
        address = IRAM_BASE + 8 * value if section == ".text" else BASE_OF.get(section, 0) + value
        entries.append(SYMBOL.pack(names.add(name), address, size, 0x10 | kind, 0, index[section]))

    for function in program.functions:
        add(function.name, ".text", FUNCTION, 8 * len(function.body))
    for variable in program.variables:
        add(variable.name, SECTION_OF[variable.directive], OBJECT, variable.size)
    add("__sys_end", ".text")
    add("__sw_cache_buffer", ".data.sw_cache")
    add("__sys_heap_pointer_reset", ".data.sw_cache")
    add("__sys_used_mram_end", ".mram")
    constants = {"NR_TASKLETS": program.tasklets}
    if chip != V1A:
        constants.update(DPU_NR_THREADS=chip.threads, DPU_IRAM_SIZE=8 * chip.iram_slots, DPU_WRAM_SIZE=chip.wram_bytes)
    for tasklet in range(program.tasklets):
        add(f"__sys_stack_thread_{tasklet}", ".data.stacks")
        constants[f"STACK_SIZE_TASKLET_{tasklet}"] = STACK_BYTES
    entries += [SYMBOL.pack(names.add(name), value, 0, 0x10, 0, ABSOLUTE) for name, value in constants.items()]
    return b"".join(entries)


def volatile_debug_info(program: Program) -> list[ElfSection]:
    """One DWARF 4 unit that declares each volatile global a `volatile int`."""
    variables = [variable for variable in program.variables if variable.directive == ".volatile"]
    if not variables:
        return []
    abbreviations = bytes.fromhex(
        "01 11 01 0308 0000"  # compile unit: name
        "02 24 00 0b0b 3e0b 0000"  # base type: size, encoding
        "03 35 00 4913 0000"  # volatile type: type
        "04 34 00 0308 4913 0218 0000"  # variable: name, type, location
        "00")
    unit = struct.pack("<HIB", 4, 0, 4) + b"\x01main.c\0"
    integer = 4 + len(unit)
    unit += b"\x02\x04\x05"
    volatile = 4 + len(unit)
    unit += struct.pack("<BI", 3, integer)
    for variable in variables:
        unit += b"\x04" + variable.name.encode() + struct.pack("<xIBBI", volatile, 5, 3, program.symbols[variable.name])
    unit += b"\0"
    return [ElfSection(".debug_abbrev", abbreviations), ElfSection(".debug_info", struct.pack("<I", len(unit)) + unit)]


def sections_of(program: Program, chip: Chip) -> list[ElfSection]:
    text = b"".join(instruction.word.to_bytes(8, "little") for instruction in program.code)
    sections = [ElfSection(".text", text, PROGBITS, IRAM_BASE, True)]
    for name, section in program.sections.items():
        kind = PROGBITS if name in LOADED else NOBITS
        sections.append(ElfSection(name, bytes(section.data), kind, BASE_OF.get(name, 0) + section.address, True))
    frames = (struct.pack("<I", IRAM_BASE + 8 * program.symbols[f.name]) + uleb128(f.frame) for f in program.functions)
    sections += [ElfSection(".stack_sizes", b"".join(frames)), *volatile_debug_info(program)]
    names = Strings()
    symbols = ElfSection(".symtab", symbol_table(program, sections, names, chip), SYMTAB, link=len(sections) + 2)
    return [*sections, symbols, ElfSection(".strtab", names.data, STRTAB)]


def executable(program: Program, chip: Chip = V1A) -> bytes:
    sections = sections_of(program, chip)
    names = Strings()
    name_offsets = [names.add(name) for name in [*(section.name for section in sections), ".shstrtab"]]
    sections.append(ElfSection(".shstrtab", names.data, STRTAB))
    start = HEADER.size + len(LOADED) * SEGMENT.size
    body, segments, headers = b"", b"", bytes(SECTION.size)
    for name, section in zip(name_offsets, sections):
        offset, size, is_table = start + len(body), len(section.data), section.kind == SYMTAB
        headers += SECTION.pack(name, section.kind, 2 * section.allocated, section.address, offset, size,
                                section.link, is_table, 4, SYMBOL.size * is_table)
        if section.name in LOADED:
            segments += SEGMENT.pack(1, offset, section.address, section.address, size, size, 6, 4)
        if section.kind != NOBITS:
            body += section.data + bytes(-size % 4)
    header = HEADER.pack(b"\x7fELF\x01\x01\x01", 2, 0xF5, 1, IRAM_BASE, HEADER.size, start + len(body), 0x02800000,
                         HEADER.size, SEGMENT.size, len(LOADED), SECTION.size, len(sections) + 1, len(sections))
    return header + segments + body + headers
