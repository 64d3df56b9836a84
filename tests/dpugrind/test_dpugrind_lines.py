"""The expected first lines are those of dpugrind 2020.3, but for the stack size, which is the executable's."""
import json
import re

import pytest

TRACE = "O2/trace-0000-00"
SEED = ("Invalid WRAM read of size 4 starting at 0x000000ec\n\tby thread 00\n"
        "\tat 0x80000108: scale (main.c:11)\n\tby 0x80000160: main (main.c:16)\n\n\n")
ENTRY = r"[^\t\n]+\n(\tby HOST\n|\tby thread \d\d\n\tat FRAME(\tby FRAME)*)\n\n?".replace(
    "FRAME", r"0x[0-9a-f]{8}: \S+ \(.+:\d+\)\n")


def findings(dpucheck, folder, *arguments):
    return json.loads(dpucheck("--oneshot", "O2", "--format", "json", *arguments, cwd=folder).stdout)["findings"]


def test_i_alone_is_dpugrind(dpucheck, project):
    folder = project("seed-array")
    for arguments in (["-i", TRACE, "--aligned-mram"], ["--oneshot", "O2", "--format", "dpugrind"]):
        result = dpucheck(*arguments, cwd=folder)
        assert (result.returncode, result.stdout, result.stderr) == (1, SEED, "")
    assert dpucheck("-i", TRACE, "--fail-on", "never", cwd=folder).returncode == 0
    assert dpucheck("-i", TRACE, "--print-trace-count", cwd=folder).stdout == "[#0x000002b3] " + SEED


def test_a_clean_run_prints_nothing(dpucheck, project):
    result = dpucheck("-i", TRACE, cwd=project("clean-vector-add"))
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize("case, line, thread, blank_lines", [
    ("oob-global-last", "Invalid WRAM write of size 4 starting at 0x000000fc", 0, 2),
    ("use-after-return-view", "Invalid WRAM read of size 4 starting at 0x000000f0", 0, 2),
    ("cross-stack-index-overrun",
     "Unauthorized WRAM write in another thread stack, of size 4 starting at 0x000004c8", 0, 1),
    ("dma-alignment-mram-odd-split",
     "Unaligned MRAM read of size 64 starting at 0x0000003c (realigned at 0x00000038)", 1, 1),
    ("dma-alignment-wram-after-header",
     "Unaligned WRAM write of size 32 starting at 0x0000001c (realigned at 0x00000018)", 0, 1),
    ("dma-oob-past-mram", "Out of bounds MRAM write of size 64 starting at 0x08000000", 0, 1),
    ("stack-underflow-unbalanced-assembly",
     "Stack underflow detected (stack base: 0x0100, stack size: 0x0400, stack pointer: 0x00000098)", 0, 1),
])
def test_counterparts(dpucheck, project, case, line, thread, blank_lines):
    output = dpucheck("-i", TRACE, cwd=project(case)).stdout
    assert re.search(rf"^{re.escape(line)}\n\tby thread {thread:02}\n(\t.*\n)+\n{{{blank_lines}}}(?!\n)", output, re.M)


def test_every_finding_of_the_corpus_has_the_shape(dpucheck, corpus):
    starts = set()
    for case in sorted((corpus / "cases").iterdir()):
        if case.name.startswith("clean-"):
            continue
        output = dpucheck("--oneshot", "--format", "dpugrind", cwd=case).stdout
        assert re.fullmatch(f"({ENTRY})+", output), case.name
        starts |= set(re.findall(r"^\S+(?: [MW]RAM| overflow)?", output, re.M))
    assert starts >= {"Uninitialized WRAM", "Uninitialized MRAM", "Stack overflow", "data-race:", "deadlock:"}


def test_t_selects_before_merging(dpucheck, project):
    folder = project("dma-alignment-mram-odd-split")
    whole = findings(dpucheck, folder)[0]
    assert whole["tasklets"] == [1, 3]
    first, third = (findings(dpucheck, folder, "-t", n)[0] for n in (1, 3))
    assert (first["tasklets"], third["tasklets"]) == ([1], [3])
    assert first["count"] + third["count"] == whole["count"]
    assert dpucheck("-i", TRACE, "-t", 0, "-t", 3, cwd=folder).stdout.startswith(
        "Unaligned MRAM read of size 64 starting at 0x000000b4 (realigned at 0x000000b0)\n\tby thread 03\n")
    assert dpucheck("-i", TRACE, "-t", 20, cwd=folder).stdout == ""


@pytest.mark.parametrize("text", ["all", "24", "1x"])
def test_t_must_name_a_tasklet(dpucheck, project, text):
    result = dpucheck("-i", TRACE, "-t", text, cwd=project("seed-array"))
    assert result.returncode == 2 and "-t needs a tasklet's number" in result.stderr


def test_restrict_mram_forbids_the_heap_alone(dpucheck, project):
    assert findings(dpucheck, project("clean-mram-variables"), "--restrict-mram") == []
    folder = project("clean-vector-add")
    found = findings(dpucheck, folder, "--restrict-mram")
    assert {finding["rule"] for finding in found} == {"restricted-mram"}
    by_host = r"\[#0x00000000\] Invalid MRAM write of size \d+ starting at 0x\w{8}\n\tby HOST\n\n\n"
    assert re.match(by_host, dpucheck("-i", TRACE, "--restrict-mram", "--print-trace-count", cwd=folder).stdout)
    assert "HOST" not in dpucheck("-i", TRACE, "--restrict-mram", "-t", 0, cwd=folder).stdout
    (folder / ".dpucheck.yaml").write_text("rules: {restricted-mram: warning}\n")
    assert findings(dpucheck, folder) == found
