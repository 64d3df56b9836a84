"""A finding's words lead to the repair."""
import json

import pytest

MUTEXES = ".lock __atomic_bit_mutex_a; .lock __atomic_bit_mutex_b"


@pytest.fixture
def finding(load, check):
    def run(text):
        dpu = load(text)
        dpu.launch(50_000)
        sole, = json.loads(check(dpu).stdout)["findings"]
        return sole
    return run


def locked(mutex, body):
    return f"call mutex_lock, __atomic_bit_mutex_{mutex}; {body}; call mutex_unlock, __atomic_bit_mutex_{mutex}"


@pytest.mark.parametrize("first, is_named", [
    (locked("a", "sw zero, shared, 1"), True), ("sw zero, shared, 1; " + locked("a", "nop"), False)])
def test_a_race_under_two_mutexes_names_them(finding, first, is_named):
    race = finding(f"""
        .tasklets 2; .wram shared 4; {MUTEXES}
        .func main 8; jnz id, second; {first}; ret
        second: call dawdle, 100; {locked("b", "lw r0, zero, shared")}; ret""")
    assert race["help"].startswith("Tasklet 0 holds `a` and tasklet 1 holds `b`.") == is_named


@pytest.mark.parametrize("value, is_same", [("7", True), ("id", False)])
def test_a_race_says_when_all_store_the_same_value(finding, value, is_same):
    race = finding(f".tasklets 3; .wram shared 4; .func main 8; move r0, {value}; sw zero, shared, r0; ret")
    assert race["message"].endswith("both store the same value") == is_same


@pytest.mark.parametrize("arguments, may_repeat", [("text+2, text", True), ("text, text+2", False)])
def test_memmove_is_not_advised_blindly_for_a_forward_copy(finding, arguments, may_repeat):
    overlap = finding(f".wram text 32; .func main 8; call memcpy, {arguments}, 16; ret")
    assert ("repeat a pattern" in overlap["help"]) == may_repeat


def test_a_handshake_that_nobody_answers(finding):
    program = ".tasklets 2; .func main 8; jz id, done; call handshake_notify; done: ret"
    assert "handshake_wait_for" in finding(program)["help"]
