"""Launches that cannot end, or could not under another schedule, and those that only look so."""
import pytest
from test_ordering import IN_TURN, MUTEX, barrier, semaphore

LOCKS = "; ".join(f".lock __atomic_bit_mutex_{name}" for name in "abc")
LOOP = ["infinite-loop in main"]


def nested(*names):
    return "; ".join([*(f"call mutex_lock, __atomic_bit_mutex_{name}" for name in names),
                      *(f"call mutex_unlock, __atomic_bit_mutex_{name}" for name in reversed(names))])


@pytest.mark.parametrize("orders, expected", [
    (["ab", "bc", "ca"], ["lock-order in main"]), (["ab", "bc", "ac"], []), (["cab", "cba", "c"], []),
    (["a", "ab", "ba"], ["lock-order in main"])])
def test_rings_of_mutexes(findings, orders, expected):
    first, second, third = (nested(*order) for order in orders)
    assert findings(f""".tasklets 3; {LOCKS}; .func main 8
        jz id, first; jeq id, 1, second; call dawdle, 600; {third}; ret
        second: call dawdle, 300; {second}; ret
        first: {first}; ret""") == expected


def test_one_tasklet_may_use_both_orders(findings):
    assert findings(f"{LOCKS}; .func main 8; {nested('a', 'b')}; {nested('b', 'a')}; ret") == []


@pytest.mark.parametrize("count, expected", [(1, ["barrier-misuse in main"]), (2, ["barrier-misuse in main"]), (4, [])])
def test_a_barrier_counts_all_who_meet(findings, count, expected):
    assert findings(f".tasklets 4; {barrier('b', count)}; .func main 8; call barrier_wait, b; ret") == expected


def test_teams_may_take_turns_at_a_barrier(findings):
    assert findings(f""".tasklets 4; {barrier('pair', 2)}; {barrier('all', 4)}; .func main 8
        jgeu id, 2, later; call barrier_wait, pair; call barrier_wait, all; ret
        later: call barrier_wait, all; call barrier_wait, pair; ret""") == []


@pytest.mark.parametrize("text", [
    ".wram byte 4; .func main 8; again: lbu r0, zero, byte; add r0, r0, 1; sb zero, byte, r0; jump again",
    f""".tasklets 4; .wram done 4; {MUTEX}; .func main 8; again: call mutex_lock, __atomic_bit_mutex_m
        lw r14, zero, done; call mutex_unlock, __atomic_bit_mutex_m; jz r14, again; ret""",
    f""".tasklets 4; .wram changed 4; {barrier('b', 4)}; .func main 8
        again: jnz id, wait; sw zero, changed, 0; sw zero, changed, 1; wait: call barrier_wait, b; jump again""",
    """.wram cache 8; .mram data 8; .func main 8
        again: call mram_read, data, cache, 8; lw r0, zero, cache; jz r0, again; ret""",
], ids=["wrapping-byte", "polling-under-a-mutex", "rounds", "polling-mram"])
def test_a_state_that_recurs(load, findings, text):
    dpu = load(text)
    assert dpu.launch(70_000) == "limit"
    assert findings(dpu) == LOOP


@pytest.mark.parametrize("text", [
    ".wram count 4; .func main 8; again: lw r0, zero, count; add r0, r0, 1; sw zero, count, r0; move r0, 0; jump again",
    """.wram cache 8; .mram count 8; .func main 8; again: call mram_read, count, cache, 8; lw r0, zero, cache
        add r0, r0, 1; sw zero, cache, r0; call mram_write, cache, count, 8; sw zero, cache, 0; jump again""",
    ".func main 8; again: time r0; lsr r0, r0, 30; jz r0, again; ret",
    """.tasklets 2; .volatile done 4; .func main 8; jz id, work; again: lw r0, zero, done; jz r0, again; ret
        work: call dawdle, 1000000; sw zero, done, 1; ret""",
], ids=["counter-in-wram", "counter-in-mram", "clock", "slow-partner"])
def test_hidden_progress_proves_nothing(load, check, text):
    dpu = load(text)
    assert dpu.launch(70_000) == "limit"
    assert "infinite-loop" not in check(dpu).stdout


def test_a_worker_that_can_be_resumed_has_done_its_work(findings):
    assert findings(""".tasklets 2; .wram sum 4; .func main 8; jz id, lead
        sw zero, sum, 5; park: stop false, 0; jump park
        lead: resume one, 0, nz, .; lw r0, zero, sum; ret""") == []


def test_a_parked_worker_does_not_hide_a_deadlock(findings):
    assert findings(f""".tasklets 3; {semaphore('s', 0)}; .func main 8; jz id, done; jeq id, 1, park
        call sem_take, s; park: stop false, 0; done: ret""") == ["deadlock in main"]


@pytest.mark.parametrize("between, expected", [("call barrier_wait, b", []), ("nop", ["data-race in main"])])
def test_a_reset_is_ordered_with_the_blocks_that_it_frees(findings, between, expected):
    assert findings(f""".tasklets 2; {barrier('b', 2)}; .func main 16 d14
        call mem_alloc, 8; move r14, r0; call barrier_wait, b; {IN_TURN} sw r14, 0, 1; {between}
        jz id, done; call mem_reset; done: ret""") == expected
