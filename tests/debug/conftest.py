"""Runs that the debugger's tests look into."""
import pytest


@pytest.fixture
def kept(project, dpucheck, recorder):
    """kept("seed-array", "O0") is a copy of the case, with a run on the built-in simulator in `run`."""
    def run(case, build="O2", *options, commands=None):
        folder = project(case, build, f"{case}-{build}")
        if commands:
            (folder / "commands").write_text(f"// host: {commands}\n")
        done = dpucheck("--oneshot", "--keep-traces", "run", *options, "--", recorder, f"{build}/program.elf",
                        "commands" if commands else "main.c", cwd=folder)
        assert done.returncode < 2, done.stderr
        return folder
    return run
