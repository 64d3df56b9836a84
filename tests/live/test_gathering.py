"""Scatter-gather copies."""
import pytest
from live_support import place, rules, shown

# DPU n has the blocks rows[2n] and rows[2n + 1], unless it is `idle`.
PICK = """uint32_t idle = -1, blocks = 2;
          bool pick(Block* block, uint32_t dpu, uint32_t index, void* rows) {
              *block = (Block){(uint8_t*)rows + 16 * dpu + 8 * (index % 2), 8}; return index < blocks && dpu != idle; }
          BlockFinder from = {pick, in, 0}, to = {pick, out, 0};"""
ON = "sgXferEnable=true,nrDpusPerCI=2"
SEND = 'dpu_push_sg_xfer(set, kToDpu, "block", 0, 16, &from, 0)'
LAUNCH = "OK(dpu_launch(set, DPU_SYNCHRONOUS));"
SHOW_ALL = "for (int n = 0; n < 8; ++n) SHOW(out[n][0]);"


def start(profile=ON):
    return (f'OK(dpu_alloc(4, "{profile}", &set)); OK(dpu_load(set, "program", NULL));'
            "for (int n = 0; n < 8; ++n) in[n][0] = n + 1;")


@pytest.mark.parametrize("flags", ["0", "kCopyLater"])
def test_each_dpu_gets_its_own_blocks(run, host, flags):
    folder = host(f"""{start()} OK(dpu_push_sg_xfer(set, kToDpu, "block", 0, 16, &from, {flags})); {LAUNCH}
                      OK(dpu_push_sg_xfer(set, kFromDpu, "copy", 0, 16, &to, {flags})); OK(dpu_sync(set));
                      {SHOW_ALL}""", PICK)
    assert shown(run(folder, 0, "--", "./host")[1]) == [1, 2, 3, 4, 5, 6, 7, 8]


def test_a_push_on_one_rank_counts_dpus_in_the_allocation(run, host):
    folder = host(f"""{start()} DpuSet rank = dpu_set_from_rank(&set.ranks[1]); OK({SEND.replace("set", "rank")});
                      {LAUNCH} OK(dpu_push_sg_xfer(set, kFromDpu, "copy", 0, 16, &to, 0)); {SHOW_ALL}""", PICK)
    assert shown(run(folder, 0, "--", "./host")[1]) == [0, 0, 0, 0, 5, 6, 7, 8]


def test_without_the_length_check_blocks_may_be_absent_or_long(run, host):
    folder = host(f"""{start()} OK({SEND}); for (int n = 0; n < 8; ++n) in[n][0] += 10;
                      idle = 1; OK(dpu_push_sg_xfer(set, kToDpu, "block", 0, 8, &from, kGatherAnyLength)); idle = -1;
                      {LAUNCH} OK(dpu_push_sg_xfer(set, kFromDpu, "copy", 0, 16, &to, 0)); {SHOW_ALL}""", PICK)
    assert shown(run(folder, 0, "--", "./host")[1]) == [11, 2, 3, 4, 15, 6, 17, 8]


@pytest.mark.parametrize("profile, base", [("sgXferEnable=yes", ""), ("", "sgXferEnable=1")])
def test_ways_to_switch_it_on(run, host, monkeypatch, profile, base):
    monkeypatch.setenv("UPMEM_PROFILE_BASE", base)
    run(host(f"{start(profile)} OK({SEND}); {LAUNCH}", PICK), 0, "--", "./host")


@pytest.mark.parametrize("profile, before, call, code, words", [
    ("sgXferEnable=false", "", SEND, 41, "sgXferEnable=true"),
    ("sgXferEnable=0", "", SEND, 41, "sgXferEnable=true"),
    (ON, "blocks = 1;", SEND, 40, "do not add up"),
    (ON, "blocks = 5;", SEND, 39, "number of DPUs"),
    (ON + ",sgXferMaxBlocksPerDpu=1", "", SEND, 39, "sgXferMaxBlocksPerDpu"),
    (ON, "DPU_FOREACH(set, dpu, at);", SEND.replace("set", "dpu"), 1, "single DPU"),
    (ON, "blocks = 1;", 'dpu_push_sg_xfer(set, kToDpu, "input", 0, 8, &from, 0)', 42, "of WRAM")])
def test_refusals(run, host, profile, before, call, code, words):
    report, output = run(host(f"{start(profile)} {LAUNCH} {before}\nSHOW({call});", PICK), 1, "--", "./host")
    assert (shown(output), rules(report)) == ([code], ["refused-call"])
    assert place(report["findings"][0]) == ("host.c", 11) and words in report["findings"][0]["message"]
