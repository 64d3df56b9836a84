"""A run that a limit has stopped says where each tasklet and the host were."""
import pytest
from dpu_programs import ENDLESS
from live_support import causes, frames, place

LAUNCH = "OK(dpu_launch(set, DPU_SYNCHRONOUS));"
LATER = "OK(dpu_launch(set, DPU_ASYNCHRONOUS));"
# Tasklet 0 never leaves `probe`, and holds the lock that tasklet 1 wants; tasklet 2 sleeps.
THREE_STATES = """.tasklets 3; .wram count 8; .wram gate 8; .lock bit
.func probe 8; again: lw r0, zero, count; add r0, r0, 1; sw zero, count, r0; jump again
.func want 8; move r0, 100; delay: add r0, r0, -1; jnz r0, delay; take: acquire zero, bit, nz, take; ret
.func nap 8; call sem_take, gate; ret
.func main 8; move r0, id; jeq r0, 1, second; jeq r0, 2, third
take: acquire zero, bit, nz, take; call probe; second: call want; third: call nap; ret"""
LIMIT, TIMEOUT = ["--max-instructions", 20_000], ["--timeout", 2]


def stops(report):
    """Those on the DPUs, and those on the host."""
    found = [finding for finding in report["findings"] if finding["rule"] == "still-running"]
    return [stop for stop in found if stop["dpus"]], [stop for stop in found if not stop["dpus"]]


def pending_calls(report):
    return [(stop["message"].removeprefix("the run was stopped while the host was in "), frames(stop["stack"]))
            for stop in stops(report)[1]]


@pytest.mark.parametrize("bound, cause", [(LIMIT, "stopped"), (TIMEOUT, "timed-out")])
def test_each_tasklet_has_its_state_and_stack_also_in_a_kept_run(run, host, bound, cause):
    folder = host("start(1);\nwork();", f"void work(void) {{ {LAUNCH} }}", THREE_STATES)
    report, _ = run(folder, 2, *bound, "--keep-traces", "kept", "--", "./host")
    assert sorted((stop["tasklets"], stop["message"], [frame["function"] for frame in stop["stack"]])
                  for stop in stops(report)[0]) == [
        ([0], "the run was stopped while a tasklet was running here", ["probe", "main"]),
        ([1], "the run was stopped while a tasklet was spinning here", ["want", "main"]),
        ([2], "the run was stopped while a tasklet was sleeping here", ["nap", "main"])]
    assert (causes(report), pending_calls(report)) == ([cause], [("`dpu_launch`", [("work", 7), ("main", 11)])])
    kept, _ = run(folder, 2, "kept")
    assert [stop["message"] for stop in kept["findings"]] == [stop["message"] for stop in report["findings"]]


def test_a_call_stays_pending_while_another_thread_makes_calls(run, host):
    folder = host(f"start(1); {LATER} OK(dpu_callback(set, hang, NULL, kCallLater));\nOK(dpu_sync(set));", """
        DpuStatus hang(DpuSet set, uint32_t index, void* _) {
            usleep(200000); OK(dpu_copy_to(set, "input", 0, in, 8)); return pause(); }""")
    assert pending_calls(run(folder, 2, *TIMEOUT, "--", "./host")[0]) == [("`dpu_sync`", [("main", 11)])]


def test_a_tasklet_has_its_line(run, labelled):
    folder = labelled("layout-loop-into-next", {"{CREDITS, DEBITS}": "{CREDITS, 1 << 20}"})
    (stop,), (call,) = stops(run(folder, 2, *LIMIT, "--", "./host")[0])
    assert place(stop) in [("main.c", line) for line in range(20, 24)] and place(call) == ("host.c", 23)


@pytest.mark.parametrize("call", ["dpu_sync(set)", 'dpu_copy_to(set, "input", 0, in, 8)',
                                  "dpu_callback(set, NULL, NULL, 0)"])
def test_the_call_that_waits_for_an_asynchronous_launch(run, host, call):
    folder = host(f"start(1); {LATER}\n{call};", program=".host input 8;" + ENDLESS)
    report, _ = run(folder, 2, *TIMEOUT, "--", "./host")
    assert pending_calls(report) == [(f"`{call.partition('(')[0]}`", [("main", 11)])]


@pytest.mark.parametrize("calls", [f"{LATER} OK(dpu_sync(set));", f"{LATER} OK(dpu_callback(set, idle, NULL, 0));",
                                   f"{LATER} dpu_callback(set, idle, &at, kCallLater); dpu_sync(set);"],
                         ids=["sync", "callback", "failed sync"])
def test_a_host_that_hangs_by_itself_is_in_no_call(run, host, calls):
    folder = host(f"start(1); {calls} pause();",
                  "DpuStatus idle(DpuSet set, uint32_t index, void* fails) { usleep(50000); return fails != NULL; }")
    report, _ = run(folder, 2, *TIMEOUT, "--", "./host")
    assert (causes(report), report["findings"]) == (["timed-out"], [])
