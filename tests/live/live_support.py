import re
from pathlib import Path

# Adds 1 to `input` into `output`, and copies `block` to `copy`.
ADDER = """.host input 8; .host output 8; .wram buffer 16; .wram private 8; .mram block 16; .mram copy 16
.func main 8; lw r0, zero, input; add r0, r0, 1; sw zero, output, r0; sw zero, private, r0
call mram_read, block, buffer, 16; call mram_write, buffer, copy, 16; ret"""


def assert_processes_gone(output):
    for pid in re.findall(r"^(?:child|hanging) (\d+)", output, re.MULTILINE):
        assert not Path("/proc", pid).exists()


def rules(report):
    return [finding["rule"] for finding in report["findings"]]


def shown(output):
    """What the host's SHOW printed."""
    return [int(number) for number in re.findall(r"<(-?\d+)>", output)]


def causes(report):
    """Assembled programs have no debug information, so that note is left out."""
    return [problem["cause"] for problem in report["problems"] if problem["cause"] != "no-debug-info"]


def place(part):
    """Of a finding, or of one of its notes."""
    return part["location"]["file"], part["location"]["line"]


def notes(finding):
    return [(*place(note), note["message"]) for note in finding["related"]]


def frames(stack):
    return [(frame["function"], frame["line"]) for frame in stack]
