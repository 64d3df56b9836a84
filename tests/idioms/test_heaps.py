"""The allocators touch free blocks; their users may not."""
import pytest

FREED = ["use-after-free in main"]


@pytest.mark.parametrize("then, expected", [
    ("nop", []),
    ("lw r0, r15, 0", FREED),
    ("call fsb_free, r14, r15", ["invalid-free in main"]),
])
def test_fixed_size_pool_links_its_free_blocks(findings, then, expected):
    assert findings(f"""
        .func main 16 d14
            call fsb_alloc, 16, 4; move r14, r0
            call fsb_get; move r15, r0; sw r15, 12, 1
            call fsb_free, r14, r15; {then}; ret
    """) == expected


@pytest.mark.parametrize("use, expected", [
    ("sw r0, 8, 2", []),
    ("lw r1, r0, 8; decide r1", ["uninit-read in main"]),
    ("sw r0, 16, 2", ["out-of-bounds in main"]),
])
def test_fixed_size_block_is_reused_by_another_tasklet(findings, use, expected):
    assert findings(f"""
        .tasklets 2; .wram pool 4
        .func main 16 d14
            jnz id, second
            call fsb_alloc, 16, 1; sw zero, pool, r0; move r14, r0; call handshake_notify
            call fsb_get, r14; sw r0, 8, 1; move r1, r0; call fsb_free, r14; ret
            second: call handshake_wait_for, 0; call dawdle, 100
            lw r14, zero, pool; call fsb_get, r14; {use}; move r1, r0; call fsb_free, r14; ret
    """) == expected


@pytest.mark.parametrize("free_first, then, expected", [
    (True, "lw r0, r15, 0; decide r0", []),
    (False, "lw r0, r15, 0; decide r0", []),
    (False, "sw r15, 44, 1", []),
    (True, "lw r0, r14, 0", FREED),
    (True, "lw r0, r15, 40; decide r0", ["uninit-read in main"]),
    (False, "sw r15, 48, 1", ["out-of-bounds in main"]),
])
def test_buddy_realloc_copies_from_the_block_it_freed(findings, free_first, then, expected):
    """The block moves if the one allocated before it is free by then."""
    release = "call buddy_free, r16"
    assert findings(f"""
        .func main 24 d14 d16
            call buddy_init, 256
            call buddy_alloc, 16; move r16, r0
            call buddy_alloc, 16; move r14, r0; sw r14, 0, 7
            {release if free_first else "nop"}
            call buddy_realloc, r14, 48; move r15, r0
            {then}
            call buddy_free, r15; {"nop" if free_first else release}; ret
    """) == expected


@pytest.mark.parametrize("save, expected", [("call mram_write, cell, saved, 8", []), ("nop", ["memory-leak in main"])])
def test_block_is_kept_alive_through_mram(findings, save, expected):
    assert findings(f"""
        .noinit saved 8; .wram cell 8
        .func main 8
            call buddy_init, 256; call buddy_alloc, 16
            sw zero, cell, r0; {save}; sw zero, cell, 0; ret
    """) == expected


def test_pointer_comes_back_from_mram_and_is_freed(findings):
    assert findings("""
        .noinit saved 8; .wram cell 8
        .func main 8
            call buddy_init, 256; call buddy_alloc, 16
            sw zero, cell, r0; call mram_write, cell, saved, 8; sw zero, cell, 0
            call mram_read, saved, cell, 8; lw r0, zero, cell; sw r0, 12, 1; call buddy_free; ret
    """) == []


@pytest.mark.parametrize("between, expected", [("nop", []), ("call mem_reset", FREED)])
def test_heap_block_outlives_a_launch(load, findings, between, expected):
    dpu = load(f"""
        .wram block 4
        .func main 8
            lw r0, zero, block; jnz r0, again
            call mem_alloc, 8; sw r0, 0, 1; sw zero, block, r0; ret
            again: {between}; lw r0, zero, block; lw r0, r0, 0; decide r0; ret
    """)
    assert [dpu.launch(), dpu.launch()] == ["stopped"] * 2
    assert findings(dpu) == expected


def test_probe_of_a_full_heap_is_exhaustion(findings):
    assert findings(".func main 8; call mem_alloc, 70000; ret", ends="fault") == ["heap-exhausted in main"]


@pytest.mark.parametrize("kept", ["lsr r0, r0, 3", "call __udiv32, r0, 12", "xor r0, r0, 0x5555"])
def test_a_pointer_that_is_kept_in_disguise_is_no_leak(findings, kept):
    assert findings(f".wram slot 4; .func main 8; call buddy_init, 256; call buddy_alloc, 8; {kept}; "
                    "sw zero, slot, r0; ret") == []


@pytest.mark.parametrize("keep, expected", [("sw zero, last, r0", ["memory-leak in main"]),
                                            ("lw r1, zero, last; sw r0, 0, r1; sw zero, last, r0", [])])
def test_a_heap_that_grows_with_each_launch(load, findings, keep, expected):
    dpu = load(f".wram last 4; .func main 8; call mem_alloc, 8; {keep}; ret")
    for _ in range(3):
        dpu.launch()
    assert findings(dpu) == expected
