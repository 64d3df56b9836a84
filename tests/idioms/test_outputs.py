"""What the host sends and fetches decides whether undefined bytes matter."""
import json

import pytest

# Doubles four words, of which the host sent two.
PADDED = """.noinit input 16; .noinit output 16; .wram cache 16; .host result 16; .func main 8
    call mram_read, input, cache, 16; move r0, 0
    again: lw r1, r0, cache; add r1, r1, r1; sw r0, cache, r1; sw r0, result, r1; add r0, r0, 4; jltu r0, 16, again
    call mram_write, cache, output, 16; ret"""


@pytest.mark.parametrize("place", ["output", "result"])
@pytest.mark.parametrize("fetched, expected", [(8, []), (16, ["uninit-mram in main"])])
def test_junk_matters_only_if_it_is_fetched(load, findings, place, fetched, expected):
    dpu = load(PADDED)
    dpu.write("input", bytes(8))
    dpu.launch()
    dpu.read(place, fetched)
    assert findings(dpu) == expected


def test_without_a_host_every_output_counts(findings):
    assert findings(PADDED) == ["uninit-mram in main"]


@pytest.mark.parametrize("body, severity", [("nop", "warning"), ("call mram_write, cache, output, 8", "info")])
def test_an_output_that_was_never_written(load, check, body, severity):
    dpu = load(f".noinit output 16; .wram cache 8; .func main 8; {body}; ret")
    dpu.launch()
    dpu.read("output", 16)
    assert [(one["rule"], one["severity"]) for one in json.loads(check(dpu).stdout)["findings"]] == [
        ("uninit-host-read", severity)]


@pytest.mark.parametrize("declaration, use, expected", [
    ("16", "decide r0", ["short-host-copy in main"]), ("16", "sw zero, copy, r0", []), ("16 0 0 0 9", "decide r0", [])])
def test_the_rest_of_a_variable_that_was_sent_in_part(load, findings, declaration, use, expected):
    dpu = load(f".host arguments {declaration}; .host copy 4; .func main 8; lw r0, zero, arguments+12; {use}; ret")
    dpu.write("arguments", bytes(8))
    dpu.launch()
    dpu.read("copy", 4)
    assert findings(dpu) == expected


def test_an_offset_without_the_heap_pointer(load, check):
    dpu = load(""".noinit __stdout_buffer 1024; .wram cache 8; .func main 8
        call mram_read, 64, cache, 8; lw r0, zero, cache; decide r0; ret""")
    dpu.launch()
    finding, = json.loads(check(dpu).stdout)["findings"]
    assert "`__stdout_buffer`" in finding["message"] and "DPU_MRAM_HEAP_POINTER" in finding["help"]
