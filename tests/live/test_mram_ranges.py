"""Who wrote and who read each range of MRAM: findings, leads when the host fails, and the map."""
import re

import pytest
from live_support import causes, notes, place, rules

LAUNCH = "OK(dpu_launch(set, DPU_SYNCHRONOUS));"
READS_64 = """.noinit data 128; .wram buffer 64; .func main 8
call mram_read, data, buffer, 64; lw r0, zero, buffer+32; ret"""
PASSES = {"good ? 0 : 1": "0"}


@pytest.mark.parametrize("case, rule, line, message, copies", [
    ("layout-fetch-second-input", "unfetched-output", 18,
     "the kernel wrote bytes 512 to 767 of the MRAM heap here, which nothing reads; the host fetches 256 to 511, "
     "which is its own input from line 22", [27, 22]),
    ("layout-fetch-shifted", "unfetched-output", 20,
     "the kernel wrote bytes 480 to 511 of the MRAM heap here, which nothing reads; the host fetches 512 to 991, "
     "of which 960 to 991 nobody wrote", [22]),
    ("layout-fetch-short", "unfetched-output", 19,
     "the kernel wrote bytes 2048 to 3071 of the MRAM heap here, which nothing reads; the host fetches 1024 to 2047",
     [23]),
    ("layout-loop-into-next", "mram-region-overrun", 16,
     "the kernel reads on into bytes 384 to 447 of the MRAM heap, which start another array", [21, 22])],
    ids=["elsewhere", "shifted", "short", "overrun"])
def test_a_range_is_named_in_the_users_terms(run, labelled, case, rule, line, message, copies):
    folder = labelled(case, PASSES)
    report, output = run(folder, 0, "--keep-traces", "kept", "--", "./host")
    finding, = (found for found in report["findings"] if found["rule"] == rule)
    assert (finding["severity"], place(finding), finding["message"]) == ("info", ("main.c", line), message)
    assert [place(note) for note in finding["related"]] == [("host.c", copy) for copy in copies]
    assert "no error explains" not in output and run(folder, 0, "kept")[0]["findings"] == report["findings"]


def test_input_that_is_sent_to_the_wrong_offset(run, host):
    folder = host(f'start(1);\nOK(dpu_copy_to(set, "data", 16, in, 64));\n{LAUNCH}', program=READS_64)
    finding, = run(folder, 0, "--", "./host")[0]["findings"]
    assert (finding["rule"], finding["severity"], place(finding)) == ("unread-input", "info", ("host.c", 11))
    assert finding["message"] == ("the host sends bytes 16 to 79 of `data`, and the kernel never reads 64 to 79; "
                                  "it reads 0 to 15, which nobody wrote")


@pytest.mark.parametrize("status", [0, 1])
def test_what_correct_programs_do_too_is_shown_only_when_the_host_fails(run, host, status):
    folder = host(f'start(1); OK(dpu_copy_to(set, "data", 0, in, 96)); {LAUNCH} return {status};', program=READS_64)
    report, output = run(folder, 2 * status, "--", "./host")
    assert [(found["rule"], found["severity"]) for found in report["findings"]] == [("unread-input", "hint")] * status
    assert ("the host failed, and no error explains why; the first finding is a lead" in output) == bool(status)


def test_leads_come_before_other_findings(run, labelled):
    folder = labelled("layout-fetch-shifted")
    (folder / ".dpucheck.yaml").write_text(
        "rules: {loads: {event: host-call, when: api.action == 'load', severity: warning, message: a load}}")
    report, output = run(folder, 2, "--", "./host")
    assert (sorted(rules(report)[:2]), rules(report)[2:]) == (["unfetched-output", "uninit-host-read"], ["loads"])
    assert causes(report) == ["host-failed"] and "the first 2 findings are leads" in output


def test_a_failure_without_leads_points_to_the_map(run, host):
    assert "no error explains why; --stats shows" in run(host(f"start(1); {LAUNCH} return 1;"), 2, "--", "./host")[1]


def test_a_failure_that_an_error_explains_needs_no_leads(run, host):
    folder = host(f"start(1); {LAUNCH} return 1;", program=".func main 8; move r0, 0; lw r0, r0, 4; ret")
    assert "no error explains" not in run(folder, 2, "--", "./host")[1]


def test_uninitialised_mram_has_its_offset_and_the_copies_around_it(run, labelled):
    folder = labelled("layout-loop-into-next", {"0, credits, sizeof credits": "0, credits, 320"})
    finding, = (found for found in run(folder, 2, "--", "./host")[0]["findings"] if found["rule"] == "uninit-mram")
    assert {("main.c", 16, "fetched here, from offset 380 of the MRAM heap"),
            ("host.c", 21, "the host's nearest copy has bytes 0 to 319"),
            ("host.c", 22, "the next copy starts only at byte 384")} <= set(notes(finding))


def test_the_statistics_have_a_map_of_mram(dpucheck, run, labelled):
    folder = labelled("layout-fetch-second-input", PASSES)
    program, = run(folder, 0, "--stats", "--", "./host")[0]["stats"]["programs"]
    keys = "offset", "size", "sent_at", "read_bytes", "written_bytes", "written_at", "fetched_at"
    assert [tuple(row[key] for key in keys) for row in program["mram"]] == [
        (0, 256, "host.c:21", 256, 0, "", ""), (256, 256, "host.c:22", 256, 0, "", "host.c:27"),
        (512, 256, "", 0, 256, "main.c:18", "")]
    text = dpucheck("--oneshot", "--stats", "--", "./host", cwd=folder).stdout
    assert re.search(r"^heap +256 to 511 +host.c:22 +all +- +host.c:27$", text, re.MULTILINE)
