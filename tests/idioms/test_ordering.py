"""What orders tasklets, and what only seems to."""
import json

import pytest

RACE = ["data-race in main"]
COUNT = "lw r0, zero, counter; add r0, r0, 1; sw zero, counter, r0"
# One tasklet finishes before the other starts, so that only reasoning about order can find a race.
IN_TURN = "jz id, work; call dawdle, 1000; work:"
MUTEX = ".lock __atomic_bit_mutex_m"
VMUTEXES = ".wram vmutex_v 2; .lock hw_mutexes_v 1; .wram v 12 vmutex_v hw_mutexes_v 0"


def barrier(name, count):
    bit = f"__atomic_bit_barrier_{name}"
    return f".lock {bit}; .wram {name} 4 0xff+0x10100*{count}+0x1000000*{bit}"


def semaphore(name, count):
    bit = f"__atomic_bit_semaphore_{name}"
    return f".lock {bit}; .wram {name} 4 0xff+0x100*{count}+0x1000000*{bit}"


@pytest.mark.parametrize("body, expected", [
    ("call buddy_init, 256", []),
    ("call mutex_unlock, __atomic_bit_mutex_m", ["lock-misuse in main"]),
])
def test_only_the_runtime_may_release_a_free_lock(findings, body, expected):
    assert findings(f"{MUTEX}; .func main 8; {body}; ret") == expected


@pytest.mark.parametrize("inside, after, expected", [(COUNT, "nop", []), ("nop", COUNT, RACE)])
def test_spinning_on_a_mutex(findings, inside, after, expected):
    assert findings(f"""
        .tasklets 4; .wram counter 4; {MUTEX}
        .func main 8
            call mutex_lock, __atomic_bit_mutex_m; call dawdle, 20; {inside}
            call mutex_unlock, __atomic_bit_mutex_m; {after}; ret
    """) == expected


def test_failed_trylock_orders_nothing(findings):
    assert findings(f"""
        .tasklets 2; .wram counter 4; {MUTEX}
        .func main 8
            jnz id, second
            {COUNT}; call mutex_lock, __atomic_bit_mutex_m; call mutex_unlock, __atomic_bit_mutex_m
            call mutex_lock, __atomic_bit_mutex_m; call dawdle, 200; call mutex_unlock, __atomic_bit_mutex_m; ret
            second: call dawdle, 100; acquire zero, __atomic_bit_mutex_m, z, .+1; {COUNT}; ret
    """) == RACE


@pytest.mark.parametrize("call", ["sw r22, -12, 0; call printf, format", "call mem_alloc, 8"])
@pytest.mark.parametrize("body, expected", [("nop", []), (COUNT, RACE)])
def test_lock_inside_the_runtime_hides_no_race(findings, call, body, expected):
    assert findings(f"""
        .tasklets 2; .wram counter 4; .wram format 4 0x6425
        .func main 16; {IN_TURN} {call}; {body}; {call}; ret
    """) == expected


@pytest.mark.parametrize("start", ["", IN_TURN], ids=["contended", "in-turn"])
@pytest.mark.parametrize("index, expected", [("3", []), ("id", RACE), ("id8", RACE)])
def test_virtual_mutexes_that_share_a_guard_bit_hide_no_race(findings, start, index, expected):
    assert findings(f"""
        .tasklets 2; .wram counter 4; {VMUTEXES}
        .func main 8
            {start} call vmutex_lock, v, {index}; {COUNT}; call dawdle, 30; call vmutex_unlock, v, {index}; ret
    """) == expected


@pytest.mark.parametrize("first, second, expected", [("0", "1", []), ("id", "r14", ["deadlock in main"])])
def test_virtual_mutexes_taken_in_opposite_orders(findings, first, second, expected):
    assert findings(f"""
        .tasklets 2; {VMUTEXES}
        .func main 16 d14
            xor r14, id, 1
            call vmutex_lock, v, {first}; call dawdle, 50; call vmutex_lock, v, {second}
            call vmutex_unlock, v, {second}; call vmutex_unlock, v, {first}; ret
    """, ends="limit" if expected else "stopped", limit=20_000) == expected


@pytest.mark.parametrize("call", ["vmutex_lock", "vmutex_unlock"])
def test_unpaired_virtual_mutex_call(findings, call):
    assert findings(f"{VMUTEXES}; .func main 8; call {call}, v, 3; ret") == ["lock-misuse in main"]


@pytest.mark.parametrize("index, expected", [("1", []), ("id2", []), ("id", RACE)])
def test_pooled_mutexes(findings, index, expected):
    assert findings(f"""
        .tasklets 2; .wram counter 4; .lock hw_mutexes_pool 2; .wram pool 8 hw_mutexes_pool 1
        .func main 8
            {IN_TURN} call mutex_pool_lock, pool, {index}; {COUNT}; call mutex_pool_unlock, pool, {index}; ret
    """) == expected


@pytest.mark.parametrize("padding", [1, 200], ids=["low-bit", "sign-extended-bit"])
@pytest.mark.parametrize("wait, expected", [("call barrier_wait, b", []), ("call dawdle, 50", RACE)])
def test_barrier_orders_phases(findings, padding, wait, expected):
    assert findings(f"""
        .tasklets 4; .wram cells 16; .lock padding {padding}; {barrier("b", 4)}
        .func main 8
            sw id4, cells, 1; {wait}
            xor r0, id4, 4; lw r0, r0, cells; ret
    """) == expected


