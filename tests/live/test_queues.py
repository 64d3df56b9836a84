"""Each rank has a queue of its own, and an error in it reaches the host as the vendor's library would pass it on."""
import pytest
from live_support import rules, shown

RANKS = """
DpuSet ranks[2]; sem_t gates[2];
void startRanks(const char* profile) {
    OK(dpu_alloc_ranks(2, profile, &set)); OK(dpu_load(set, "program", NULL));
    for (int n = 0; n < 2; ++n) { ranks[n] = dpu_set_from_rank(&set.ranks[n]); sem_init(&gates[n], 0, 0); } }
DpuStatus await(DpuSet rank, uint32_t index, void* gate) { return sem_wait(gate); }
DpuStatus show(DpuSet rank, uint32_t index, void* number) { SHOW((long)number); return 0; }
DpuStatus fail(DpuSet rank, uint32_t index, void* unused) { return 7; }
void* openSoon(void* unused) { usleep(300000); sem_post(gates); sem_post(gates); return NULL; }
void showFailure(DpuStatus status) { SHOW(status < 0); SHOW(status & INT32_MAX); }
"""
FAULTS_ON_INPUT = ".host input 8; .func main 8; lw r0, zero, input; jz r0, done; fault 3; done: ret"
FAULT = 23


@pytest.fixture
def play(run, host):
    """What a host shows that has two ranks of two DPUs."""
    def played(statements, functions="", profile="", found=(), status=0, **options):
        folder = host(f'startRanks("nrDpusPerCI=2{profile}"); {statements}', RANKS + functions, **options)
        report, output = run(folder, status, "--timeout", 30, "--", "./host")
        assert rules(report) == list(found)
        return shown(output)
    return played


def test_callbacks_of_two_ranks_may_wait_for_each_other(play):
    assert play("OK(dpu_launch(set, DPU_ASYNCHRONOUS)); OK(dpu_callback(set, meet, NULL, kCallLater));"
                "OK(dpu_sync(set));", """
        DpuStatus meet(DpuSet rank, uint32_t index, void* _) {
            sem_post(&gates[index]); sem_wait(&gates[1 - index]); SHOW(5); return 0; }""") == [5, 5]


def test_one_rank_works_while_another_is_in_a_callback(play):
    assert play("""OK(dpu_callback(ranks[0], await, gates, kCallLater)); in[0][0] = 8;
                   OK(dpu_copy_to(ranks[1], "input", 0, in, 8)); OK(dpu_launch(ranks[1], DPU_SYNCHRONOUS));
                   DPU_FOREACH(ranks[1], dpu, at) { OK(dpu_copy_from(dpu, "output", 0, out, 8)); SHOW(out[0][0]); }
                   sem_post(gates); OK(dpu_sync(set));""") == [9, 9]


def test_a_sync_does_not_wait_for_a_non_blocking_callback(play):
    assert play("""OK(dpu_callback(ranks[0], await, gates, kCallLater | kCallAside));
                   OK(dpu_launch(set, DPU_ASYNCHRONOUS)); OK(dpu_sync(set)); SHOW(1);
                   sem_post(gates); OK(dpu_free(set));""", profile=",nrThreadsPerRank=2") == [1]


@pytest.mark.parametrize("profile, room", [("", 16), (",nrJobsPerRank=3", 3)])
def test_a_full_queue_blocks_the_caller(play, profile, room):
    assert play("""OK(dpu_launch(set, DPU_SYNCHRONOUS)); OK(dpu_callback(ranks[0], watch, NULL, kCallLater));
                   for (queued = 1; queued < 40; ++queued) OK(dpu_callback(ranks[0], idle, NULL, kCallLater));
                   OK(dpu_sync(set));""", f"""volatile int queued;
        DpuStatus idle(DpuSet rank, uint32_t index, void* _) {{ return 0; }}
        DpuStatus watch(DpuSet rank, uint32_t index, void* _) {{
            while (queued < {room}) usleep(1000);
            usleep(100000); SHOW(queued); return 0; }}""", profile) == [room]


