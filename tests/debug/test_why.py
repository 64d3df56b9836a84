"""`--why PLACE`."""
import json

import pytest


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
