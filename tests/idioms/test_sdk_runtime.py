"""The ways of the SDK's runtime, each in a stand-in that has the name and the behaviour."""
import pytest

RACE = ["data-race in main"]
ATOMIC = """
    .lock __atomic_bit_llvm_atomic_functions
    .leaf __dpu_sync_fetch_and_add_4
        acquire zero, __atomic_bit_llvm_atomic_functions, nz, .
        lw r2, r0, 0; add r1, r1, r2; sw r0, 0, r1
        release zero, __atomic_bit_llvm_atomic_functions, nz, .+1
        move r0, r2; ret
"""


@pytest.mark.parametrize("second, expected", [("one", []), ("other", RACE)])
def test_an_atomic_orders_only_its_own_variable(findings, second, expected):
    assert findings(f"""
        .tasklets 2; .wram var_one 4; .wram var_other 4; .wram data 4; {ATOMIC}
        .func main 8
            jnz id, later; sw zero, data, 1; call __dpu_sync_fetch_and_add_4, var_one, 1; ret
            later: call dawdle, 100; call __dpu_sync_fetch_and_add_4, var_{second}, 1; lw r0, zero, data; ret
    """) == expected


@pytest.mark.parametrize("work, expected", [("nop", []), ("sw zero, total, 1", ["data-race in process"])])
def test_the_fifo_helper_shares_its_pointer_but_not_the_users_data(findings, work, expected):
    assert findings(f"""
        .tasklets 2; .wram fifo 4; .wram total 4; .lock __atomic_bit_mutex_m
        .leaf process; {work}; ret
        .func process_inputs_each_tasklet 8
            lw r0, zero, fifo; decide r0
            call mutex_lock, __atomic_bit_mutex_m; sw zero, fifo, 1; call mutex_unlock, __atomic_bit_mutex_m
            call process; ret
        .func main 8; call process_inputs_each_tasklet; ret
    """) == expected


@pytest.mark.parametrize("size, expected", [(44, []), (300, ["dma-size in main"])])
def test_an_unaligned_write_that_keeps_its_length_in_a_byte(findings, size, expected):
    assert findings(f"""
        .wram buffer 304; .mram stored 304
        .leaf mram_write_unaligned
            add r2, r2, 7; and r2, r2, 248; lsr r2, r2, 3; add r2, r2, -1; lsl_add r0, r0, r2, 24; sdma r0, r1, 0; ret
        .func main 8; call mram_write_unaligned, buffer, stored, {size}; ret
    """) == expected


@pytest.mark.parametrize("copy, expected", [("nop", []), ("call memcpy, 0, r14, 4", ["null-dereference in main"])])
@pytest.mark.parametrize("free, stale", [("nop", []), ("call safe_buddy_free, r14", ["use-after-free in main"])])
def test_a_realloc_that_fails(findings, copy, expected, free, stale):
    assert findings(f"""
        .wram kept 4
        .func buddy_realloc 16 d14; move r14, r0; {free}; {copy}; move r0, 0; ret
        .func main 16 d14
            call buddy_init, 256; call buddy_alloc, 64; move r14, r0; sw zero, kept, r0; sw r14, 0, 0
            call buddy_realloc, r14, 4096; sw r14, 0, 1; ret
    """) == expected + stale


def test_the_aligned_memcpy_is_a_memcpy(findings):
    assert findings("""
        .wram text 32
        .leaf __memcpy_wram_4align; ret
        .func main 8; call __memcpy_wram_4align, text+4, text, 16; ret
    """) == ["overlapping-copy in main"]
