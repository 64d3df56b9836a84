"""Hosts that use our libdpu, with no SDK in reach."""
import re
import socket
import subprocess

import pytest
from dpu_elf import V1B
from dpu_programs import write_program
from live_support import causes, rules, shown

SEND = "DPU_FOREACH(set, dpu, at) { in[at][0] = 10 * at; OK(dpu_prepare_xfer(dpu, in[at])); }"
SEND += 'OK(dpu_push_xfer(set, kToDpu, "input", 0, 8, FLAGS));'
FETCH = "DPU_FOREACH(set, dpu, at) OK(dpu_prepare_xfer(dpu, out[at]));"
FETCH += 'OK(dpu_push_xfer(set, kFromDpu, "output", 0, 8, FLAGS));'
ROUND = (SEND + "OK(dpu_launch(set, DPU_SYNCHRONOUS));" + FETCH).replace("FLAGS", "0")
FAULT = ".host input 8; .func main 8; lw r0, zero, input; fault 3; ret"


@pytest.mark.parametrize("dpus, ranks", [(1, 1), (64, 1), (65, 2), (130, 3)])
def test_each_dpu_gets_its_own_data(run, host, dpus, ranks):
    report, output = run(host(f"""start({dpus}); {ROUND} DPU_FOREACH(set, dpu, at) SHOW(out[at][0]);
                                  OK(dpu_get_nr_ranks(set, &at)); SHOW(at); OK(dpu_free(set));"""), 0, "--", "./host")
    assert shown(output) == [10 * dpu + 1 for dpu in range(dpus)] + [ranks]
    assert (report["summary"]["traces"], report["simulator"], causes(report)) == (dpus, "builtin", [])


def test_ranks_broadcasts_and_symbols(run, host):
    _, output = run(host(f"""
        Program* program; DpuSymbol input;
        OK(dpu_alloc_ranks(2, "nrDpusPerCI=2", &set)); OK(dpu_load(set, "program", &program));
        OK(dpu_get_symbol(program, "input", &input)); SHOW(input.size);
        for (RankCursor rank = dpu_set_rank_iterator_from(&set); rank.hasCurrent; dpu_set_rank_iterator_next(&rank))
            OK(dpu_broadcast_to_symbol(rank.current, input, 0, &rank.count, 4, 0));
        OK(dpu_launch(set, DPU_SYNCHRONOUS)); {FETCH.replace("FLAGS", "0")}
        DPU_FOREACH(set, dpu, at) SHOW(out[at][0]);"""), 0, "--", "./host")
    assert shown(output) == [8, 1, 1, 2, 2]


def test_asynchronous_calls_and_callbacks_keep_their_order(run, host):
    later = (SEND + "OK(dpu_launch(set, DPU_ASYNCHRONOUS));" + FETCH).replace("FLAGS", "kCopyLater")
    folder = host(f"""start(66); {later} OK(dpu_callback(set, keep, NULL, kCallLater)); OK(dpu_sync(set));
                      SHOW(seen[0]); SHOW(seen[1]);
                      bool done, faulted; OK(dpu_status(set, &done, &faulted)); SHOW(done); SHOW(faulted);""", """
        uint32_t seen[2];
        DpuStatus keep(DpuSet rank, uint32_t index, void* _) { seen[index] = out[64 * index + 1][0]; return 0; }""")
    assert shown(run(folder, 0, "--", "./host")[1]) == [11, 651, 1, 0]


