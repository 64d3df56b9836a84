"""Copies that leave their buffer, buffers that change while they are queued, and those that are never pushed."""
import pytest
from live_support import frames, notes, place, rules, shown

START = "start(1); DPU_FOREACH(set, dpu, at);"
LAUNCH = "OK(dpu_launch(set, DPU_SYNCHRONOUS));"
# Fetches all 16 bytes of `block`, and branches on the word at OFFSET.
DECIDES = """.noinit block 16; .wram buffer 16; .func main 8
call mram_read, block, buffer, 16; lw r0, zero, buffer+OFFSET; decide r0; ret"""
FILLS = ".mram copy 4096; .wram buffer 16; .func main 8; call mram_read, copy, buffer, 16; ret"
QUEUE = 'OK(dpu_broadcast_to(set, "block", 0, bytes, 16, kCopyLater));'


def only_finding(run, folder, status=1):
    finding, = run(folder, status, "--", "./host")[0]["findings"]
    return finding


@pytest.mark.parametrize("allocation", ["malloc(12)", "calloc(3, 4)", "realloc(malloc(100), 12)"])
def test_a_fetch_past_a_block_names_the_line_that_allocated_it(run, host, allocation):
    finding = only_finding(run, host(f"""{START} {LAUNCH}
                                         char* bytes = {allocation};
                                         OK(dpu_copy_from(dpu, "copy", 0, bytes, 16));"""))
    assert (finding["rule"], finding["severity"], place(finding)) == ("host-buffer-overrun", "error", ("host.c", 12))
    assert finding["message"] == "the copy from the DPU writes 4 bytes past the end of a block of 12 bytes"
    assert notes(finding) == [("host.c", 11, "allocated here")]


def test_a_fetch_past_a_global_names_it_and_shows_the_hosts_stack(run, host):
    finding = only_finding(run, host(f"{START} {LAUNCH}\nfetch();", """
        char small[12] __attribute__((aligned(64)));
        void fetch(void) { OK(dpu_copy_from(dpu, "copy", 0, small, 16)); }"""))
    assert finding["message"] == "the copy from the DPU writes 4 bytes past the end of `small` (12 bytes)"
    assert frames(finding["stack"]) == [("fetch", 7), ("main", 11)]
    assert notes(finding) == [("host.c", 7, "declared here")]


def test_the_hosts_heap_is_not_damaged(run, host):
    report, output = run(host(f"""{START} {LAUNCH} char *bytes = malloc(24), *next = memset(malloc(24), 9, 24);
                                  OK(dpu_copy_from(dpu, "copy", 0, bytes, 4096));
                                  SHOW(next[0]); free(next); free(bytes); free(malloc(5000));""", program=FILLS),
                         1, "--", "./host")
    assert (rules(report), shown(output)) == (["host-buffer-overrun"], [9])


def test_a_fetch_into_a_freed_block(run, host):
    finding = only_finding(run, host(f"""{START} {LAUNCH} char* bytes = malloc(2000);
                                         free(bytes);
                                         OK(dpu_copy_from(dpu, "copy", 0, bytes, 16));"""))
    assert finding["message"] == "the copy from the DPU writes 16 bytes into a freed block of 2000 bytes"
    assert notes(finding) == [("host.c", 10, "allocated here"), ("host.c", 11, "freed here")]


def send_padded(host, offset):
    return host(f"""{START} char* bytes = calloc(12, 1);
                    OK(dpu_copy_to(set, "block", 0, bytes, 16));
                    {LAUNCH}""", program=DECIDES.replace("OFFSET", str(offset)))


def test_padding_that_the_dpu_ignores_is_fine(run, host):
    assert rules(run(send_padded(host, 8), 0, "--", "./host")[0]) == []


