"""Over-reading and misaligned DMA that the runtime and real programs do on purpose."""
import pytest

STRAY = ["dma-out-of-bounds in main"]
UNINIT = ["uninit-mram in main"]
SIZE = ["dma-size in main"]
RACE = ["data-race in main"]

# With no source to consult, the checker ties a constant to a variable only if it is its start, and not 0.
PAD = ".noinit first 8"

# What the compiler emits for the byte at the MRAM address in r0.
SLOT = "add r2, id8, __sw_cache_buffer; and r3, r0, 7; add r3, r2, r3"
LOAD = f"{SLOT}; ldma r2, r0, 0; lbu r1, r3, 0"
STORE = f"{SLOT}; ldma r2, r0, 0; sb r3, 0, 1; sdma r2, r0, 0"
OPTIMISED_STORE = f"{SLOT}; ldma r3, r0, 0; sb r3, 0, 1; sdma r3, r0, 0"


@pytest.mark.parametrize("store", [STORE, OPTIMISED_STORE], ids=["aligned-slot", "misaligned-slot"])
@pytest.mark.parametrize("index, expected", [(3, []), (4, UNINIT)])
def test_implicit_store_writes_undefined_neighbours_back(findings, store, index, expected):
    assert findings(f"""
        .noinit bytes 16
        .func main 8; move r0, bytes+3; {store}; move r0, bytes+{index}; {LOAD}; decide r1; ret
    """) == expected


@pytest.mark.parametrize("access", [f"{LOAD}; decide r1", STORE], ids=["load", "store"])
@pytest.mark.parametrize("index, expected", [(12, []), (13, STRAY), (16, STRAY)])
def test_implicit_access_at_the_end_of_an_odd_sized_array(findings, access, index, expected):
    assert findings(f"""
        {PAD}; .mram bytes 13; .mram neighbour 16; .wram index 4 {index}
        .func main 8; lw r0, zero, index; add r0, r0, bytes; {access}; ret
    """) == expected


@pytest.mark.parametrize("index, expected", [("id8", []), ("id", RACE)])
def test_implicit_stores_race_within_one_word(findings, index, expected):
    assert findings(f".tasklets 2; .mram bytes 16; .func main 8; add r0, {index}, bytes; {STORE}; ret") == expected


@pytest.mark.parametrize("arguments", ["data+4, buffer", "data, buffer+4"])
def test_explicit_dma_must_be_aligned(findings, arguments):
    assert findings(f"""
        .mram data 16; .wram buffer 16; .func main 8; call mram_read, {arguments}, 8; ret
    """) == ["dma-alignment in main"]


@pytest.mark.parametrize("buffer, expected", [(32, []), (16, ["out-of-bounds in main"])])
def test_unaligned_read_takes_the_enclosing_words(findings, buffer, expected):
    assert findings(f"""
        .mram data 21; .wram buffer {buffer}; .wram neighbour 16
        .func main 8; call mram_read_unaligned, data+5, buffer, 16; lbu r1, r0, 0; decide r1; ret
    """) == expected


DATA_3 = "move r4, data; add r4, r4, 3"
WRITERS = ["mram_write_unaligned, source+3, r4", "__memcpy_mw, r4, source+3", "__memset_mram, r4, 1"]


@pytest.mark.parametrize("call", WRITERS)
@pytest.mark.parametrize("index, expected", [(3, []), (20, []), (2, UNINIT), (21, UNINIT)])
def test_unaligned_write_defines_only_its_own_bytes(findings, call, index, expected):
    assert findings(f"""
        .noinit data 24; .wram source 24; .wram back 24
        .func main 8
            {DATA_3}; call {call}, 18
            call mram_read, data, back, 24; lbu r0, zero, back+{index}; decide r0; ret
    """) == expected


@pytest.mark.parametrize("call", WRITERS)
@pytest.mark.parametrize("size, expected", [(18, []), (25, STRAY)])
def test_unaligned_write_to_the_end_of_an_odd_sized_array(findings, call, size, expected):
    assert findings(f"""
        {PAD}; .mram data 21; .mram neighbour 16; .wram source 32
        .func main 8; {DATA_3}; call {call}, {size}; ret
    """) == expected


@pytest.mark.parametrize("call, expected", [
    ("add r0, id, source; add r1, id, data; move r2, 1; call mram_write_unaligned", []),
    ("add r0, id, data; add r1, id, source; move r2, 1; call __memcpy_mw", RACE),
])
def test_only_the_unaligned_write_locks_a_shared_word(findings, call, expected):
    assert findings(f".tasklets 3; .noinit data 8; .wram source 8; .func main 8; {call}; ret") == expected


