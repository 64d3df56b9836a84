"""`--why PLACE`."""
import json
import os
import subprocess

import pytest
from dpu_programs import write_program
from hosts import build_host

RELOADING_HOST = """#include <dpu.h>
int main(void) {
    struct dpu_set_t set;
    DPU_ASSERT(dpu_alloc(1, NULL, &set));
    for (int round = 0; round < 300; round++) {
        DPU_ASSERT(dpu_load(set, "program.elf", NULL));
        DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
    }
    return dpu_free(set);
}
"""
COUNTING = """.noinit total 8; .wram cache 8
.func main 8
    move r0, cache; move r1, total; ldma r0, r1, 0
    lw r2, r0, 0; add r2, r2, 1; sw r0, 0, r2; sdma r0, r1, 0
    move r0, 0; ret
"""


@pytest.fixture
def why(dpucheck):
    def ask(folder, trace, place, status=0):
        done = dpucheck("--oneshot", trace, "--why", place, "--format", "json", cwd=folder)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)
    return ask


def inputs(answer, step):
    return {(answer["steps"][number - 1]["kind"], answer["steps"][number - 1]["line"]) for number in step["from"]}


def only(answer, kind, line=None):
    [step] = [step for step in answer["steps"] if step["kind"] == kind and line in (None, step["line"])]
    return step


@pytest.mark.parametrize("build", ["O0", "O2"])
def test_an_element_of_a_sum_leads_through_its_dmas_to_the_host(kept, why, build):
    folder = kept("clean-vector-add", build, commands="set arguments 600 600; ramp heap 0 300 0 1; launch")
    answer = why(folder, "run", "DPU_MRAM_HEAP_POINTER+760")
    assert answer["value"] == str(40 + 190) and inputs(answer, answer) == {("write-back", 38)}
    back = only(answer, "write-back")
    assert (back["tasklet"], back["target"]) == (1, "DPU_MRAM_HEAP_POINTER+728")
    assert inputs(answer, back) == {("store", 20)}
    assert inputs(answer, only(answer, "store", 20)) == {("fetch", 35), ("fetch", 36)}
    assert [only(answer, "fetch", line)["value"] for line in (35, 36)] == ["40", "190"]
    host = only(answer, "host")
    assert host["file"].endswith("record.c") and only(answer, "fetch", 35)["from"] == [host["id"]]
    records = [step["record"] for step in answer["steps"]]
    assert records == sorted(records, reverse=True)


@pytest.mark.parametrize("build", ["O0", "O2"])
def test_a_matrix_vector_product_folds_its_loop_and_names_what_nobody_wrote(kept, why, build):
    answer = why(kept("uninit-gemv-accumulator", build), "run", "y[3]", status=1)
    total = only(answer, "store", 22)
    assert {kind for kind, _ in inputs(answer, total)} == {"undefined", "fetch", "host"}
    assert total["times"] == (16 if build == "O0" else 1)
    assert only(answer, "fetch")["source"] == "matrix[48]"
    assert {step["subject"] for step in answer["steps"] if step["kind"] == "host"} == {"x[0]", "matrix[48]"}
    assert only(answer, "undefined")["target"] == "byte 12 of the block from main.c:17"


def test_a_value_is_followed_through_launches(kept, why):
    folder = kept("clean-vector-add", commands="set arguments 600 600; ramp heap 0 300 0 1; launch; launch; launch")
    answer = why(folder, "run", "*(__mram_ptr int32_t *)(DPU_MRAM_HEAP_POINTER + 604)")
    assert (answer["value"], only(answer, "write-back")["times"]) == ("154", 3)
    assert inputs(answer, only(answer, "fetch", 36)) >= {("write-back", 38)}


def test_a_value_is_followed_through_many_loads(dpucheck, why, tmp_path):
    write_program(tmp_path / "program.elf", COUNTING)
    (tmp_path / "host.c").write_text(RELOADING_HOST)
    done = dpucheck("--oneshot", "--keep-traces", "run", "--", build_host(tmp_path / "host.c"), cwd=tmp_path)
    answer = why(tmp_path, "run", "*(__mram_ptr int *)&total", status=done.returncode)
    assert only(answer, "write-back")["times"] == 300


@pytest.mark.heavy
def test_a_large_array_takes_no_more_memory_than_an_element(binary, keep, tmp_path):
    write_program(tmp_path / "program.elf", ".func main 8; move r0, 0; ret")
    keep(tmp_path, "program.elf", commands="launch")

    def megabytes(count):
        place = f"*(__mram_ptr char *)DPU_MRAM_HEAP_POINTER@{count}"
        with subprocess.Popen([binary, "--oneshot", "run", "--why", place], cwd=tmp_path,
                              stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss >> 10
    assert megabytes(6 << 20) < megabytes(1) + 8


def test_a_trace_of_the_vendors_guesses_nothing(project, why):
    answer = why(project("clean-every-type"), "O2", "result[1]")
    assert answer["value"] == "-42949672756"
    assert {(step["subject"], step["value"]) for step in answer["steps"] if step["kind"] == "host"} == {
        ("seed", "<unknown>"), ("stored[4]", "<unknown>")}


def test_text(project, dpucheck):
    done = dpucheck("--oneshot", "O2", "--why", "ratio", cwd=project("clean-every-type"))
    assert done.stdout == "ratio = 1.5, from #1\n\n#1 the program's initial data has ratio = 1.5\n"


@pytest.mark.parametrize("arguments, message", [
    (["O2", "--why", "nothing"], "no global `nothing`"),
    (["O2", "--why", "factors["], "factors["),
    (["O2", "--why", "factors[0] + 1"], "has no history"),
    (["O2", "--why", "factors[100000]"], "outside memory"),
    (["O2", "--why", "factors", "--format", "sarif"], "text and json"),
    (["--why", "factors", "--", "true"], "--keep-traces"),
    (["missing", "--why", "factors"], "missing"),
    (["main.c", "--why", "factors"], "main.c"),
])
def test_what_cannot_be_answered(project, dpucheck, arguments, message):
    done = dpucheck("--oneshot", *arguments, cwd=project("seed-array"))
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_a_cut_trace_is_answered_but_does_not_pass(project, why):
    folder = project("seed-array", "O0")
    trace = folder / "O0/trace-0000-00"
    trace.write_bytes(trace.read_bytes()[:-11 * 100])
    answer = why(folder, "O0", "factors[1]", status=2)
    assert (answer["value"], answer["complete"]) == ("3", False)
