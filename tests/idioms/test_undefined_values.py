"""Undefined bits may be copied, masked and computed with. Only relying on them is a finding."""
import pytest

UNINIT = ["uninit-read in main"]


@pytest.mark.parametrize("register, expected", [("r14", []), ("r15", UNINIT)])
def test_prologue_saves_a_half_written_pair(findings, register, expected):
    assert findings(f"""
        .func main 16
            move r14, 1; lw r15, r22, -16; call helper; decide {register}; ret
        .func helper 32 d14 d16
            move r14, 2; move r15, 3; ret
    """) == expected


@pytest.mark.parametrize("then, expected", [("nop", []), ("decide r1", UNINIT)])
def test_dead_value_is_spilled_and_reloaded(findings, then, expected):
    assert findings(f".func main 16; lw r0, r22, -16; sw r22, -12, r0; lw r1, r22, -12; {then}; ret") == expected


@pytest.mark.parametrize("offset, expected", [(0, []), (1, UNINIT)])
def test_struct_padding_travels_through_copies_and_dma(findings, offset, expected):
    assert findings(f"""
        .noinit stored 8; .wram back 8
        .func main 24
            sb r22, -24, 1; sw r22, -20, 2
            ld d0, r22, -24; sd r22, -16, d0
            add r0, r22, -16; call mram_write, r0, stored, 8
            call mram_read, stored, back, 8
            lbu r0, zero, back+{offset}; decide r0; ret
    """) == expected


@pytest.mark.parametrize("mask, expected", [(7, []), (8, UNINIT)])
def test_bit_field_is_stored_into_an_undefined_byte(findings, mask, expected):
    assert findings(f"""
        .func main 16
            lbu r0, r22, -16; and r0, r0, -8; or r0, r0, 5; sb r22, -16, r0
            lbu r1, r22, -16; and r1, r1, {mask}; decide r1; ret
    """) == expected


@pytest.mark.parametrize("ignores, reads", [
    ("move r1, r0, true, .+1; move r1, 0", "move r1, r0, z, .+2; nop; move r1, 0"),
    ("and r1, r0, 0", "and r1, r0, 256"),
    ("or r1, r0, -1", "or r1, r0, 255; lsr r1, r1, 8"),
    ("extub r1, r0", "extuh r1, r0"),
    ("extsb r1, r0", "asr r1, r0, 8"),
    ("sb r22, -12, r0; lbu r1, r22, -12", "sh r22, -12, r0; lhu r1, r22, -12"),
    ("mul_ul_ul r1, r0, r0", "lsr r0, r0, 8; mul_ul_ul r1, r0, r0"),
    ("lsl r1, r0, 24", "lsl r1, r0, 23"),
])
def test_instruction_ignores_the_undefined_bits_of_its_source(findings, ignores, reads):
    program = ".func main 16; sb r22, -16, 0; lw r0, r22, -16; {}; decide r1; ret"
    assert findings(program.format(ignores)) == []
    assert findings(program.format(reads)) == UNINIT


@pytest.mark.parametrize("then, expected", [("sb r0, 23, 1", []), ("nop", UNINIT)])
def test_mem_alloc_probes_the_last_byte_of_its_block(findings, then, expected):
    assert findings(f".func main 8; call mem_alloc, 24; {then}; lbu r1, r0, 23; decide r1; ret") == expected


@pytest.mark.parametrize("supplied, expected", [(16, []), (8, ["uninit-mram in main"])])
def test_host_writes_define_memory(load, findings, supplied, expected):
    dpu = load("""
        .host size 4; .wram buffer 16
        .func main 8
            lw r2, zero, size; call mram_read, __sys_used_mram_end, buffer, r2
            lw r0, zero, buffer+12; decide r0; ret
    """)
    dpu.write("size", (16).to_bytes(4, "little"))
    dpu.write("__sys_used_mram_end", bytes(supplied))
    assert dpu.launch() == "stopped"
    assert findings(dpu) == expected


@pytest.mark.parametrize("prepare, expected", [("sw r22, -16, 7", []), ("nop", UNINIT), ("sh r22, -16, 7", UNINIT)])
def test_printf_of_a_number(findings, prepare, expected):
    assert findings(f"""
        .wram format 4 0x0a6425
        .func main 16
            {prepare}; lw r0, r22, -16; sw r22, -12, r0; call printf, format; ret
    """) == expected


HELPERS = pytest.mark.parametrize("call", [
    "call __mulsi3, r0, 3", "call __udiv32, r0, 3", "call __addsf3, r0, 0x3f800000", "call __ltsf2, r0, 0x3f800000",
    "call __muldi3, r0, 5, 0, 3", "move r3, r0; call __muldi3, 0, 5, 0; move r0, r1",
])


@HELPERS
def test_arithmetic_helper_result_is_discarded(findings, call):
    assert findings(f".func main 16; lw r0, r22, -16; {call}; sw r22, -12, r0; ret") == []


@HELPERS
def test_arithmetic_helper_result_is_used(findings, call):
    assert findings(f".func main 16; sw r22, -16, 9; lw r0, r22, -16; {call}; decide r0; ret") == []
    assert findings(f".func main 16; lw r0, r22, -16; {call}; decide r0; ret") == UNINIT


@HELPERS
def test_arithmetic_helper_result_leaves_for_the_host(findings, call):
    assert findings(f".host out 4; .func main 16; lw r0, r22, -16; {call}; sw zero, out, r0; ret") == UNINIT


def test_arithmetic_helper_ignores_undefined_registers_that_are_not_its_arguments(findings):
    assert findings("""
        .func main 16
            ld d2, r22, -16; call __addsf3, 0x3f800000, 0x3f800000; decide r0
            ld d2, r22, -16; call __mulsi3, 6, 7; decide r0; ret
    """) == []


def test_performance_counter_is_defined(findings):
    assert findings(".func main 16; lw r0, r22, -16; time r0; decide r0; ret") == []


@pytest.mark.parametrize("mix, expected", [
    ("xor r1, r0, 5; and r1, r1, 15; sw r22, -12, r1; lw r2, r22, -12", []),
    ("lsr r2, r0, 8", ["uninit-read in main"])])
def test_undefined_bits_cancel_only_against_themselves(findings, mix, expected):
    assert findings(f".func main 24; lw r0, r22, -16; {mix}; xor r0, r0, r2; "
                    "and r0, r0, 15; decide r0; ret") == expected
