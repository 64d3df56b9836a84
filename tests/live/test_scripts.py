"""A kept run holds what repeats it, and repeating it gives the same run or an error."""
import json
import random
import struct
import subprocess

import pytest
from dpu_programs import write_program
from live_support import causes, rules

KEEP = ["--keep-traces", "kept"]
HEAP = "DPU_MRAM_HEAP_POINTER_NAME"
HEAD_BYTES, STRETCH = 32, 5  # Of a script, and the kind of its entries that hold slices.
RANDOM_BLOCK = "static int block[1 << 18]; for (int i = 0; i < 1 << 18; ++i) block[i] = rand();"


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def rewrite(script, change):
    """With a checksum that fits."""
    plain = bytearray(subprocess.run(["zstd", "-dc", script], capture_output=True, check=True).stdout)
    change(plain)
    script.write_bytes(subprocess.run(["zstd", "-c", f"--stream-size={len(plain)}"], input=bytes(plain),
                                      capture_output=True, check=True).stdout)


def entries(plain):
    at = HEAD_BYTES
    while at < len(plain):
        kind, size = struct.unpack_from("<II", plain, at)
        yield kind, at + 8
        at += 8 + size


@pytest.mark.parametrize("order", [[], ["--seed", 3]])
@pytest.mark.parametrize("case",
                         ["race-missing-barrier", "deadlock-lock-order", "clean-every-type", "clean-buddy-tree"])
def test_a_check_of_the_kept_run_gives_the_runs_report(run, project, recorder, dpucheck, case, order):
    folder = project(case)
    live = dpucheck("--oneshot", "--format", "json", "--stats", *KEEP, *order, "--", recorder, "O2/program.elf",
                    "main.c", cwd=folder)
    again, _ = run(folder, live.returncode, "kept", "--stats")
    for key in ("findings", "summary", "stats"):
        assert again[key] == json.loads(live.stdout)[key]


def test_keeping_changes_nothing_in_the_report(run, project, recorder):
    folder = project("race-missing-barrier")
    host = ["--", recorder, "O2/program.elf", "main.c"]
    kept, errors = run(folder, 1, *KEEP, *host)
    assert kept == run(folder, 1, *host)[0]
    assert "dpucheck: kept " in errors and " kB in kept" in errors


def test_what_the_counter_gave_is_repeated(dpucheck, run, host):
    folder = host('start(1); OK(dpu_launch(set, DPU_SYNCHRONOUS));'
                  'DPU_FOREACH(set, dpu, at) OK(dpu_copy_from(dpu, "output", 0, out, 4)); SHOW(out[0][0]);',
                  program=""".host output 4; .wram buffer 2048; .mram block 2048; .func main 8; move r1, 3
                  time_cfg zero, r1; call mram_read, block, buffer, 2048; time r0; sw zero, output, r0; ret""")
    _, errors = run(folder, 0, *KEEP, "--", "./host")
    answer = dpucheck("--oneshot", "kept", "--why", "output", "--format", "json", cwd=folder)
    assert f"<{json.loads(answer.stdout)['value']}>" in errors and "<0>" not in errors


@pytest.mark.parametrize("copy", [f'OK(dpu_broadcast_to(set, {HEAP}, 8, block, sizeof block, kCopyLater));',
                                  f"DPU_FOREACH(set, dpu, at) OK(dpu_copy_to(dpu, {HEAP}, 8, block, sizeof block));"])
def test_data_for_many_dpus_is_stored_once(run, host, copy):
    folder = host(f"start(70); {RANDOM_BLOCK} {copy} OK(dpu_launch(set, DPU_SYNCHRONOUS));")
    run(folder, 0, *KEEP, "--", "./host")
    assert 1 << 20 < size_of(folder / "kept") < 1.2 * (1 << 20)
    assert run(folder, 0, "kept")[0]["summary"]["traces"] == 70


def test_a_script_does_not_grow_with_a_broadcast(dpucheck, run, host):
    folder = host(f"""start(2); enum {{ kWords = 5 << 20 }}; int* words = malloc(4 * kWords);
        for (int i = 0; i < kWords; ++i) words[i] = i;
        OK(dpu_copy_to(set, {HEAP}, 8, words, 4 * kWords)); OK(dpu_launch(set, DPU_SYNCHRONOUS));""")
    run(folder, 0, *KEEP, "--", "./host")
    script = folder / "kept/trace-0000-01.zst"
    assert script.stat().st_size < 1500
    for word in (0, (1 << 18) - 1, 1 << 18, 3_000_001, (5 << 20) - 1):
        answer = dpucheck("--oneshot", script, "--why", f"DPU_MRAM_HEAP_POINTER+{8 + 4 * word}", "--format", "json")
        assert json.loads(answer.stdout)["value"] == str(word)


def test_each_repeat_of_a_broadcast_starts_from_what_was_sent(run, host):
    program = """.wram buffer 8; .mram block 65536; .func main 8; call mram_read, block, buffer, 8
        lw r0, zero, buffer; add r0, r0, 1; sw zero, buffer, r0; call mram_write, buffer, block, 8; ret"""
    folder = host(f"""start(5); {RANDOM_BLOCK} for (int round = 0; round < 4; ++round) {{
        OK(dpu_copy_to(set, "block", 0, block + round % 2, 65536)); OK(dpu_launch(set, DPU_SYNCHRONOUS)); }}""",
                  program=program)
    live = run(folder, 0, *KEEP, "--", "./host")[0]["summary"]
    again = run(folder, 0, "-j", 1, "kept")[0]["summary"]
    assert again["complete"] and (again["traces"], again["instructions"]) == (5, live["instructions"])


