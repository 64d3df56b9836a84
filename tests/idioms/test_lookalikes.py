"""Faults that other people's programs showed in the checker."""


def test_a_number_in_the_runtime_is_no_address_of_the_users(findings):
    """The log's position grows by 8, which is also where `second` starts."""
    assert findings("""
        .noinit first 8; .noinit second 16; .noinit __log 64; .wram buffer 8
        .leaf __flush
            move r0, 0; add r0, r0, 8; add r0, r0, __log; move r1, buffer; sdma r1, r0, 0; ret
        .func main 8; call __flush; ret
    """) == []


def test_one_early_reset_is_one_finding(findings):
    assert findings("""
        .func main 24 d14
            call mem_alloc, 8; move r14, r0; call mem_alloc, 8; move r15, r0
            call mem_reset
            sw r14, 0, 1; call later; ret
        .leaf later; sw r15, 0, 1; ret
    """) == ["use-after-free in main"]


def test_the_loader_may_turn_the_calls_of_a_profiling_build_into_nops(load, findings):
    text = ".leaf mcount; ret\n.func main 8; {}; call mcount; lw r0, zero, 0; ret"
    dpu = load(text.format("nop"))
    load(text.format("call mcount"))  # Replaces the executable on disk.
    dpu.launch()
    assert findings(dpu) == ["null-dereference in main"]


def test_an_index_from_subtracting_an_array_is_no_pointer_into_it(findings):
    """`next[p - pool]`, with `next` reached through a pointer that has no tag."""
    assert findings("""
        .wram pool 16; .wram next 16
        .func main 8
            move r0, pool; add r0, r0, 4; add r0, r0, -1*pool
            move r1, next; xor r1, r1, 1; xor r1, r1, 1
            add r1, r1, r0; lbu r2, r1, 0; ret
    """) == []


def test_the_loader_may_lead_the_returns_of_a_profiling_build_through_the_profiler(load, findings):
    text = """.wram thread_profiling 96; .leaf ret_mcount; sh id4, thread_profiling, r23; jump r23
              .leaf work; {}
              .func main 8; call work; call work; lw r0, zero, 0; ret"""
    dpu = load(text.format("jump ret_mcount"))
    load(text.format("jump r23"))
    dpu.launch()
    assert findings(dpu) == ["null-dereference in main"]