@pytest.mark.parametrize("size, expected", [(10, []), (14, STRAY)])
def test_memcpy_from_mram(findings, size, expected):
    assert findings(f"""
        {PAD}; .mram data 13; .mram neighbour 16; .wram copy 16
        .func main 8; {DATA_3}; call __memcpy_wm, copy+1, r4, {size}; lbu r0, zero, copy+{size}; decide r0; ret
    """) == expected


@pytest.mark.parametrize("supplied, count, expected", [(72, 72, []), (71, 72, UNINIT), (72, 73, STRAY)])
def test_sequential_reader_loads_pages_around_its_data(load, findings, supplied, count, expected):
    dpu = load(f"""
        .tasklets 2; {PAD}; .noinit data 72; .mram after 8
        .func main 24 d14
            call seqread32_alloc
            move r1, data; add r2, r22, -16; call seqread32_init
            move r14, {count}
            next: lbu r1, r0, 0; decide r1
            move r1, 1; add r2, r22, -16; call seqread32_get
            add r14, r14, -1, nz, next
            ret
    """)
    dpu.write("data", bytes(supplied))
    assert dpu.launch() == "stopped"
    assert findings(dpu) == expected


@pytest.mark.parametrize("then, expected", [
    ("lw r0, zero, buffer+16; decide r0", []),
    ("lw r0, zero, buffer+20; decide r0", STRAY),
    ("lw r0, zero, buffer+32; decide r0", STRAY),
    ("call mram_write, buffer, data, 64", STRAY),
])
def test_last_block_is_read_whole(findings, then, expected):
    assert findings(f"""
        .mram data 20; .mram neighbour 64; .wram buffer 64
        .func main 8; call mram_read, data, buffer, 64; {then}; ret
    """) == expected


@pytest.mark.parametrize("first", [0, 1], ids=["read-first", "write-first"])
@pytest.mark.parametrize("offset, expected", [(12, []), (16, RACE)])
def test_over_read_of_a_row_that_another_tasklet_writes(load, findings, first, offset, expected):
    dpu = load(f"""
        .tasklets 2; .wram row 32; .wram result 16
        .func main 8
            jeq id, {first}, work; call dawdle, 100
            work: jnz id, writer
            call mram_read, __sys_used_mram_end, row, 32; lw r0, zero, row+{offset}; decide r0; ret
            writer: call mram_write, result, __sys_used_mram_end+16, 16; ret
    """)
    dpu.write("__sys_used_mram_end", bytes(32))
    assert dpu.launch() == "stopped"
    assert findings(dpu) == expected


@pytest.mark.parametrize("words, expected", [(1, []), (256, []), (0, SIZE), (257, SIZE)])
def test_dma_size_whose_division_was_folded_away(findings, words, expected):
    assert findings(f"""
        .mram data 4096; .wram buffer 4096; .wram words 4 {words}
        .func main 8
            lw r0, zero, words; move r1, buffer; move r2, data
            add r0, r0, -1; lsl_add r1, r1, r0, 24; ldma r1, r2, 0; ret
    """) == expected


@pytest.mark.parametrize("size", [0, 4, 2056])
def test_inlined_dma_with_a_bad_size(findings, size):
    assert findings(f"""
        .mram data 4096; .wram buffer 4096; .wram size 4 {size}
        .func main 8
            lw r0, zero, size; move r1, buffer; move r2, data
            move r3, -1; lsr_add r3, r3, r0, 3; lsl_add r1, r1, r3, 24; ldma r1, r2, 0; ret
    """) == SIZE


@pytest.mark.parametrize("size, expected", [(16, []), (12, SIZE)])
def test_size_given_to_mram_read_is_a_multiple_of_8(findings, size, expected):
    assert findings(f"""
        .mram data 16; .wram buffer 16; .func main 8; call mram_read, data, buffer, {size}; ret
    """) == expected


@pytest.mark.parametrize("place, expected", [("__sys_used_mram_end+4096", []), ("0x4000000", STRAY)])
def test_mram_heap_has_no_object(findings, place, expected):
    assert findings(f"""
        .mram data 8; .wram buffer 64; .func main 8; call mram_write, buffer, {place}, 64; ret
    """, ends="fault" if expected else "stopped") == expected


def test_the_source_of_a_use_has_an_offset_and_an_index(load, check, tmp_path):
    (tmp_path / ".dpucheck.yaml").write_text('rules: {uninit-mram: {message: "{source.offset} {source.index}"}}')
    dpu = load(""".noinit block 32; .wram buffer 16
                  .func main 8; call mram_read, block+8, buffer, 16; lw r0, zero, buffer+4; decide r0; ret""")
    dpu.launch()
    assert '"message": "12 3"' in check(dpu).stdout
