"""The optimiser turns the runtime's inline functions into bare instructions, with no name to know them by."""
import pytest

RACE = ["data-race in main"]
COUNT = "lw r0, zero, counter; add r0, r0, 1; sw zero, counter, r0"


def virtual_mutex(name, byte, mask, body):
    """`body` under the bit in register `mask` of the lock byte at offset `byte`."""
    take, drop = f"acquire zero, hw_mutexes_{name}, nz, .", f"release zero, hw_mutexes_{name}, nz, .+1"
    at = f"vmutex_{name}+{byte}"
    return f"""
        retry: {take}; lbu r4, zero, {at}; or r5, r4, {mask}; sb zero, {at}, r5; {drop}; nop; nop; jeq r4, r5, retry
        {body}
        {take}; lbu r4, zero, {at}; andn r4, {mask}, r4; sb zero, {at}, r4; {drop}
    """


@pytest.mark.parametrize("delay", [1, 500], ids=["contended", "in-turn"])
@pytest.mark.parametrize("bit, expected", [("0", []), ("id", RACE)])
def test_inlined_virtual_mutex(findings, delay, bit, expected):
    assert findings(f"""
        .tasklets 2; .wram counter 4; .wram vmutex_v 2; .lock hw_mutexes_v
        .func main 8
            jz id, work; call dawdle, {delay}
            work: move r6, {bit}; lsl r6, one, r6; {virtual_mutex("v", 1, "r6", COUNT)}; ret
    """) == expected


@pytest.mark.parametrize("locked, expected", [(True, []), (False, RACE)])
def test_atomic_byte_write_to_mram(findings, locked, expected):
    write = """
        add r2, id8, __mram_unaligned_access_buffer; add r0, id, data; add r3, id, r2
        ldma r2, r0, 0; sb r3, 0, 1; sdma r2, r0, 0
    """
    body = virtual_mutex("__mram_unaligned_access_virtual_locks", 0, "r6", write) if locked else write
    assert findings(f".tasklets 3; .noinit data 8; .func main 8; move r6, 1; {body}; ret") == expected


@pytest.mark.parametrize("last, expected", [(39, []), (40, ["uninit-mram in main"])])
def test_inlined_sequential_reader(load, findings, last, expected):
    dpu = load(f"""
        .noinit first 8; .noinit data 48
        .func main 8
            call seqread32_alloc; move r4, r0
            move r1, data; and r3, r1, -32; ldma r4, r3, 7; and r1, r1, 31; add r0, r4, r1
            move r5, {last}
            next: lbu r1, r0, 0; decide r1
            add r0, r0, 1, nc5, same_page; add r3, r3, 32; ldma r4, r3, 7; add r0, r0, -32
            same_page: add r5, r5, -1, pl, next
            ret
    """)
    dpu.write("data", bytes(40))
    assert dpu.launch() == "stopped"
    assert findings(dpu) == expected


@pytest.mark.parametrize("half, expected", [("r3", []), ("r2", ["uninit-read in main"])])
def test_carry_of_a_64_bit_sum_spreads_only_upward(findings, half, expected):
    assert findings(f"""
        .func main 16; sw r22, -16, 5; ld d0, r22, -16; add r3, r1, 1; addc r2, r0, 0; decide {half}; ret
    """) == expected


@pytest.mark.parametrize("stop, expected", [("stop true, __sys_end", []), ("stop false, 0", ["deadlock in main"])])
def test_exit_is_a_stop_with_a_target(findings, stop, expected):
    assert findings(f".tasklets 2; .func main 8; {stop}; ret") == expected


@pytest.mark.parametrize("access, expected", [
    ("add r0, id8, __sw_cache_buffer; sd r0, 0, 0", []),
    ("sd r22, STACK_BYTES-8, 0", ["stack-overflow in main"]),
])
def test_cache_slot_has_no_object_and_follows_the_last_stack(findings, access, expected):
    assert findings(f".func main 8; {access}; ret") == expected
