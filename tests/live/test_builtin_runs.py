"""What a run on the built-in simulator reports, and how it ends."""
import os
import pty
import re
import subprocess

import pytest
from dpu_programs import BAD_AND_ENDLESS, ENDLESS
from live_support import ADDER, causes, rules, shown

LAUNCH = "start(1); OK(dpu_launch(set, DPU_SYNCHRONOUS));"
# The last tasklet to store its number wins, which in the default order is the second.
LAST_WINS = """.tasklets 2; .host output 8; .lock bit; .func main 8
take: acquire zero, bit, nz, take; move r0, id; sw zero, output, r0; release zero, bit, nz, .+1; ret"""
FETCH = 'DPU_FOREACH(set, dpu, at) OK(dpu_copy_from(dpu, "output", 0, out, 8));'


def related(finding):
    return {(note["location"]["file"], note["location"]["line"]): note["message"] for note in finding["related"]}


def test_findings_point_at_the_host_also_in_kept_traces(run, host):
    folder = host("""start(1);
                     OK(dpu_copy_to(set, "block", 0, in, 8));
                     OK(dpu_launch(set, DPU_SYNCHRONOUS));
                     DPU_FOREACH(set, dpu, at) OK(dpu_copy_from(dpu, "result", 0, out, 8));""",
                  program=""".noinit block 16; .noinit result 8; .wram buffer 16; .func main 8
                             call mram_read, block, buffer, 16; lw r0, zero, buffer+8; decide r0; ret""")
    report, _ = run(folder, 1, "--keep-traces", "kept", "--", "./host")
    found = {finding["rule"]: related(finding) for finding in report["findings"]}
    assert "nearest copy" in found["uninit-mram"]["host.c", 11] and "launched" in found["uninit-mram"]["host.c", 12]
    assert "fetches" in found["uninit-host-read"]["host.c", 13]
    assert run(folder, 1, "kept")[0]["findings"] == report["findings"]


@pytest.mark.heavy
@pytest.mark.parametrize("build", ["O0", "O2"])
@pytest.mark.parametrize("case", ["race-hidden-by-ticket-lock", "race-volatile-slot-counter"])
def test_schedules_find_a_race_and_not_in_its_repair(run, project, recorder, case, build):
    host = ["--", recorder, f"{build}/program.elf", "main.c"]
    folder = project(case, build)
    race = next(found for found in run(folder, 1, "--schedules", 20, *host)[0]["findings"]
                if found["rule"] == "data-race")
    if "seed" in race:
        first, second = (run(folder, 1, "--seed", race["seed"], *host) for _ in range(2))
        assert first == second and "data-race" in rules(first[0])
    run(project(f"clean-fixed-{case}", build), 0, "--schedules", 20, *host)


def test_a_host_that_fails_under_a_seed(run, host):
    folder = host(f"{LAUNCH} {FETCH} SHOW(out[0][0]); return out[0][0] != 1;", program=LAST_WINS)
    report, _ = run(folder, 1, "--schedules", 20, "--", "./host")
    finding, = (found for found in report["findings"] if found["severity"] == "warning")
    assert finding["rule"] == "schedule-dependent" and f"--seed {finding['seed']}" in finding["help"]
    assert shown(run(folder, 2, "--seed", finding["seed"], "--", "./host")[1]) == [0]


def test_other_bytes_alone_are_information(run, host):
    finding, = run(host(f"{LAUNCH} {FETCH}", program=LAST_WINS), 0, "--schedules", 20, "--", "./host")[0]["findings"]
    assert (finding["rule"], finding["severity"]) == ("schedule-dependent", "info")


def test_a_host_that_runs_only_once_is_not_blamed_on_a_schedule(run, host):
    report, _ = run(host(f'{LAUNCH} return !fopen("once", "wx");'), 2, "--schedules", 3, "--", "./host")
    assert (rules(report), causes(report)) == ([], ["no-schedules"])


@pytest.mark.parametrize("program, failing_runs", [(ADDER, "run > 0"), (LAST_WINS, "run == 3 || run == 5"),
                                                   (LAST_WINS, "run >= 3")])
def test_a_host_that_fails_by_itself_is_not_blamed_on_a_schedule(run, host, program, failing_runs):
    """The number of its run is among its input, so only repeating the runs can tell."""
    folder = host(f"""FILE* runs = fopen("runs", "a"); int run = ftell(runs); fputc(0, runs);
                      start(1); OK(dpu_copy_to(set, "output", 4, &run, 4)); OK(dpu_launch(set, DPU_SYNCHRONOUS));
                      {FETCH} return {failing_runs};""", program=program)
    report, _ = run(folder, 2, "--keep-traces", "kept", "--schedules", 9, "--", "./host")
    assert rules(report) == rules(run(folder, 2, "kept")[0]) == [] and set(causes(report)) == {"no-schedules"}


def test_it_is_said_when_inputs_differ(run, host):
    folder = host(f"""start(1); in[0][0] = getpid(); OK(dpu_copy_to(set, "input", 0, in, 8));
                      OK(dpu_launch(set, DPU_SYNCHRONOUS)); {FETCH}""")
    assert "under 3 of 3 seeds the host sent other input" in run(folder, 0, "--schedules", 3, "--", "./host")[1]


def test_a_build_without_debug_information_says_what_it_lacked(dpucheck, run, host):
    folder = host(LAUNCH)
    assert "rows and members" in run(folder, 0, "--", "./host")[0]["summary"]["not_checked"]
    assert "not checked without -g: bounds of locals" in dpucheck("--oneshot", "--", "./host", cwd=folder).stdout


def test_stop_on_error(run, host):
    report, _ = run(host(LAUNCH, program=BAD_AND_ENDLESS), 1, "--stop-on-error", "--timeout", 60, "--", "./host")
    assert (rules(report), causes(report)) == (["null-dereference"], ["stopped-on-error"])


def test_the_hosts_own_verdict_can_be_ignored(run, host):
    folder = host(f"{LAUNCH} return 3;")
    assert causes(run(folder, 2, "--", "./host")[0]) == ["host-failed"]
    run(folder, 0, "--ignore-host-status", "--write-baseline", "baseline.json", "--", "./host")
    assert (folder / "baseline.json").exists()
    run(host("start(1); return 3;"), 2, "--ignore-host-status", "--", "./host")


@pytest.mark.parametrize("bound, cause", [(["--max-instructions", 100_000], "stopped"),
                                          (["--timeout", 1], "timed-out")])
def test_an_endless_launch_is_bounded(run, host, bound, cause):
    assert causes(run(host(LAUNCH, program=ENDLESS), 2, *bound, "--", "./host")[0]) == [cause]


def test_a_smashed_return_address_ends_the_run(run, project):
    assert "out-of-bounds" in rules(run(project("oob-return-address", "O0"), 1, "--launch", "O0/program.elf")[0])


def test_a_terminal_sees_progress_and_each_finding_as_it_occurs(binary, host):
    folder = host(LAUNCH, program=BAD_AND_ENDLESS)
    ours, theirs = pty.openpty()
    with subprocess.Popen([binary, "--oneshot", "--timeout", "60", "--", "./host"], cwd=folder, stderr=theirs,
                          stdout=subprocess.DEVNULL, env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"}) as process:
        os.close(theirs)
        seen = ""
        while not re.search(r"Running: 1 DPU, launch 1, [\d,]+ instructions, 1 finding", seen):
            seen += os.read(ours, 4096).decode()
        process.terminate()
    os.close(ours)
    assert seen.count("null-dereference") == 1
