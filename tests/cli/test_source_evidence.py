"""Verdicts that rest on the source, shown by changing it in ways that leave each token in its place."""
import json
from pathlib import Path

import pytest
from cli_support import places, report
from corpus_builds import builds_in


def edited(folder, old, new):
    source = folder / "main.c"
    assert len(old) == len(new) and old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    return folder


def rules(parsed):
    return {finding["rule"] for finding in parsed["findings"]}


@pytest.mark.parametrize("build", ["O0", "O2"])
def test_a_flag_must_be_volatile(dpucheck, project, build):
    folder = edited(project("clean-spin-flag-macro", build), "(volatile uint32_t *)", "(         uint32_t *)")
    assert rules(report(dpucheck, folder)) == {"data-race"}


@pytest.mark.parametrize("build", ["O0", "O2"])
@pytest.mark.parametrize("case, old, new, found", [
    ("race-while-scans-bids-once", "while (t < NR_TASKLETS) {", "for (;t<NR_TASKLETS;t++){", {"data-race"}),
    ("clean-poll-while-advances-when-ready", "while (t < NR_TASKLETS) {", "for (;t<NR_TASKLETS;t++){", set())])
def test_the_keyword_of_a_loop_decides_nothing(dpucheck, project, build, case, old, new, found):
    assert rules(report(dpucheck, edited(project(case, build), old, new), status=len(found))) == found


@pytest.mark.parametrize("case", sorted({Path(case).name for case, _ in builds_in("cases", "hard", "wild")
                                         if "/clean-" in case}))
def test_a_correct_program_without_its_sources_gets_no_error_or_warning(dpucheck, project, case):
    for build in "O0", "O2":
        folder = project(case, build, build)
        for source in folder.glob("*.[ch]"):
            source.unlink()
        if (folder / build).exists():
            found = json.loads(dpucheck("--oneshot", "--format", "json", cwd=folder).stdout)["findings"]
            assert [one["message"] for one in found if one["severity"] in ("error", "warning")] == []


def test_a_hoisted_load_counts_in_the_tasklets_that_use_it(dpucheck, project):
    folder = edited(project("clean-owner-applies-offset"), "(me() == 0 && value > 50)", "(me() != 0 || value > 50)")
    finding, = report(dpucheck, folder)["findings"]
    assert (finding["rule"], finding["related"][0]["location"]["line"]) == ("data-race", 14)


@pytest.mark.parametrize("case, message", [
    ("oob-row-sentinel", "write of `runs[0][16]`, one element past the end"),
    ("oob-member-queue", "write of `next.vertex[8]`, one element past the end"),
    ("oob-row-dma", "DMA of 40 bytes into `lines[2]`, running 8 bytes past the end"),
    ("oob-constant-stats-slot", "write of `counters[6]`, 3 elements past the end"),
    ("oob-constant-filter-tap", "read of `taps[4]`, one element past the end")])
@pytest.mark.parametrize("build", ["O0", "O2"])
def test_the_array_that_was_indexed_is_named(dpucheck, project, case, build, message):
    assert report(dpucheck, project(case, build))["findings"][0]["message"] == message


def test_the_first_bad_element_is_named(dpucheck, project):
    finding, = report(dpucheck, project("host-short-mram-vector"))["findings"]
    assert "read from `b[8]` here" in [note["message"] for note in finding["related"]]


def test_without_the_source_a_row_cannot_be_judged(dpucheck, project):
    folder = project("oob-row-sentinel")
    (folder / "main.c").unlink()
    parsed = report(dpucheck, folder, status=2)
    problem, = parsed["problems"]
    assert places(parsed) == [] and problem["cause"] == "missing-source" and "--path-map" in problem["message"]


@pytest.mark.parametrize("case", sorted({case for case, _ in builds_in("cases", "hard", "wild")}))
def test_an_absent_source_makes_neither_a_finding_nor_a_pass(dpucheck, project, case):
    def check():
        done = dpucheck("--oneshot", "--format", "json", cwd=folder)
        findings = json.loads(done.stdout)["findings"]
        return done.returncode, {one["rule"] for one in findings if one["severity"] != "info"}

    for build in "O0", "O2":
        folder = project(Path(case).name, build, build)
        if not (folder / build).exists():
            continue
        status, found = check()
        for source in folder.glob("*.[ch]"):
            source.write_text("// One more line.\n" + source.read_text())
        after, found_after = check()
        assert after in (status, 2) and (found_after <= found or "/clean-" not in case)


@pytest.mark.parametrize("build", ["O0", "O2"])
def test_a_source_that_has_only_lost_its_comments_still_counts(dpucheck, project, build):
    folder = project("oob-row-sentinel", build)
    before = places(report(dpucheck, folder))
    lines = (folder / "main.c").read_text().splitlines(keepends=True)
    (folder / "main.c").write_text("".join(line for line in lines if line.strip() and not line.startswith("//")))
    parsed = report(dpucheck, folder)
    assert places(parsed) == before and [problem["kind"] for problem in parsed["problems"]] == ["note"]


def test_a_kept_run_knows_which_lines_of_such_a_source_were_changed(dpucheck, project, recorder):
    folder = project("clean-matrix-2d", "O0")
    text = (folder / "main.c").read_text()
    (folder / "commands").write_text(text)
    (folder / "main.c").write_text(text.split("\n", 3)[3].replace("    return 0;", "return 0;"))
    live = report(dpucheck, folder, "--keep-traces", "kept", "--", recorder, "O0/program.elf", "commands", status=2)
    assert "lines have changed" in live["problems"][0]["message"]
    assert live["problems"][0] in report(dpucheck, folder, "kept", status=2)["problems"]


@pytest.mark.parametrize("case, found", [("clean-dma-length-masked-up", set()),
                                         ("dma-size-masked-to-four", {"dma-size"})])
def test_a_length_whose_mask_the_optimiser_has_dropped(dpucheck, project, case, found):
    assert rules(report(dpucheck, project(case), status=len(found))) == found


@pytest.mark.parametrize("old, new, words", [
    ("uint32_t length;\n", "uint16_t length;\n", "`length` was compiled as `uint32_t`"),
    ("uint32_t length;\n}", "uint32_t length, spare;\n}", "the member `spare` was not compiled")])
def test_a_structure_that_no_longer_matches(dpucheck, project, old, new, words):
    folder = project("oob-into-its-descriptor")
    (folder / "main.c").write_text((folder / "main.c").read_text().replace(old, new, 1))
    problem, = report(dpucheck, folder, status=2)["problems"]
    assert problem["cause"] == "edited-source" and words in problem["message"]


def test_a_note_can_show_its_callers(dpucheck, project):
    folder = project("clean-mram-own-half-word", "O0")
    (folder / ".dpucheck.yaml").write_text(
        "rules: {shown: {event: dma, when: function == 'store', message: m,"
        " notes: [{at: site, text: before, callers: true}]}}")
    notes = [note["message"] for finding in report(dpucheck, folder)["findings"] for note in finding["related"]]
    assert "before: `store` is called here" in notes