def test_padding_arrives_undefined_also_in_a_kept_run(run, host):
    folder = send_padded(host, 12)
    finding, = run(folder, 1, "--keep-traces", "kept", "--", "./host")[0]["findings"]
    assert (finding["rule"], place(finding)) == ("host-buffer-overrun", ("host.c", 11))
    assert finding["message"] == ("the copy reads 4 bytes past the end of a block of 12 bytes, "
                                  "and the DPU relies on them")
    assert ("host.c", 10, "allocated here") in notes(finding) and frames(finding["stack"]) == [("main", 11)]
    assert run(folder, 1, "kept")[0]["findings"] == [finding]


@pytest.mark.parametrize("buffer", ["struct { char bytes[12], more[64]; } local = {0}; char* bytes = local.bytes;",
                                    "char* bytes = sbrk(4096);"])
def test_a_buffer_of_unknown_extent_is_not_judged(run, host, buffer):
    folder = host(f"""{START} {buffer} OK(dpu_copy_to(set, "block", 0, bytes, 16)); {LAUNCH}
                      OK(dpu_copy_from(dpu, "block", 0, bytes, 16));""", program=DECIDES.replace("OFFSET", "12"))
    assert rules(run(folder, 0, "--", "./host")[0]) == []


@pytest.mark.parametrize("misuse, word, more", [("bytes[3] = 1;", "changed", []),
                                                ("free(bytes);", "freed", [("host.c", 12, "freed here")])])
def test_a_queued_copy_owns_its_buffer(run, host, misuse, word, more):
    finding = only_finding(run, host(f"""{START} char* bytes = calloc(16, 1);
                                         {QUEUE}
                                         {misuse}
                                         {LAUNCH}"""))
    assert (finding["rule"], place(finding)) == ("async-buffer-reuse", ("host.c", 11))
    assert f"is {word} before" in finding["message"]
    assert sorted(notes(finding)) == [("host.c", 10, "allocated here"), *more]


@pytest.mark.parametrize("statements", [
    f"{QUEUE} OK(dpu_sync(set)); change(set, 0, bytes); free(bytes);",
    f"{QUEUE} {LAUNCH} change(set, 0, bytes);",
    f"OK(dpu_callback(set, change, bytes, kCallLater)); {QUEUE}",
    f"{QUEUE} OK(dpu_callback(set, change, bytes, kCallLater)); OK(dpu_callback(set, drop, bytes, kCallLater));"],
    ids=["after a sync", "after a synchronous call", "in an earlier callback", "in a later callback"])
def test_when_the_buffer_is_the_hosts_own(run, host, statements):
    folder = host(f"{START} char* bytes = calloc(16, 1); {statements} {LAUNCH}", """
        DpuStatus change(DpuSet set, uint32_t index, void* bytes) { ++*(char*)bytes; return 0; }
        DpuStatus drop(DpuSet set, uint32_t index, void* bytes) { free(bytes); return 0; }""")
    assert rules(run(folder, 0, "--", "./host")[0]) == []


@pytest.mark.parametrize("ending", ["OK(dpu_free(set));", ""])
def test_a_buffer_that_is_launched_without_a_push(run, host, ending):
    finding = only_finding(run, host(f"{START}\nOK(dpu_prepare_xfer(dpu, in));\n{LAUNCH}\n{ending}"))
    assert (finding["rule"], finding["severity"], place(finding)) == ("unpushed-buffer", "warning", ("host.c", 11))
    assert notes(finding) == [("host.c", 12, "launched here")]


def test_without_a_launch_it_is_only_information(run, host):
    finding = only_finding(run, host(f"{START} {LAUNCH} OK(dpu_prepare_xfer(dpu, out)); OK(dpu_free(set));"), 0)
    assert (finding["rule"], finding["severity"]) == ("unpushed-buffer", "info")


def test_a_buffer_may_be_prepared_before_the_launch_that_fills_it(run, host):
    folder = host(f"""{START} OK(dpu_prepare_xfer(dpu, out)); {LAUNCH}
                      OK(dpu_push_xfer(set, kFromDpu, "output", 0, 8, 0)); OK(dpu_free(set));""")
    assert rules(run(folder, 0, "--", "./host")[0]) == []
