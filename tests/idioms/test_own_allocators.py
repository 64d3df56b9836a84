"""The allocators that a config names."""
import pytest

ARENA = """.wram arena 256; .wram used 4; .noinit far 4096; .wram cache 32
    .leaf take; lw r2, zero, used; add r1, r1, r2; sw zero, used, r1; add r0, r0, r2; ret
    .leaf give; sw r0, -4, 0; ret
    .leaf clear; sw zero, used, 0; ret
    .func main 16 d14; sw zero, used, 8"""


@pytest.fixture(autouse=True)
def config(tmp_path):
    (tmp_path / ".dpucheck.yaml").write_text(
        "allocators: [{function: take, size-argument: 2, free: give, reset: clear}]")


@pytest.mark.parametrize("steps, expected", [
    ("lw r0, r14, 12; decide r0; call give, r14", []),
    ("sw r14, 16, 1", ["out-of-bounds in main"]),
    ("call give, r14; sw r14, 0, 1", ["use-after-free in main"]),
    ("call clear; lw r0, r14, 0", ["use-after-free in main"]),
    ("call give, r14; call give, r14", ["invalid-free in main"])])
def test_blocks_in_wram(findings, steps, expected):
    assert findings(f"{ARENA}; call take, arena, 16; move r14, r0; {steps}; ret") == expected


@pytest.mark.parametrize("size, expected", [(16, []), (24, ["dma-out-of-bounds in main"])])
def test_blocks_in_mram(findings, size, expected):
    assert findings(f"{ARENA}; call take, far, 16; move r14, r0; call mram_write, cache, r14, {size}; ret") == expected