def test_a_rank_has_64_dpus_in_8_slices(run, host):
    _, output = run(host("""
        OK(dpu_alloc_ranks(2, NULL, &set)); OK(dpu_get_nr_dpus(set, &at)); SHOW(at);
        DpuSet rank = dpu_set_from_rank(&set.ranks[1]); uint64_t places = 0; OK(dpu_get_nr_dpus(rank, &at)); SHOW(at);
        DPU_FOREACH(rank, dpu, at) places |= 1ull << (8 * dpu_get_slice_id(dpu.dpu) + dpu_get_member_id(dpu.dpu));
        SHOW(places == UINT64_MAX); SHOW(dpu_get_rank(dpu.dpu) == set.ranks[1]);
        RankCursor only = dpu_set_rank_iterator_from(&dpu); SHOW(only.hasCurrent && only.current.dpu == dpu.dpu);
        OK(dpu_load(dpu, "program", NULL)); OK(dpu_launch(dpu, DPU_SYNCHRONOUS));"""), 0, "--", "./host")
    assert shown(output) == [128, 64, 1, 1, 1]


def test_copies_that_have_nothing_to_copy_succeed_and_a_refused_push_keeps_its_buffers(run, host):
    report, output = run(host(f"""
        start(1); {ROUND} SHOW(dpu_copy_to(set, "input", 0, NULL, 8)); SHOW(dpu_copy_to(set, "absent", 0, NULL, 8));
        OK(dpu_prepare_xfer(set, out[1])); SHOW(dpu_push_xfer(set, kFromDpu, "output", 0, 16, 0));
        SHOW(dpu_push_xfer(set, kFromDpu, "output", 0, 8, 0)); SHOW(out[1][0]);"""), 1, "--", "./host")
    assert (shown(output), set(rules(report))) == ([0, 29, 11, 0, 1], {"refused-call"})


def test_a_program_from_memory_is_checked(run, host):
    folder = host("""static uint8_t bytes[1 << 16]; size_t size = fread(bytes, 1, sizeof bytes, fopen("program", "r"));
                     unlink("program"); OK(dpu_alloc(1, NULL, &set)); OK(dpu_load_from_memory(set, bytes, size, NULL));
                     OK(dpu_launch(set, DPU_SYNCHRONOUS));""", program=".func main 8; move r0, 0; lw r0, r0, 4; ret")
    assert rules(run(folder, 1, "--", "./host")[0]) == ["null-dereference"]


def test_the_log_is_printed(run, host):
    folder = host("start(1); OK(dpu_launch(set, DPU_SYNCHRONOUS));"
                  "DPU_FOREACH(set, dpu, at) dpu_log_read(dpu, stdout);",
                  program=".wram format 4 0x6425; .func main 16; sw r22, -12, 65; call printf, format; ret")
    assert "=== DPU#0x0 ===\n65" in run(folder, 0, "--", "./host")[1]
    assert "65" in run(folder, 0, "--launch", "program")[1]


@pytest.mark.parametrize("sdk, codes", [("2020.3", [26, 11, 20]), ("2021.3", [27, 11, 21]), ("2024.1", [27, 11, 21]),
                                        ("2024.2", [29, 11, 23]), ("0.0", [29, 11, 23])])
def test_codes_are_those_of_the_hosts_sdk(run, host, sdk, codes):
    folder = host("""start(1); SHOW(dpu_copy_to(set, "absent", 0, in, 8));
                     SHOW(dpu_copy_to(set, "input", 8, in, 8));
                     SHOW(dpu_launch(set, DPU_SYNCHRONOUS));""", program=FAULT, sdk=sdk)
    report, output = run(folder, 1, "--", "./host")
    assert (shown(output), rules(report)) == (codes, ["dpu-fault", "refused-call", "refused-call"])


