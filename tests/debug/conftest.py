"""Runs that the debugger's tests look into."""
import pytest
import vector_addition


@pytest.fixture
def keep(dpucheck, recorder):
    """keep(folder, "program.elf") keeps a run on the built-in simulator in `run`."""
    def run(folder, program, *options, commands=None):
        if commands:
            (folder / "commands").write_text(f"// host: {commands}\n")
        done = dpucheck("--oneshot", "--keep-traces", "run", *options, "--", recorder, program,
                        "commands" if commands else "main.c", cwd=folder)
        assert done.returncode < 2, done.stderr
        return folder
    return run


@pytest.fixture
def kept(project, keep):
    """kept("seed-array", "O0") is a copy of the case, with such a run."""
    def run(case, build="O2", *options, commands=None):
        return keep(project(case, build, f"{case}-{build}"), f"{build}/program.elf", *options, commands=commands)
    return run


@pytest.fixture
def vectors(project, dpucheck):
    """The vector addition on 12 DPUs, with its run in `run`."""
    folder = vector_addition.build(project("clean-vector-add", "O0", "vectors"))
    dpucheck("--oneshot", "--keep-traces", "run", "--", *vector_addition.COMMAND, cwd=folder, check=True)
    return folder