def test_a_single_call_sees_the_whole_set_and_has_no_index(play):
    assert play("OK(dpu_launch(set, DPU_ASYNCHRONOUS)); OK(dpu_callback(set, once, NULL, kCallOnce));", """
        DpuStatus once(DpuSet all, uint32_t index, void* _) {
            OK(dpu_get_nr_dpus(all, &at)); SHOW(at); SHOW(index); return 0; }""") == [4, -1]


def test_a_callback_does_not_see_the_buffers_that_were_prepared_outside(play):
    assert play("""OK(dpu_launch(set, DPU_SYNCHRONOUS)); OK(dpu_prepare_xfer(set, out));
                   OK(dpu_callback(set, fetch, NULL, 0)); SHOW(out[0][0]); OK(fetch(set, 0, NULL)); SHOW(out[0][0]);""",
                """DpuStatus fetch(DpuSet some, uint32_t index, void* _) {
                       return dpu_push_xfer(some, kFromDpu, "output", 0, 8, 0); }""") == [0, 1]


def test_an_asynchronous_call_itself_returns_a_bad_name_or_bound(play):
    assert play("""SHOW(dpu_broadcast_to(set, "absent", 0, in, 8, kCopyLater));
                   SHOW(dpu_broadcast_to(set, "input", 8, in, 8, kCopyLater));
                   SHOW(dpu_broadcast_to(set, "input", 2, in, 4, kCopyLater));
                   SHOW(dpu_launch(set, DPU_SYNCHRONOUS));""", found=["refused-call"] * 3, status=1) == [29, 11, 8, 0]


def test_a_failed_job_drops_the_rest_of_its_ranks_queue_only(play):
    assert play("""OK(dpu_callback(ranks[0], await, gates, kCallLater));
                   OK(dpu_callback(ranks[0], fail, NULL, kCallLater));
                   OK(dpu_callback(set, show, (void*)5, kCallLater)); OK(dpu_sync(ranks[1])); sem_post(gates);
                   DpuStatus status;
                   while (!(status = dpu_callback(ranks[0], show, (void*)6, kCallLater))) usleep(1000);
                   showFailure(status); showFailure(dpu_launch(ranks[0], DPU_SYNCHRONOUS));
                   showFailure(dpu_sync(ranks[0])); SHOW(dpu_launch(ranks[1], DPU_SYNCHRONOUS));
                   OK(dpu_free(set));""") == [5, 1, 7, 1, 7, 1, 7, 0]


def play_fault(play, statements):
    return play(f'in[0][0] = 1; OK(dpu_copy_to(ranks[0], "input", 0, in, 8)); {statements}',
                found=["dpu-fault"], status=1, program=FAULTS_ON_INPUT)


def test_a_sync_that_waits_for_a_fault_returns_it_plainly_and_once(play):
    assert play_fault(play, """OK(dpu_callback(set, await, gates, kCallLater)); OK(dpu_launch(set, DPU_ASYNCHRONOUS));
                               pthread_t thread; pthread_create(&thread, NULL, openSoon, NULL);
                               showFailure(dpu_sync(set)); SHOW(dpu_sync(set));""") == [0, FAULT, 0]


def test_a_fault_that_nobody_waited_for_is_marked_as_asynchronous(play):
    assert play_fault(play, """OK(dpu_launch(set, DPU_ASYNCHRONOUS));
                               for (bool done = false, faulted; !done;) OK(dpu_status(set, &done, &faulted));
                               showFailure(dpu_sync(ranks[0])); SHOW(dpu_sync(ranks[1]));""") == [1, FAULT, 0]


def test_the_queue_works_after_a_synchronous_fault(play):
    assert play_fault(play, """SHOW(dpu_launch(set, DPU_SYNCHRONOUS)); SHOW(dpu_sync(set));
                               SHOW(dpu_callback(set, show, (void*)5, 0));""") == [FAULT, 0, 5, 5, 0]
