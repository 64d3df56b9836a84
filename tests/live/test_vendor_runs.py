"""Runs on the vendor's simulator, with stand-ins for the host and for its libdpu."""
import json
import os
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from dpu_elf import V1A, V1B
from dpu_programs import write_program
from live_support import assert_processes_gone, rules

HERE = Path(__file__).resolve().parent
HOST = ["--", sys.executable, HERE / "stand_in_host.py"]
TRACE = "O2/trace-0000-00"
LAUNCH = ["--simulator", "vendor", "--launch", "O2/program.elf"]
PLAY = f"play {TRACE}"


def limit(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


def test_a_run_is_reported_as_its_trace_is(run, project):
    folder = project("seed-array")
    assert run(folder, 1, *HOST, PLAY)[0]["findings"] == run(folder, 1, TRACE)[0]["findings"]
    assert rules(run(project("clean-host-variables"), 0, *HOST, PLAY)[0]) == []


@pytest.mark.heavy
def test_512_dpus_under_1024_open_files(run, project):
    folder = project("seed-array")
    reports = [run(folder, 1, "-j", jobs, "--simulator", "vendor", "--keep-traces", "kept", *HOST,
                   f"everywhere {TRACE}", preexec_fn=limit(resource.RLIMIT_NOFILE, 1024))[0]
               for jobs in (1, 4)]
    assert reports[0] == reports[1]
    assert reports[0]["summary"]["traces"] == 512
    assert run(folder, 1, "kept")[0]["findings"] == reports[0]["findings"]


def test_every_allocation_and_plain_file_counts(run, project):
    finding, = run(project("seed-array"), 1, *HOST, PLAY, PLAY, f"{PLAY} 0040-00")[0]["findings"]
    assert (finding["count"], finding["dpus"]) == (3, ["0000-00", "0040-00"])


def test_what_the_host_inherits(run, project):
    script = f'cat {TRACE} > "$UPMEM_TRACE_DIR/trace-0000-00"; cat; echo "$UPMEM_PROFILE"; exec cat /proc/self/status'
    _, errors = run(project("seed-array"), 1, "--", "sh", "-c", script, input="typed\n",
                    env={**os.environ, "UPMEM_PROFILE": "backend=hw,nrDpusPerCI=8"},
                    preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1}))
    assert "typed\nbackend=simulator,nrDpusPerCI=8\n" in errors
    masks = dict(re.findall(r"(Sig\w+):\s+(\w+)", errors))
    assert int(masks["SigBlk"], 16) == int(masks["SigIgn"], 16) & 1 << signal.SIGPIPE - 1 == 0


@pytest.mark.parametrize("options, ending, words", [
    ([], "exit 3", "exited with status 3"), ([], "crash", "killed by signal 6"),
    (["--timeout", 3], "hang", "timed out after 3 s"), ([], f"{PLAY} 0001-00 3", "stops in its header")])
def test_a_bad_end_is_incomplete_and_keeps_the_findings(run, project, options, ending, words):
    report, errors = run(project("seed-array"), 2, *options, *HOST, PLAY, ending)
    assert rules(report) == ["out-of-bounds"] and words in errors


@pytest.mark.parametrize("host, words", [("./absent", "cannot start the host"), ("true", "wrote no trace")])
def test_nothing_ran(dpucheck, tmp_path, host, words):
    result = dpucheck("--oneshot", "--", host, cwd=tmp_path)
    assert result.returncode == 2 and words in result.stderr


@pytest.mark.parametrize("case, rule", [("fault-division-by-zero", "dpu-fault"),
                                        ("deadlock-skipped-barrier", "deadlock")])
def test_a_host_may_fail_because_of_its_dpu(run, project, case, rule):
    report, errors = run(project(case), 1, *HOST, PLAY, "crash")
    assert rule in rules(report) and "was ended" not in errors


def test_children_are_ended(run, project):
    _, errors = run(project("seed-array"), 1, *HOST, PLAY, "child attached", "child detached")
    assert "left processes behind" in errors


@pytest.mark.heavy
@pytest.mark.parametrize("dpu", ["0000-00", "0040-00"])
def test_a_deadlock_ends_the_run_and_its_traces_say_the_same(run, project, dpu):
    folder = project("deadlock-lock-order")
    live, _ = run(folder, 1, "--keep-traces", "kept", *HOST, f"{PLAY} 0001-00 100", f"spin {TRACE} {dpu}")
    again, _ = run(folder, 1, "kept")
    assert rules(live) == ["deadlock"]
    assert (again["findings"], again["summary"]) == (live["findings"], live["summary"])


def test_a_silenced_deadlock_does_not_pass(run, project):
    folder = project("deadlock-lock-order")
    (folder / ".dpucheck.yaml").write_text("version: 1\nrules: {deadlock: off}\n")
    assert "stopped at a deadlock" in run(folder, 2, *HOST, f"spin {TRACE}")[1]


