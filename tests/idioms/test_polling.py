"""Flags and version counters, told by the machine code and the run: these programs have no source."""
import pytest

RACE = ["data-race in main"]
# Tasklets 1 to 3 each write a word of data, and then raise a flag.
POSTERS = """
    .tasklets 4; .volatile flags 16; .wram data 16; .lock __atomic_bit_mutex_m
    .leaf is_raised; lw r0, r0, flags; ret
    .func main 24 d14
        jz id, collect; call dawdle, {posters}; sw id4, data, 1; sw id4, flags, 1; ret
        collect: call dawdle, {collector}
"""
TIMES = pytest.mark.parametrize("posters, collector", [(1, 300), (100, 1)], ids=["already raised", "awaited"])


@TIMES
@pytest.mark.parametrize("wait", [
    "move r14, 4; next: lw r0, r14, flags; jz r0, next; add r14, r14, 4; jltu r14, 16, next",
    "again: move r14, 4; next: lw r0, r14, flags; jz r0, again; add r14, r14, 4; jltu r14, 16, next",
    "again: move r14, 4; move r15, 0; next: lw r0, r14, flags; add r15, r15, r0; add r14, r14, 4; jltu r14, 16, next;"
    "jneq r15, 3, again",
    "move r14, 4; next: call is_raised, r14; jz r0, next; add r14, r14, 4; jltu r14, 16, next",
    "move r14, 4; next: lw r0, r14, flags; jnz r0, up; spin: lw r0, r14, flags; jz r0, spin;"
    "up: add r14, r14, 4; jltu r14, 16, next",
    "sw r22, -12, 4; next: lw r1, r22, -12; lw r0, r1, flags; sw r22, -16, r0; lw r0, r22, -16; jz r0, next;"
    "lw r1, r22, -12; add r1, r1, 4; sw r22, -12, r1; jltu r1, 16, next",
], ids=["each in turn", "from the start", "counted", "in a function", "peeled", "in the frame"])
def test_a_poll_of_any_shape_orders(findings, posters, collector, wait):
    program = POSTERS.format(posters=posters, collector=collector)
    assert findings(f"{program}{wait}; lw r0, zero, data+4; lw r0, zero, data+12; ret") == []


@pytest.mark.parametrize("test, expected", [
    ("decide r0", RACE), ("jnz r0, done", RACE), ("nop", RACE),
    ("jnz r0, skip; call mutex_lock, __atomic_bit_mutex_m; lw r0, r14, flags; call mutex_unlock, __atomic_bit_mutex_m",
     []),
], ids=["compared", "searched", "untested", "confirmed under a lock"])
def test_one_pass_over_volatile_words_is_no_poll(findings, test, expected):
    program = POSTERS.format(posters=300, collector=1)
    assert set(findings(f"""{program}
        move r14, 4; next: lw r0, r14, flags; {test}; skip: add r14, r14, 4; jltu r14, 16, next; done: ret
    """)) == set(expected)


def test_one_test_of_one_flag_is_meant(findings):
    assert findings("""
        .tasklets 2; .volatile cancelled 4
        .func main 8; jz id, look; sw zero, cancelled, 1; ret; look: lw r0, zero, cancelled; decide r0; ret
    """) == []


@pytest.mark.parametrize("delay", [1, 200], ids=["awaited", "already raised"])
@pytest.mark.parametrize("otherwise, expected", [("poll", []), ("go", RACE)])
def test_a_flag_in_mram(findings, delay, otherwise, expected):
    assert set(findings(f"""
        .tasklets 2; .mram flag 8; .wram raised 8 1; .wram copy 8; .wram data 4
        .func main 8
            jnz id, wait; call dawdle, 50; sw zero, data, 1; call mram_write, raised, flag, 8; ret
            wait: call dawdle, {delay}
            poll: call mram_read, flag, copy, 8; lw r0, zero, copy; jz r0, {otherwise}
            go: lw r0, zero, data; ret
    """)) == set(expected)


@TIMES
@pytest.mark.parametrize("retry, expected", [("again", []), ("go", RACE)])
def test_a_roll_call_of_flags_in_mram(findings, posters, collector, retry, expected):
    assert set(findings(f"""
        .tasklets 4; .mram flags 32; .wram raised 8 1; .wram copy 8; .wram data 16
        .func main 24 d14
            jz id, collect; call dawdle, {posters}; sw id4, data, 1
            add r14, id8, flags; call mram_write, raised, r14, 8; ret
            collect: call dawdle, {collector}
            again: move r14, flags+8; move r15, 0
            next: call mram_read, r14, copy, 8; lw r0, zero, copy; jnz r0, up; add r15, r15, 1
            up: add r14, r14, 8; jltu r14, flags+32, next; jnz r15, {retry}
            go: lw r0, zero, data+4; lw r0, zero, data+12; ret
    """)) == set(expected)


READ = {"wram": "lw r15, zero, data", "mram": "call mram_read, stored, copy, 8; lw r15, zero, copy"}
WRITE = {"wram": "sw zero, data, r14", "mram": "call mram_write, data, stored, 8"}


@pytest.mark.parametrize("space", ["wram", "mram"])
@pytest.mark.parametrize("opening, mismatch, expected", [
    ("sw zero, version, r14", "read", []), ("sw zero, version, r14", "keep", RACE), ("nop", "read", RACE),
], ids=["sound", "kept anyway", "not announced"])
def test_reads_that_a_version_validates(findings, space, opening, mismatch, expected):
    assert set(findings(f"""
        .tasklets 2; .volatile version 4; .wram data 8; .mram stored 8; .wram copy 8; .wram result 4
        .func main 24 d14 d16
            jnz id, reader; move r14, 1; call dawdle, 20
            write: {opening}; {WRITE[space]}; call dawdle, 30; add r14, r14, 1; sw zero, version, r14; call dawdle, 60
            add r14, r14, 1; jltu r14, 8, write; ret
            reader: move r16, 30
            read: lw r14, zero, version; {READ[space]}; lw r0, zero, version
            jneq r0, r14, {mismatch}; and r0, r14, 1, nz, {mismatch}
            keep: sw zero, result, r15; add r16, r16, -1, nz, read; ret
    """)) == set(expected)


def test_a_barrier_of_the_programs_own_is_no_version_counter(findings):
    assert findings("""
        .tasklets 2; .volatile round 4; .wram data 4
        .func main 8
            jnz id, second; call dawdle, 20; sw zero, round, 1; call dawdle, 100; sw zero, data, 1; ret
            second: lw r1, zero, round; wait: lw r0, zero, round; jeq r0, r1, wait; lw r0, zero, data; ret
    """) == RACE


@pytest.mark.parametrize("forgotten, expected", [(-1, [])] + [(tasklet, RACE) for tasklet in range(1, 7)])
def test_any_of_many_readers_of_mram_can_race(findings, forgotten, expected):
    assert findings(f"""
        .tasklets 7; .mram rate 8; .wram fresh 8; .lock __atomic_bit_semaphore_s
        .wram s 4 0xff+0x1000000*__atomic_bit_semaphore_s
        .leaf take_rate 8; ldma r22, r0, 0; lw r0, r22, 0; ret
        .func main 16 d14
            jz id, writer; call take_rate, rate; move r0, id; jeq r0, {forgotten}, done; call sem_give, s; done: ret
            writer: call dawdle, 300; move r14, {6 - len(expected)}
            wait: call sem_take, s; add r14, r14, -1, nz, wait
            call mram_write, fresh, rate, 8; ret
    """) == expected
