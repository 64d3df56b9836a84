"""Addresses that only look out of bounds, each beside one that is."""
import json

import pytest

OUT = ["out-of-bounds in main"]


@pytest.mark.parametrize("frame, expected", [(64, []), (512, ["stack-overflow in leaf"])])
def test_leaf_works_above_the_stack_pointer(findings, frame, expected):
    assert findings(f"""
        .func main 8; call leaf; ret
        .leaf leaf {frame}; sw r22, {frame}-4, 1; lw r0, r22, {frame}-4; decide r0; ret
    """) == expected


@pytest.mark.parametrize("passes, expected", [("sw r22, -12, 9", []), ("nop", ["uninit-read in callee"])])
def test_callee_reads_an_argument_from_its_callers_frame(findings, passes, expected):
    assert findings(f"""
        .func main 16; {passes}; call callee; ret
        .func callee 8; lw r0, r22, -8-12; decide r0; ret
    """) == expected


@pytest.mark.parametrize("access", [
    "lbu r3, r3, array",
    "add r3, r3, array; lbu r3, r3, 0",
    "move r4, array; add r3, r3, r4; lbu r3, r3, 0",
    "move r4, array; add r3, r4, r3; lbu r3, r3, 0",
    "move r4, array; lsl_add r3, r4, r3, 0; sb r3, 0, 1",
])
@pytest.mark.parametrize("index, expected", [(15, []), (16, OUT)])
def test_pointer_may_be_any_operand(findings, access, index, expected):
    assert findings(f"""
        .wram index 4 {index}; .wram array 16; .wram neighbour 16
        .func main 8; lw r3, zero, index; {access}; decide r3; lw r0, zero, neighbour; ret
    """) == expected


@pytest.mark.parametrize("test, expected", [("jltu", []), ("jleu", OUT)])
def test_pointer_ends_one_past_its_array(findings, test, expected):
    assert findings(f"""
        .wram array 16; .wram neighbour 16
        .func main 8
            move r0, array; add r1, r0, 16
            next: sw r0, 0, 1; add r0, r0, 4; {test} r0, r1, next
            lw r2, r1, -4; ret
    """) == expected


def test_pointer_one_past_the_end_is_a_constant(findings):
    assert findings("""
        .wram array 16; .wram neighbour 16
        .func main 8
            move r0, array+16
            next: add r0, r0, -4; sw r0, 0, 1; jneq r0, array, next
            ret
    """) == []


@pytest.mark.parametrize("last, expected", [("0x00616161", []), ("0x61616161", OUT)])
def test_strlen_starts_one_before_its_string(findings, last, expected):
    assert findings(f"""
        .wram before 8; .wram text 16 0x61616161 0x61616161 0x61616161 {last}; .wram after 8
        .func main 8; call strlen, text; ret
    """) == expected


@pytest.mark.parametrize("offset, expected", [(0, []), (4, OUT)])
def test_or_serves_as_add(findings, offset, expected):
    assert findings(f"""
        .func main 8; call mem_alloc, 8; or r0, r0, 4; sw r0, {offset}, 1; ret
    """) == expected


@pytest.mark.parametrize("call", ["memcpy, large, small", "memcpy, small, large", "memset, small, 0"])
@pytest.mark.parametrize("size, expected", [(16, []), (17, OUT)])
def test_string_function_overrun_lands_on_its_caller(findings, call, size, expected):
    assert findings(f".wram small 16; .wram large 24; .func main 8; call {call}, {size}; ret") == expected


@pytest.mark.parametrize("wait, expected", [
    ("call barrier_wait, barrier", ["cross-thread-stack in main"]),
    ("nop", ["use-after-return in main"]),
])
def test_address_of_a_local_is_handed_to_another_tasklet(findings, wait, expected):
    assert findings(f"""
        .tasklets 2; .wram shared 4
        .lock __atomic_bit_barrier_barrier; .wram barrier 4 0x0202ff+0x1000000*__atomic_bit_barrier_barrier
        .func owner 16
            sw r22, -16, 1; add r0, r22, -16; sw zero, shared, r0
            call barrier_wait, barrier; {wait}; ret
        .func main 8
            jnz id, guest; call owner; ret
            guest: call barrier_wait, barrier; call dawdle, 50; lw r0, zero, shared; lw r0, r0, 0; {wait}; ret
    """) == expected


@pytest.mark.parametrize("address, severity", [
    ("call barrier_wait, barrier; lw r0, zero, shared", "warning"),
    ("call barrier_wait, barrier; add r0, r22, -16-STACK_BYTES", "error"),
])
def test_another_stack_is_a_warning_only_by_invitation(load, check, address, severity):
    dpu = load(f"""
        .tasklets 2; .wram shared 4
        .lock __atomic_bit_barrier_barrier; .wram barrier 4 0x0202ff+0x1000000*__atomic_bit_barrier_barrier
        .func main 16
            jnz id, guest
            sw r22, -16, 1; add r0, r22, -16; sw zero, shared, r0; call barrier_wait, barrier; jump done
            guest: {address}; lw r0, r0, 0
            done: call barrier_wait, barrier; ret
    """)
    assert dpu.launch() == "stopped"
    found = json.loads(check(dpu).stdout)["findings"]
    assert [(finding["rule"], finding["severity"]) for finding in found] == [("cross-thread-stack", severity)]


@pytest.mark.parametrize("pointer, expected", [("callee", []), (0, ["dpu-fault in main"])])
def test_call_through_a_pointer(load, findings, pointer, expected):
    dpu = load(f"""
        .wram pointer 4 {pointer}; .wram called 4
        .leaf callee; ret
        .func main 8
            lw r0, zero, called; jnz r0, done; sw zero, called, 1
            lw r0, zero, pointer; call r0
            done: ret
    """)
    assert dpu.launch() == "stopped"
    assert findings(dpu) == expected


def test_endless_restart_through_a_null_pointer_is_reported(load, check):
    dpu = load(".wram pointer 4; .func main 8; lw r0, zero, pointer; call r0; ret")
    assert dpu.launch(2000) == "limit"
    done = check(dpu)
    [finding] = json.loads(done.stdout)["findings"]
    assert (done.returncode, finding["rule"]) == (1, "dpu-fault")
    assert "null function pointer" in finding["message"]


def test_switch_table_jumps_within_a_function(findings):
    assert findings(".func main 8; move r0, second; jump r0; fault 4; second: ret") == []
