"""However a host ends, and whoever listens, nothing hangs and nothing unchecked passes."""
import os
import pty
import resource
import subprocess

import pytest
from dpu_programs import write_program
from live_support import causes, rules, shown

LAUNCH = "start(1); OK(dpu_launch(set, DPU_SYNCHRONOUS));"
NULL_READ = ".host input 8; .func main 8; move r0, 0; lw r0, r0, 4; ret"
COUNTER = ".host output 8; .func main 8; lw r0, zero, output; add r0, r0, 1; sw zero, output, r0; ret"


def limit(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


def test_copies_of_nothing_return(run, host):
    folder = host("""start(2); for (int round = 0; round < 200; ++round) {
                         OK(dpu_copy_to(set, "block", 0, in, 0)); OK(dpu_push_xfer(set, kToDpu, "input", 0, 8, 0));
                         OK(dpu_push_xfer(set, kFromDpu, "output", 0, 8, 0)); }
                     OK(dpu_launch(set, DPU_SYNCHRONOUS));""")
    run(folder, 0, "--timeout", 60, "--", "./host")


def test_threads_that_launch_one_set_lose_no_launch(run, host):
    folder = host("""pthread_t threads[4]; start(2);
                     for (int n = 0; n < 4; ++n) pthread_create(&threads[n], NULL, work, NULL);
                     for (int n = 0; n < 4; ++n) pthread_join(threads[n], NULL);
                     DPU_FOREACH(set, dpu, at) { OK(dpu_copy_from(dpu, "output", 0, out, 8)); SHOW(out[0][0]); }""",
                  "void* work(void* _) { for (int n = 0; n < 200; ++n) OK(dpu_launch(set, 1)); return NULL; }", COUNTER)
    assert shown(run(folder, 0, "--", "./host")[1]) == [800, 800]


def test_jobs_that_are_queued_when_the_host_returns_are_checked(run, host):
    folder = host("""start(1); OK(dpu_broadcast_to(set, "input", 0, in, 8, kCopyLater));
                     OK(dpu_launch(set, DPU_ASYNCHRONOUS));""", program=NULL_READ)
    assert rules(run(folder, 1, "--", "./host")[0]) == ["null-dereference"]


def test_jobs_that_cannot_run_any_more_do_not_pass(run, host):
    folder = host(f"""{LAUNCH} OK(dpu_callback(set, stall, NULL, kCallLater)); OK(dpu_launch(set, DPU_ASYNCHRONOUS));
                      _exit(0);""", "DpuStatus stall(DpuSet set, uint32_t index, void* _) { return pause(); }")
    assert causes(run(folder, 2, "--", "./host")[0]) == ["queued-calls"]


@pytest.mark.parametrize("ending, words", [("dpu_free(set); *(volatile int*)8 = 1;", "signal 11"),
                                           ("abort();", "signal 6"), ("raise(SIGKILL);", "was killed")])
@pytest.mark.parametrize("command", ["exec ./host", "./host | cat", "./host || exit 1"])
def test_a_crash_never_passes(run, host, ending, words, command):
    report, errors = run(host(LAUNCH + ending), 2, "--ignore-host-status", "--", "sh", "-c", command,
                         preexec_fn=limit(resource.RLIMIT_CORE, 0))
    assert causes(report) == ["host-failed"] and words in errors


@pytest.mark.parametrize("ending", ["_exit(0);", "quick_exit(0);", "return 3;", "if (!fork()) abort(); wait(NULL);"])
def test_an_orderly_end_in_a_pipeline_is_no_crash(run, host, ending):
    run(host(LAUNCH + ending), 0, "--", "sh", "-c", "./host | cat", preexec_fn=limit(resource.RLIMIT_CORE, 0))


def test_a_failed_build_is_not_called_a_failed_host(run, tmp_path):
    assert "before it used any DPU" in run(tmp_path, 2, "--", "sh", "-c", "false && ./host")[1]


@pytest.mark.parametrize("is_terminal", [True, False])
@pytest.mark.parametrize("options", [["--timeout", "1"], []])
def test_output_that_nobody_reads_does_not_hold_the_run(binary, host, is_terminal, options):
    folder = host(LAUNCH + 'for (;;) puts("a line of the host\'s");')
    ours, theirs = pty.openpty() if is_terminal else os.pipe()
    with subprocess.Popen([binary, "--oneshot", "--keep-traces", "kept", *options, "--", "./host"], cwd=folder,
                          stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm"}) as process:
        try:
            if not options:
                os.read(ours, 1)
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(1)
                process.terminate()
            assert process.wait(60) == 2
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert '"state": "running"' not in (folder / "kept" / "run.json").read_text()


@pytest.mark.parametrize("files", [64, 512])
def test_few_open_files_suffice(run, host, files):
    run(host(LAUNCH), 0, "--", "./host", preexec_fn=limit(resource.RLIMIT_NOFILE, files))


def test_more_executables_than_open_files(run, host):
    folder = host("""start(1); for (int i = 0; i < 100; ++i) { char name[8]; sprintf(name, "p%d", i);
        OK(dpu_load(set, name, NULL)); OK(dpu_launch(set, DPU_SYNCHRONOUS)); }""")
    for number in range(100):
        mistake = "move r0, 0; lw r0, r0, 0;" if number == 98 else ""
        write_program(folder / f"p{number}", f".wram word 4; .func main 8; move r1, {number}; {mistake} ret")
    few_files = limit(resource.RLIMIT_NOFILE, 64)
    live = run(folder, 1, "--keep-traces", "kept", "--", "./host", preexec_fn=few_files)[0]
    for program in folder.glob("p[0-9]*"):
        program.unlink()
    assert rules(live) == ["null-dereference"]
    assert run(folder, 1, "kept", preexec_fn=few_files)[0]["findings"] == live["findings"]


@pytest.mark.heavy
def test_too_little_memory_for_the_dpus_is_said(dpucheck, host):
    done = dpucheck("--oneshot", "--", "./host", cwd=host("start(2560); OK(dpu_launch(set, DPU_SYNCHRONOUS));"),
                    preexec_fn=limit(resource.RLIMIT_AS, 1 << 30))
    assert done.returncode == 2 and "out of memory" in done.stderr and "error:  and" not in done.stderr
