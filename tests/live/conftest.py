"""Fixtures for runs of a host."""
import json

import pytest
from dpu_programs import write_program
from hosts import build_host
from labelled_hosts import build_case
from live_support import ADDER, assert_processes_gone


@pytest.fixture(autouse=True)
def no_temporary_file_is_left(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    yield
    assert not list(folder.iterdir())


@pytest.fixture
def run(dpucheck):
    def checked(folder, status, *arguments, **options):
        result = dpucheck("--oneshot", "--format", "json", *arguments, cwd=folder, **options)
        assert result.returncode == status, result.stderr
        assert_processes_gone(result.stderr)
        return json.loads(result.stdout), result.stderr
    return checked


@pytest.fixture
def host(tmp_path):
    """host(statements) builds ./host, with them from line 10 of host.c, and ./program."""
    def build(statements, functions="", program=ADDER, sdk="2025.1", flags=()):
        write_program(tmp_path / "program", program)
        (tmp_path / "host.c").write_text(
            "#include <dpu.h>\n#include <pthread.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
            "#define OK DPU_ASSERT\n#define SHOW(value) printf(\"<%d>\", (int)(value))\n"
            f"DpuSet set, dpu; uint32_t at, in[4096][2], out[4096][2]; {' '.join(functions.split())}\n"
            'void start(int dpus) { OK(dpu_alloc(dpus, NULL, &set)); OK(dpu_load(set, "program", NULL)); }\n'
            f"int main(void) {{\n{statements.strip()}\n}}\n")
        build_host(tmp_path / "host.c", sdk, "-include", "semaphore.h", "-include", "string.h", *flags)
        return tmp_path
    return build


@pytest.fixture
def labelled(tmp_path):
    """labelled("layout-fetch-short", {old: new}) builds that host of the corpus, with those edits."""
    return lambda name, edits=None: build_case(name, tmp_path, edits or {})