def test_wait_queue_is_read_after_its_tasklet_has_moved_on(findings):
    """The runtime's last arrival is slowed, so that the tasklet it woke is already queued at the next barrier."""
    assert findings(f"""
        .tasklets 2; {barrier("a", 2)}; {barrier("b", 2)}
        .leaf barrier_wait
            lbs r1, r0, 3; acquire r1, 0, nz, .
            lbu r3, r0, 0; jneq r3, 255, last
            sb id, __sys_wq_table, r3; move r4, id; sb r0, 0, r4; release r1, 0, nz, .+1; stop false, 0; ret
            last: resume r3, 0, nz, .; move r4, 50; add r4, r4, -1, nz, .
            lbu r3, r3, __sys_wq_table; sb r0, 0, r3; release r1, 0, nz, .+1; ret
        .func main 8; call barrier_wait, a; call barrier_wait, b; ret
    """) == []


@pytest.mark.parametrize("late", [0, 1], ids=["producer-late", "consumer-late"])
@pytest.mark.parametrize("signal, wait", [
    ("call sem_give, s", "call sem_take, s"),
    ("call handshake_notify", "call handshake_wait_for, 0"),
], ids=["semaphore", "handshake"])
@pytest.mark.parametrize("before, after, expected", [(COUNT, "nop", []), ("nop", COUNT, RACE)], ids=["before", "after"])
def test_signal_publishes_only_what_came_before_it(findings, late, signal, wait, before, after, expected):
    assert findings(f"""
        .tasklets 2; .wram counter 4; {semaphore("s", 0)}
        .func main 8
            jneq id, {late}, work; call dawdle, 100
            work: jnz id, consumer
            {before}; {signal}; {after}; ret
            consumer: {wait}; lw r0, zero, counter; ret
    """) == expected


@pytest.mark.parametrize("permits, expected", [(1, []), (2, RACE)])
def test_semaphore_as_a_mutex(findings, permits, expected):
    assert findings(f"""
        .tasklets 3; .wram counter 4; {semaphore("s", permits)}
        .func main 8; call sem_take, s; {COUNT}; call dawdle, 50; call sem_give, s; ret
    """) == expected


@pytest.mark.parametrize("wait", ["barrier_wait, b", "sem_take, s", "handshake_wait_for, 0", "handshake_notify"])
def test_tasklet_left_waiting_is_a_deadlock(findings, wait):
    assert findings(f"""
        .tasklets 2; {barrier("b", 2)}; {semaphore("s", 0)}
        .func main 8; jz id, done; call {wait}; done: ret
    """) == ["deadlock in main"]


@pytest.mark.parametrize("directive, expected", [(".volatile", []), (".wram", RACE)])
def test_polled_flag(findings, directive, expected):
    assert findings(f"""
        .tasklets 2; {directive} flag 4
        .func main 8
            jnz id, poll; call dawdle, 50; sw zero, flag, 1; ret
            poll: lw r0, zero, flag; jz r0, poll; ret
    """) == expected


def test_host_fills_a_queue_while_the_dpu_polls_it(load, findings):
    dpu = load("""
        .host ready 4; .host item 4
        .func main 8; poll: lw r0, zero, ready; jz r0, poll; lw r0, zero, item; decide r0; ret
    """)
    assert dpu.launch(500) == "limit"
    dpu.write("item", b"\7\0\0\0")
    dpu.write("ready", b"\1\0\0\0")
    assert dpu.run() == "stopped"
    assert findings(dpu) == []


def test_each_launch_is_ordered_before_the_next(load, findings):
    dpu = load(f"""
        .tasklets 2; .host turn 4; .wram counter 4
        .func main 8; lw r0, zero, turn; jneq id, r0, done; {COUNT}; done: ret
    """)
    for turn in (1, 0, 1):
        dpu.write("turn", turn.to_bytes(4, "little"))
        assert dpu.launch() == "stopped"
    assert dpu.read("counter", 4) == b"\3\0\0\0"
    assert findings(dpu) == []


@pytest.mark.parametrize("first, second, expected", [
    ("lw", "jnz id, done", []), ("lw", "nop", ["data-race in main"]), ("sw", "nop", [])])
def test_a_stray_read_explains_only_its_own_race(findings, first, second, expected):
    stray = "lw r1, r0, array; decide r1" if first == "lw" else "sw r0, array, 1"
    assert findings(f"""
        .tasklets 2; .wram index 4 16; .wram array 16; .wram neighbour 16
        .func main 8; lw r0, zero, index; {stray}; {second}; sw zero, neighbour, 1; done: ret
    """) == expected + ["out-of-bounds in main"]


@pytest.mark.parametrize("wait", ["", "nop; " * 40], ids=["store first", "copy first"])
@pytest.mark.parametrize("value, severity", [(0, "info"), (5, "error")])
def test_a_copy_of_a_word_that_a_store_leaves_as_it_was(load, check, wait, value, severity):
    dpu = load(f"""
        .tasklets 2; .wram sums 8; .mram results 8
        .func main 8; jnz id, copy; {wait} sw zero, sums, {value}; jump done
        copy: call mram_write, sums, results, 8; done: ret""")
    dpu.launch(50_000)
    finding, = json.loads(check(dpu).stdout)["findings"]
    assert (finding["rule"], finding["severity"]) == ("data-race", severity)