def test_the_instruction_limit_is_exact(run, project):
    folder = project("seed-array")
    total = run(folder, 1, TRACE)[0]["summary"]["instructions"]
    run(folder, 1, "--max-instructions", total, TRACE)
    for source in [TRACE], [*HOST, PLAY, "hang"]:
        report, errors = run(folder, 2, "--max-instructions", total - 1, *source)
        assert report["summary"]["instructions"] == total - 1 and "--max-instructions" in errors


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_reports_and_tidies_up(binary, project, number):
    folder = project("seed-array")
    command = [binary, "--oneshot", "--keep-traces", "kept", *HOST, PLAY, "child detached", "hang"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        started = process.stderr.readline() + process.stderr.readline()
        process.send_signal(number)
        output, errors = process.communicate(timeout=60)
    assert process.returncode == 2 and "out-of-bounds" in output and "interrupted" in errors
    assert_processes_gone(started)
    assert json.loads((folder / "kept" / "run.json").read_text())["state"] == "cancelled"


def test_only_whole_traces_replace_the_previous_ones(run, project):
    folder = project("seed-array")
    kept = folder / "kept"
    keep = ["--simulator", "vendor", "--keep-traces", "kept", *HOST]
    run(folder, 1, *keep, f"{PLAY} 0005-00")
    (folder / "long").write_bytes((folder / TRACE).read_bytes() + os.urandom(11 * 3000))
    _, errors = run(folder, 2, *keep, "play long", preexec_fn=limit(resource.RLIMIT_FSIZE, 20_000))
    assert "kept/trace-0000-00.zst: cannot be written" in errors
    assert sorted(os.listdir(kept)) == ["run-files", "run.json", "trace-0005-00.zst"]
    run(folder, 1, *keep, PLAY)
    assert sorted(os.listdir(kept)) == ["run-files", "run.json", "trace-0000-00.zst"]
    assert (kept / "trace-0000-00.zst").read_bytes().startswith(b"\x28\xb5\x2f\xfd")


def test_launch(run, dpucheck, project, tmp_path, monkeypatch):
    folder = project("seed-array")
    result = dpucheck("--oneshot", *LAUNCH, cwd=folder)
    assert result.returncode == 2 and "UPMEM_HOME" in result.stderr
    library = tmp_path / "sdk" / "lib" / "libdpu.so"
    library.parent.mkdir(parents=True)
    library.write_text("no library")
    monkeypatch.setenv("UPMEM_HOME", str(tmp_path / "sdk"))
    monkeypatch.setenv("STAND_IN_TRACE", TRACE)
    assert "cannot use the SDK" in run(folder, 2, *LAUNCH)[1]
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, HERE / "stand_in_libdpu.c"], check=True)
    assert rules(run(folder, 1, *LAUNCH)[0]) == ["out-of-bounds"]


def test_profile_keys_may_be_joined_by_ampersands(run, project):
    script = f'cat {TRACE} > "$UPMEM_TRACE_DIR/trace-0000-00"; echo "[$UPMEM_PROFILE]"'
    _, errors = run(project("seed-array"), 1, "--", "sh", "-c", script,
                    env={**os.environ, "UPMEM_PROFILE": "nrDpusPerCI=8&backend=hw"})
    assert "[backend=simulator,nrDpusPerCI=8]" in errors


@pytest.mark.parametrize("chip, profile", [(V1A, "[backend=simulator]"), (V1B, "[backend=simulator,chipId=0x42]")])
def test_the_simulator_is_told_of_the_chip(run, tmp_path, chip, profile):
    write_program(tmp_path / "program", ".func main 8; ret", chip)
    assert profile in run(tmp_path, 2, "--simulator", "vendor", "--", "sh", "-c", 'echo "[$UPMEM_PROFILE]"')[1]


def test_a_background_process_with_work_to_do_is_not_lost_in_silence(run, project):
    later = f"{sys.executable} -c 'import time; print(flush=True); time.sleep(100)'"
    script = f'cat {TRACE} > "$UPMEM_TRACE_DIR/trace-0000-00"; {{ {later} & }} | head -n 1'
    report, _ = run(project("clean-host-variables"), 2, "--", "sh", "-c", script)
    assert [problem["cause"] for problem in report["problems"]] == ["left-processes"]


def test_a_wrapper_that_empties_the_trace_folder_cannot_pass(dpucheck, project, tmp_path):
    project("seed-array", name="bad")
    project("clean-host-variables", name="good")
    play = 'rm -f "$UPMEM_TRACE_DIR"/*; cat {}/O2/trace-0000-00 > "$UPMEM_TRACE_DIR/trace-0000-00"'
    result = dpucheck("--oneshot", "--", "sh", "-c", f"{play.format('bad')}; {play.format('good')}", cwd=tmp_path)
    assert result.returncode == 2 and "removed or rewritten before it was checked" in result.stderr
