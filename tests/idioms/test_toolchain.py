"""The test programs mean what they say: the assembler agrees with a decoder, and the runtime computes."""
from pathlib import Path

import pytest
import tracetool
from dpu_assembler import assemble
from dpu_isa import AssemblyError


def test_every_runtime_instruction_decodes_to_its_source():
    isa = tracetool.Isa(str(Path(tracetool.__file__).with_name("isa-encodings.tsv")))
    runtime = "\n".join(file.read_text() for file in sorted(Path(__file__).with_name("runtime").glob("*.s")))
    for instruction in assemble(f"{runtime}\n.leaf main; ret", "").code:
        decoded = isa.decode(instruction.word)
        assert decoded.mnemonic == instruction.mnemonic
        assert all((decoded.operands[name] - value) % 2**32 == 0 for name, _, _, value in instruction.operands)


@pytest.mark.parametrize("call, result", [
    ("call __mulsi3, 1234, 567", 1234 * 567),
    ("call __udiv32, 100, 7", 14),
    ("call __muldi3, 0, 0x10000000, 0, 0x300", 0x30),
    ("call __addsf3, 0x3fc00000, 0x40200000", 0x40800000),
])
def test_arithmetic_helper_computes(load, call, result):
    dpu = load(f".host out 4; .func main 8; {call}; sw zero, out, r0; ret")
    assert dpu.launch() == "stopped"
    assert int.from_bytes(dpu.peek("out", 4), "little") == result


@pytest.mark.parametrize("statement", ["add r0, r1", "lw r0, zero, missing", "sb r0, 0, 300"])
def test_bad_statement_is_refused(load, statement):
    with pytest.raises(AssemblyError):
        load(f".leaf main; {statement}")


def test_verify_notices_a_load_that_no_store_explains(load, check):
    dpu = load(".wram cell 4; .func main 8; sw zero, cell, 0x1234; lw r0, zero, cell; ret")
    assert dpu.launch() == "stopped"
    assert check(dpu).returncode == 0
    changed = dpu.trace().replace(*(tracetool.encode(tracetool.Execute(0, value), 4) for value in (0x1234, 0x4321)), 1)
    dpu.trace = lambda: changed
    assert check(dpu).returncode == 2
