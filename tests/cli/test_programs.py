"""Finding the executable of a trace."""
import shutil

import pytest
import tracetool
from cli_support import SEED_PLACES, TRACE, hide_sections, places, records, relink, report, write


@pytest.fixture
def seed(project):
    return project("seed-array")


@pytest.fixture
def outside(seed, tmp_path):
    (tmp_path / "outside").mkdir()
    return (seed / "O2" / "program.elf").rename(tmp_path / "outside" / "kernel")


def refusal(dpucheck, folder, *arguments):
    result = dpucheck("--oneshot", *arguments, cwd=folder)
    assert result.returncode == 2
    return result.stderr


def test_found_by_its_code_under_any_name(dpucheck, seed, corpus):
    (seed / "bin").mkdir()
    (seed / "O2" / "program.elf").rename(seed / "bin" / "kernel")
    shutil.copy(corpus / "cases/seed-array/O0/program.elf", seed / "O2")
    assert places(report(dpucheck, seed)) == SEED_PLACES


def test_named(dpucheck, seed, outside):
    assert places(report(dpucheck, seed, "--program", outside, "O2")) == SEED_PLACES


def test_configured(dpucheck, seed, outside):
    (seed / ".dpucheck.yaml").write_text("version: 1\nprograms: [../outside/kernel]\n")
    assert places(report(dpucheck, seed / "O2")) == SEED_PLACES


def test_at_the_recorded_path(dpucheck, seed, outside):
    relink(seed / "O2" / TRACE, outside)
    assert places(report(dpucheck, seed)) == SEED_PLACES


def test_through_the_path_map(dpucheck, seed, outside):
    relink(seed / "O2" / TRACE, "/ci/build/kernel")
    assert "cannot find the program /ci/build/kernel" in refusal(dpucheck, seed, "--path-map", "/ci/bu=../outside")
    assert places(report(dpucheck, seed, "--path-map", "/ci/build/=../outside")) == SEED_PLACES


def test_loaded_from_memory(dpucheck, seed):
    trace = seed / "O2" / TRACE
    write(trace, [item for item in records(trace) if not isinstance(item, tracetool.PathChunk)])
    assert places(report(dpucheck, seed)) == SEED_PLACES


def test_longest_path_suffix_wins(dpucheck, seed, outside):
    for place in ("a/debug", "z/release"):
        (seed / place).mkdir(parents=True)
        shutil.copy(outside, seed / place)
    hide_sections(seed / "a/debug/kernel", b".debug")
    relink(seed / "O2" / TRACE, "/ci/release/kernel")
    assert places(report(dpucheck, seed)) == SEED_PLACES


def test_missing(dpucheck, seed, outside):
    said = refusal(dpucheck, seed)
    assert f"O2/{TRACE}: cannot find the program" in said and "--program" in said and "rebuilt" not in said


def test_rebuilt(dpucheck, seed, corpus):
    shutil.copy(corpus / "cases/seed-array/O0/program.elf", seed / "O2")
    assert "O2/program.elf, which was rebuilt" in refusal(dpucheck, seed)


def test_named_program_that_did_not_run(dpucheck, seed, corpus):
    shutil.copy(corpus / "cases/seed-array/O0/program.elf", seed / "other")
    assert "other: no trace has the code" in refusal(dpucheck, seed, "--program", "other")


def test_named_file_that_is_no_program(dpucheck, seed, binary):
    assert "main.c: not an ELF executable" in refusal(dpucheck, seed, "--program", "main.c")
    assert "absent: cannot open" in refusal(dpucheck, seed, "--program", "absent")
    assert "not a DPU executable" in refusal(dpucheck, seed, "--program", binary)


def test_stripped(dpucheck, seed):
    hide_sections(seed / "O2" / "program.elf", b".symtab")
    assert "O2/program.elf: the executable is stripped" in refusal(dpucheck, seed)


def test_damaged(dpucheck, seed):
    program = seed / "O2" / "program.elf"
    program.write_bytes(program.read_bytes()[:3000])
    assert "O2/program.elf: the executable is damaged" in refusal(dpucheck, seed)


def test_without_debug_information(dpucheck, seed):
    hide_sections(seed / "O2" / "program.elf", b".debug")
    shutil.copy(seed / "O2" / TRACE, seed / "O2" / "trace-0001-00")
    result = dpucheck("--oneshot", cwd=seed)
    assert result.returncode == 1
    assert all(word in result.stdout for word in ("out-of-bounds", "factors", "scale", "0x8000"))
    assert result.stderr.count("compile with -g") == 1
