"""`--dap` through Microsoft's test client. The tests themselves are in vscode-extension/e2e/adapter*.test.mjs."""
import os
import subprocess

import pytest
from dpu_programs import write_program
from lsp_client import frame, read_message

# The format is "%d!\n".
PRINTING = """.wram format 8 0x0a216425
.func main 24 d14
    move r14, 1
again:
    sw r22, -12, r14; call printf, format
    add r14, r14, 1; jltu r14, 4, again
    ret
"""
SIZES = """#ifndef SIZES_H
#define SIZES_H
#include "deep.h"
#define SUM 1 + 2
#define SQUARE(x) ((x) * \\
                   (x))
#define WORD uint16_t
#define BLOCK (1 << SHIFT)
#define ENDLESS ENDLESS
#ifdef WIDE
#define T long
#else
#define T int
#endif
#endif
"""
DEEP = "#pragma once\n#define DEEP 7\n#ifndef SHIFT\n#define SHIFT 8\n#endif\n"


@pytest.fixture
def node_test(binary, corpus, extension, recorder, tmp_path):
    def run(name):
        facts = {"DPUCHECK": binary, "CORPUS": corpus, "RUNS": tmp_path, "RECORDER": recorder}
        subprocess.run(["node", "--test", extension / f"e2e/{name}.test.mjs"], timeout=600, check=True,
                       env={**os.environ, **facts})
    return run


def test_the_adapter(node_test, project, keep, kept):
    for build in ("O0", "O2"):
        kept("clean-every-type", build)
    kept("race-hidden-by-ticket-lock", "O2", "--schedules", "20")
    kept("clean-vector-add", "O0", commands="set arguments 600 600; fill heap 0 300 9" + "; launch" * 600)
    folder = project("clean-vector-add", "O2", "clean-vector-add-O2")
    (folder / "dpu").mkdir()
    (folder / "main.c").rename(folder / "dpu/main.c")
    keep(folder, "O2/program.elf", commands="set arguments 600 600; ramp heap 0 300 0 1; launch")
    node_test("adapter")


def test_moves(node_test, keep, tmp_path):
    (folder := tmp_path / "printing").mkdir()
    write_program(folder / "program.elf", PRINTING)
    keep(folder, "program.elf", commands="launch")
    node_test("adapter-moves")


def test_values(node_test, project, keep, kept):
    kept("clean-vector-add", "O0")
    folder = project("seed-array", "O0", "headers")
    source = (folder / "main.c").read_text()
    (folder / "main.c").write_text(source.replace("<attributes.h>\n", '<attributes.h>\n#include "inc/sizes.h"')
                                   .replace("int factors", "T   factors"))
    (folder / "inc").mkdir()
    (folder / "inc/sizes.h").write_text(SIZES)
    (folder / "inc/deep.h").write_text(DEEP)
    keep(folder, "O0/program.elf")
    (folder / "inc/deep.h").write_text(DEEP.replace("7", "9"))
    node_test("adapter-values")


def test_edits(node_test, kept):
    kept("seed-array", "O0")
    node_test("adapter-edits")


@pytest.mark.usefixtures("vectors")
def test_the_whole_run(node_test):
    node_test("adapter-host")


def test_messages_that_are_no_requests_leave_it_alive(binary):
    with subprocess.Popen([binary, "--dap"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as adapter:
        adapter.stdin.write(b"Content-Length: 2\r\n\r\n{]" + frame({}) + frame({"seq": 7, "command": "threads"}))
        adapter.stdin.flush()
        messages = [read_message(adapter.stdout) for _ in range(3)]
        assert [message["type"] for message in messages] == ["event", "event", "response"]
        assert (messages[2]["request_seq"], messages[2]["body"]) == (7, {"threads": []})
        adapter.stdin.close()
        assert adapter.wait(timeout=30) == 0