@pytest.mark.parametrize("call, code, words", [
    ('dpu_copy_to(set, "block", 0, in, 12)', 10, "a copy of 12 bytes to MRAM; the length must be a multiple of 8"),
    ('dpu_copy_to(set, "input", 2, in, 4)', 8, "the address must be a multiple of 4"),
    ('dpu_copy_to(set, "input", 4, in, 8)', 11, "offset 4 of `input`, which has 8 bytes"),
    ('dpu_copy_to(set, "private", 0, in, 8)', 29, "declare it `__host`"),
    ('dpu_copy_to(set, "inptu", 0, in, 8)', 29, "did you mean `input`?"),
    ('dpu_copy_from(set, "output", 0, out, 8)', 5, "copy from each DPU"),
    ('(dpu_prepare_xfer(set, in), dpu_push_xfer(set, kToDpu, "block", 0, 8, kCopyWhileRunning))', 14, "MRAM"),
    ("dpu_callback(set, NULL, NULL, kCallAside)", 37, "without DPU_CALLBACK_ASYNC"),
    ("dpu_launch(set, 2)", 22, "neither DPU_SYNCHRONOUS nor DPU_ASYNCHRONOUS"),
    ('dpu_load(set, "absent", NULL)', 2, "No such file"),
    ('dpu_load(set, "host.c", NULL)', 24, "host.c"),
    ("dpu_alloc(5000, NULL, &dpu)", 4, "5000 DPUs"),
    ("(dpu_free(set), dpu_launch(set, DPU_SYNCHRONOUS))", 5, "freed")])
def test_a_refusal_is_a_finding_on_the_hosts_line(run, host, call, code, words):
    report, output = run(host(f"start(1); {ROUND}\nSHOW({call});"), 1, "--fail-on", "info", "--", "./host")
    finding, = report["findings"]
    assert (shown(output), finding["rule"], finding["expression"]) == ([code], "refused-call", f"SHOW({call});")
    assert (finding["location"]["file"], finding["location"]["line"]) == ("host.c", 11) and words in finding["message"]
    assert finding["severity"] == ("info" if "dpu_alloc" in call else "error")


@pytest.mark.parametrize("profile, words", [
    ("sgXferEnable", "lacks `=`"), ("sgXferEnable=true,", "last comma"),
    ("sgXferMaxBlocksPerDpu=4", "without sgXferEnable"), ("nrThreadsPerRank=9", "more than 8")])
def test_a_mistaken_profile_is_refused(run, host, profile, words):
    report, output = run(host(f'start(1); {ROUND} SHOW(dpu_alloc(1, "{profile}", &set));'), 1, "--", "./host")
    finding, = report["findings"]
    assert (shown(output), finding["rule"]) == ([28], "refused-call") and words in finding["message"]


def test_dpus_that_were_loaded_apart_share_no_names(run, host):
    report, output = run(host("""
        OK(dpu_alloc(2, NULL, &set)); DPU_FOREACH(set, dpu, at) OK(dpu_load(dpu, "program", NULL));
        SHOW(dpu_copy_to(set, "input", 0, in, 8)); SHOW(dpu_copy_to(dpu, "input", 0, in, 8));
        OK(dpu_launch(set, DPU_SYNCHRONOUS));"""), 1, "--", "./host")
    assert (shown(output), rules(report)) == ([17, 0], ["refused-call"])


@pytest.mark.parametrize("comment, config", [
    (" // dpucheck: ignore refused-call -- on purpose", ""), ("", "rules: {refused-call: off}"),
    ("", "suppress: [{rule: refused-call, within: main, files: host.c, reason: on purpose}]"),
    ("", "overrides: [{files: host.c, rules: {refused-call: info}}]")])
def test_a_refusal_can_be_silenced_also_in_a_kept_run(run, host, comment, config):
    folder = host(f'start(1); {ROUND}\ndpu_copy_to(set, "block", 0, in, 12);')
    live, _ = run(folder, 1, "--keep-traces", "kept", "--", "./host")
    assert run(folder, 1, "kept")[0]["findings"] == live["findings"]
    (folder / "host.c").write_text((folder / "host.c").read_text().replace("12);", "12);" + comment))
    (folder / ".dpucheck.yaml").write_text(config)
    for source in ["kept"], ["--", "./host"]:
        assert "unused-suppression" not in rules(run(folder, 0, *source)[0])


def test_a_cut_executable_is_refused(run, host):
    folder = host("start(1);")
    (folder / "program").write_bytes((folder / "program").read_bytes()[:200])
    finding, = run(folder, 2, "--keep-traces", "kept", "--", "./host")[0]["findings"]
    assert [(frame["function"], frame["line"]) for frame in finding["stack"]] == [("start", 8), ("main", 10)]
    assert rules(run(folder, 2, "kept")[0]) == ["refused-call"]