def test_a_write_to_shared_data_stays_on_its_dpu(run, host):
    folder = host(f"""start(3); {RANDOM_BLOCK} OK(dpu_copy_to(set, {HEAP}, 0, block, sizeof block));
        DPU_FOREACH(set, dpu, at) if (at == 1) OK(dpu_copy_to(dpu, {HEAP}, 40000, in, 8));
        OK(dpu_launch(set, DPU_SYNCHRONOUS)); static int back[1 << 18];
        DPU_FOREACH(set, dpu, at) {{ OK(dpu_copy_from(dpu, {HEAP}, 0, back, sizeof back)); int differing = 0;
            for (int i = 0; i < 1 << 18; ++i) differing += back[i] != block[i];
            SHOW(differing); }}""")
    assert "<0><2><0>" in run(folder, 0, "--", "./host")[1]


def test_the_check_goes_on_past_the_limit(dpucheck, run, host):
    folder = host(f"""start(1); OK(dpu_launch(set, DPU_SYNCHRONOUS)); {RANDOM_BLOCK}
        OK(dpu_copy_to(set, {HEAP}, 0, block, sizeof block));
        OK(dpu_load(set, "bad", NULL)); OK(dpu_launch(set, DPU_SYNCHRONOUS));""")
    write_program(folder / "bad", ".wram word 4; .func main 8; move r0, 0; lw r0, r0, 0; ret")
    report, errors = run(folder, 1, *KEEP, "--keep-limit", 0.2, "--", "./host")
    assert rules(report) == ["null-dereference"] and causes(report) == ["kept-in-part"]
    assert "has reached its limit of 200 kB" in errors and size_of(folder / "kept") < 250_000
    report, errors = run(folder, 2, "kept")
    assert causes(report) == ["kept-in-part"] and "raise --keep-limit" in errors and report["summary"]["traces"] == 1
    assert dpucheck("--export-trace", "kept/trace-0000-00.zst", "--output", "part", cwd=folder).returncode == 2
    run(folder, 1, *KEEP, "--keep-limit", 2, "--", "./host")
    run(folder, 1, "kept")


@pytest.fixture
def kept_race(run, project, recorder):
    folder = project("race-missing-barrier")
    run(folder, 1, *KEEP, "--", recorder, "O2/program.elf", "main.c")
    return folder


def test_a_repeat_that_departs_is_an_error(dpucheck, run, kept_race):
    def drop_a_slice(plain):
        body = next(at for kind, at in entries(plain) if kind == STRETCH)
        plain[body + 8] -= 1
    rewrite(kept_race / "kept" / "trace-0000-00.zst", drop_a_slice)
    report, errors = run(kept_race, 2, "kept")
    assert not report["findings"] and "repeating the run does not give what was recorded" in errors
    exported = dpucheck("--export-trace", "kept/trace-0000-00.zst", "--output", "trace", cwd=kept_race)
    assert exported.returncode == 2 and not list(kept_race.glob("trace")) + list(kept_race.glob(".dpucheck-*"))


def test_a_damaged_script_never_crashes(dpucheck, kept_race):
    script = kept_race / "kept" / "trace-0000-00.zst"
    original, dice = script.read_bytes(), random.Random(1)

    def damage(plain):
        bodies = [at for _, at in entries(plain)]
        for _ in range(2):
            plain[min(dice.choice(bodies) + dice.randrange(-8, 60), len(plain) - 1)] = dice.choice([0, 1, 23, 128, 255])
    for _ in range(25):
        script.write_bytes(original)
        rewrite(script, damage)
        result = dpucheck("--oneshot", script, cwd=kept_race)
        assert result.returncode in (1, 2) and (result.returncode == 1 or result.stderr)


def test_an_exported_trace_is_checked_like_the_vendors(dpucheck, run, kept_race):
    (kept_race / "O2" / "trace-0000-00").unlink(missing_ok=True)
    done = dpucheck("--export-trace", "kept/trace-0000-00.zst", "--output", "trace-0000-00", cwd=kept_race)
    assert done.returncode == 0
    exported, kept = run(kept_race, 1, "trace-0000-00")[0], run(kept_race, 1, "kept")[0]
    assert [finding["first"] for finding in exported["findings"]] == [finding["first"] for finding in kept["findings"]]
    for arguments, words in [(["kept"], "name one DPU's file"), (["absent"], "absent: cannot open"),
                             (["kept/trace-0000-00.zst", "--output", "kept/trace-0000-00.zst"], "would overwrite")]:
        refused = dpucheck("--export-trace", *arguments, cwd=kept_race)
        assert refused.returncode == 2 and words in refused.stderr


def test_a_script_is_not_taken_for_a_trace(dpucheck, kept_race):
    with open(kept_race / "kept" / "trace-0000-00.zst", "rb") as script:
        result = dpucheck("--oneshot", "-", stdin=script, cwd=kept_race)
    assert result.returncode == 2 and "--export-trace" in result.stderr
