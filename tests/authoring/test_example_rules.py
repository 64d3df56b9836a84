"""Each rule of examples/rules fires on one program, and is silent on its near twin."""
import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples" / "rules"
BUFFERS = ".wram cache 64; .mram input 64; .mram output 64"
LOCK, UNLOCK = (f"call mutex_{verb}, __atomic_bit_mutex_m" for verb in ("lock", "unlock"))
READ = "call mram_read, input, cache, 8"
MULTIPLY = "call __mulsi3, 3, 5"


def reads(count, size):
    return f"""{BUFFERS}; .func main 16 d14; move r14, {count}
        again: call mram_read, input, cache, {size}; add r14, r14, -1; jnz r14, again; ret"""


def element(index):
    return f".tasklets 2; .wram results 8; .func main 8; {index}; sw r0, results, 1; ret"


def locked(body):
    return f"{BUFFERS}; .lock __atomic_bit_mutex_m; .func main 8; {body}; ret"


def barriers(count):
    return f""".tasklets 2; .lock __atomic_bit_barrier_b; .wram b 4 0x0202ff+0x1000000*__atomic_bit_barrier_b
        .func main 16 d14; move r14, {count}; again: call barrier_wait, b; add r14, r14, -1; jnz r14, again; ret"""


# The rule, the start of its message, a program that breaks it, and programs that do not.
CASES = [
    ("stack-nearly-full", "416 of the stack's 512 bytes", ".func main 416; ret", [".func main 408; ret"]),
    ("no-software-multiply", "this multiplication calls `__mulsi3`",
     f".func helper 8; {MULTIPLY}; ret; .func kernel 8; call helper; ret; .func main 8; call kernel; ret",
     [f".func kernel 8; call dawdle, 1; ret; .func main 8; call kernel; {MULTIPLY}; ret"]),
    ("own-element-only", "tasklet 1 writes element 0 of `results`", element("move r0, 0"), [element("move r0, id4")]),
    ("input-overwritten", "this DMA overwrites the host's input at MRAM 0x",
     f"{BUFFERS}; .func main 8; {READ}; call mram_write, cache, input, 8; ret",
     [f"{BUFFERS}; .func main 8; {READ}; call mram_write, cache, output, 8; ret"]),
    ("unbalanced-tasklets", "tasklet 0 runs",
     ".tasklets 4; .func main 8; jnz id, done; call dawdle, 500; done: ret",
     [".tasklets 4; .func main 8; call dawdle, 500; ret", ".func main 8; call dawdle, 500; ret"]),
    ("many-small-dmas", "many DMAs of only 8 bytes", reads(100, 8), [reads(99, 8), reads(100, 64)]),
    ("dma-under-mutex", "8-byte DMA while a mutex is held", locked(f"{LOCK}; {READ}; {UNLOCK}"),
     [locked(f"{LOCK}; {UNLOCK}; {READ}")]),
    ("poison-loaded", "the poison value is loaded from `slot`",
     ".wram slot 4 0xdeadbeef; .func main 8; lw r0, zero, slot; ret",
     [".wram slot 4 0xdeadbeee; .func main 8; lw r0, zero, slot; ret"]),
    ("large-allocation", "a request for 4097 bytes", ".func main 8; call mem_alloc, 4097; ret",
     [".func main 8; call mem_alloc, 4096; ret"]),
    ("main-failed", "`main` of program returned -3 in tasklet 0", ".func main 8; move r0, -3; ret",
     [".func main 8; move r0, 0; ret"]),
    ("many-barriers", "barrier `b` is passed very often", barriers(100), [barriers(99)]),
    ("mutex-held-long", "`m` was held for", locked(f"{LOCK}; call dawdle, 2000; {UNLOCK}"),
     [locked(f"{LOCK}; call dawdle, 20; {UNLOCK}")]),
]


@pytest.fixture
def messages(judge, recorded):
    def run(rule, text):
        folder = recorded(text, ["input"] if BUFFERS in text else [])
        findings = judge(folder, f"include: [{json.dumps(str(EXAMPLES / '*.yaml'))}]")
        return [finding["message"] for finding in findings if finding["rule"] == rule]
    return run


def test_every_example_is_tested():
    assert sorted(file.stem for file in EXAMPLES.iterdir()) == sorted(case[0] for case in CASES)


@pytest.mark.parametrize("rule, message, text", [pytest.param(*case[:3], id=case[0]) for case in CASES])
def test_fires(messages, rule, message, text):
    assert [found[:len(message)] for found in messages(rule, text)] == [message]


@pytest.mark.parametrize("rule, text", [pytest.param(case[0], text, id=case[0]) for case in CASES for text in case[3]])
def test_is_silent(messages, rule, text):
    assert messages(rule, text) == []