def test_v1b(run, host):
    folder = host("start(1); OK(dpu_launch(set, DPU_SYNCHRONOUS));")
    write_program(folder / "program", ".func main 8; call mem_alloc, 63488; ret", V1B)
    assert rules(run(folder, 1, "--", "./host")[0]) == ["heap-exhausted"]


def test_threads_and_forks_and_scripts(run, host):
    folder = host("""pthread_t threads[4];
                     for (long n = 0; n < 4; ++n) pthread_create(&threads[n], NULL, work, NULL);
                     for (long n = 0; n < 4; ++n) pthread_join(threads[n], NULL);
                     fflush(stdout); start(1); if (fork() == 0) { work(NULL); exit(0); }
                     wait(NULL); OK(dpu_launch(set, DPU_SYNCHRONOUS));""", """
        void* work(void* unused) {
            DpuSet set, dpu; uint32_t at, word[2] = {6};
            OK(dpu_alloc(1, NULL, &set)); OK(dpu_load(set, "program", NULL)); OK(dpu_copy_to(set, "input", 0, word, 8));
            OK(dpu_launch(set, DPU_SYNCHRONOUS));
            DPU_FOREACH(set, dpu, at) OK(dpu_copy_from(dpu, "output", 0, word, 8));
            SHOW(word[0]); OK(dpu_free(set)); return NULL; }""")
    assert shown(run(folder, 0, "--", "sh", "-c", "./host && ./host")[1]) == [7] * 10


def test_a_host_may_give_its_functions_the_names_of_socket_calls(run, host):
    own = "".join(f"void {name}(void) {{ abort(); }}" for name in ("socket", "connect", "send", "recv"))
    assert shown(run(host(f"start(1); {ROUND} SHOW(out[0][0]);", own), 0, "--", "./host")[1]) == [1]


def test_a_crash_keeps_the_findings(run, host):
    folder = host("start(1); OK(dpu_launch(set, DPU_SYNCHRONOUS)); kill(getpid(), SIGKILL);",
                  program=".func main 8; move r0, 0; lw r0, r0, 4; ret")
    report, _ = run(folder, 2, "--ignore-host-status", "--", "./host")
    assert (rules(report), causes(report)) == (["null-dereference"], ["host-failed"])


def test_a_function_that_we_lack_is_named(run, host):
    folder = host("start(1); dpu_of_a_fork();", "void dpu_of_a_fork(void);")
    for choice in "builtin", "auto":
        report, output = run(folder, 2, "--simulator", choice, "--", "./host")
        assert "uncovered-import" in causes(report) and "`dpu_of_a_fork`" in output


def test_only_the_hosts_processes_reach_the_simulator(binary, host):
    folder = host('start(1); puts(getenv("LD_AUDIT")); fflush(stdout); getchar();'
                  'OK(dpu_launch(set, DPU_SYNCHRONOUS));')
    with subprocess.Popen([binary, "--oneshot", "--", "./host"], cwd=folder, stdin=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as process:
        with open(process.stderr.readline().strip(), "rb") as library, socket.socket(socket.AF_UNIX) as stranger:
            stranger.settimeout(60)
            stranger.connect(b"\0" + re.search(rb"dpucheck-[0-9a-fx]{16,}", library.read())[0])
            assert stranger.recv(1) == b""
        process.communicate("\n", timeout=60)
    assert process.returncode == 0


def test_what_runs_beside_a_host_needs_no_new_glibc(binary):
    images = [path for path in (binary.parent / "simulator" / "libdpu").iterdir()
              if path.is_file() and path.read_bytes().startswith(b"\x7fELF")]
    assert len(images) == 3
    assert max(int(minor) for path in images for minor in re.findall(rb"GLIBC_2\.(\d+)", path.read_bytes())) <= 28
