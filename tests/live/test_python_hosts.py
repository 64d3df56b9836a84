"""A script that opens libdpu with ctypes from a package `dpu`, as the vendor's binding does."""
import sys

import pytest
from dpu_programs import write_program
from live_support import ADDER, frames, place, rules

DRIVER = """
from ctypes import CDLL, Structure, byref, c_int, c_size_t, c_void_p, py_object
from pathlib import Path

library = CDLL(str(Path(__file__).with_name("libdpu.so")))
library.Py_dpu_get_symbol_names.restype = py_object

class Set(Structure):
    _fields_ = [("kind", c_int), ("count", c_size_t), ("ranks", c_void_p)]

    def __init__(self, count):
        program = c_void_p()
        assert library.dpu_alloc(count, None, byref(self)) == library.dpu_load(self, b"program", byref(program)) == 0
        self.names = library.Py_dpu_get_symbol_names(program)

    def push(self, way, name, buffers):
        size = c_size_t()
        return (library.Py_dpu_prepare_xfers(self, py_object(buffers), byref(size))
                or library.dpu_push_xfer(self, way, name.encode(), 0, size, 0))

    def launch(self):
        assert library.dpu_launch(self, 1) == 0
"""


@pytest.fixture
def script(run, tmp_path):
    """script(status, text) runs host.py, which has the text from line 3, and two DPUs in `dpus`."""
    def checked(status, text, program=ADDER):
        write_program(tmp_path / "program", program)
        (tmp_path / "dpu").mkdir()
        (tmp_path / "dpu" / "ffi.py").write_text("")
        (tmp_path / "dpu" / "driver.py").write_text(DRIVER)
        (tmp_path / "host.py").write_text(f"from dpu.driver import Set\ndpus = Set(2)\n{text}\n")
        return run(tmp_path, status, "--", sys.executable, "-B", "host.py")
    return checked


def test_a_script_runs_on_the_built_in_simulator(script):
    report, output = script(0, """
inputs, outputs = [bytearray([4] + [0] * 7), None], [bytearray(8), bytearray(8)]
assert dpus.push(0, "input", inputs) == 0
dpus.launch()
assert dpus.push(1, "output", outputs) == 0
print("results", outputs[0][0], outputs[1][0], sorted({"input", "block", "private"} & set(dpus.names)))""")
    assert (report["simulator"], rules(report)) == ("builtin", []) and "results 5 1 ['block', 'input']" in output


@pytest.mark.parametrize("name, buffers, words", [("inptu", "[bytearray(8), None]", "did you mean `input`?"),
                                                  ("input", "[bytearray(8), bytearray(4)]", "all of one size"),
                                                  ("input", "[bytearray(8)]", "for each DPU"),
                                                  ("input", "[bytes(8), None]", "writable")])
def test_a_refusal_is_on_the_scripts_own_line(script, name, buffers, words):
    report, _ = script(1, f"def send():\n    assert dpus.push(0, '{name}', {buffers})\ndpus.launch()\nsend()")
    finding, = report["findings"]
    assert (finding["rule"], place(finding)) == ("refused-call", ("host.py", 4)) and words in finding["message"]
    assert frames(finding["stack"]) == [("send", 4), ("<module>", 6)]


def test_a_finding_on_the_dpu_has_the_line_that_launched_it(script):
    finding, = script(1, "dpus.launch()", ".func main 8; move r0, 0; lw r0, r0, 4; ret")[0]["findings"]
    assert (finding["rule"], frames(finding["host"]["stack"])) == ("null-dereference", [("<module>", 3)])
