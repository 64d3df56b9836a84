"""Chips, hosts and debuggers that the corpus lacks."""
import pytest
from dpu_elf import V1A, V1B
from dpu_isa import encode


@pytest.mark.parametrize("chip", [V1A, V1B], ids=["v1A", "v1B"])
def test_all_tasklets_of_a_chip(load, findings, chip):
    dpu = load(f".tasklets {chip.threads}; .func main 8; call mem_alloc, 64; sw r0, 60, 1; ret", chip)
    assert dpu.launch() == "stopped"
    assert findings(dpu) == []


@pytest.mark.parametrize("chip, expected", [(V1A, []), (V1B, ["heap-exhausted in main"])], ids=["v1A", "v1B"])
def test_v1b_has_less_wram(load, findings, chip, expected):
    dpu = load(".func main 8; call mem_alloc, 63488; ret", chip)
    assert dpu.launch() == ("fault" if expected else "stopped")
    assert findings(dpu) == expected


@pytest.mark.parametrize("fetched, expected", [(8, []), (16, ["uninit-host-read"])])
def test_host_fetches_bytes_that_nobody_wrote(load, findings, fetched, expected):
    dpu = load(".noinit result 16; .wram buffer 8; .func main 8; call mram_write, buffer, result, 8; ret")
    assert dpu.launch() == "stopped"
    dpu.read("result", fetched)
    assert [finding.removesuffix(" in main") for finding in findings(dpu)] == expected


def test_host_reads_the_log(load, findings):
    dpu = load(".wram format 4 0x6425; .func main 16; sw r22, -12, 65; call printf, format; ret")
    assert dpu.launch() == "stopped"
    dpu.read("__stdout_buffer_state", 8)
    assert dpu.read("__stdout_buffer", 1024).startswith(b"%d\0A\0\0\0")
    assert findings(dpu) == []


def test_code_loaded_by_ldmai_cannot_be_checked(load, check):
    dpu = load(".noinit overlay 8; .func main 8; move r0, 8*slot; move r1, overlay; ldmai r0, r1, 0; slot: nop; ret")
    dpu.write("overlay", dpu.program.code[-1].word.to_bytes(8, "little"))
    dpu.launch(500)
    done = check(dpu)
    assert done.returncode == 2
    assert "ldmai" in done.stdout + done.stderr


def test_run_that_is_cut_short_is_not_a_pass(load, check):
    dpu = load(".func main 8; call dawdle, 10000; ret")
    assert dpu.launch(500) == "limit"
    assert check(dpu).returncode == 2


def run_to_breakpoint(dpu, slot, go):
    dpu.patch(slot, encode("fault", ["0"], int))
    assert go() == "fault"


def inspect_and_step_over(dpu, slot):
    """Save the context with a helper program over the first slots, put all back, and remove the breakpoint."""
    registers = [dpu.register(0, number) for number in range(24)]
    helper = [encode("sd", ["zero", "0", "d14"], int), encode("or", ["r22", "zero", "0"], int),
              encode("fault", ["0"], int)]
    with dpu.event("extract_context"):
        for at, instruction in enumerate(helper):
            dpu.patch(at, instruction)
        dpu.launch()
        dpu.copy_to(True, 0, bytes(8))
        for at in range(len(helper)):
            dpu.patch(at, dpu.program.code[at])
    dpu.patch(slot, dpu.program.code[slot])
    with dpu.event("restore_context"):
        for number, value in enumerate(registers):
            dpu.set_register(0, number, value)
        dpu.set_pc(0, slot)


@pytest.mark.parametrize("then, expected", [
    ("lw r0, r22, -16; decide r0", []),
    ("lw r0, r22, -12; decide r0", ["uninit-read in main"]),
    ("lw r0, zero, block; sw r0, 8, 1", ["out-of-bounds in main"]),
])
def test_run_under_a_debugger(load, findings, then, expected):
    dpu = load(f"""
        .wram block 4
        .func main 16; sw r22, -16, 1; call mem_alloc, 8; sw zero, block, r0; __breakpoint: {then}; ret
    """)
    with dpu.event("debug_action"):
        run_to_breakpoint(dpu, 0, dpu.launch)
        inspect_and_step_over(dpu, 0)
    slot = dpu.program.symbols["__breakpoint"]
    run_to_breakpoint(dpu, slot, dpu.run)
    inspect_and_step_over(dpu, slot)
    assert dpu.run() == "stopped"
    assert findings(dpu) == expected


def test_fault_of_the_programs_own_is_reported(findings):
    assert findings(".func main 8; call __udiv32, 1, 0; ret", ends="fault") == ["dpu-fault in main"]
