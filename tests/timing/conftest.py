"""Fixtures for runs of the kernels whose time is known."""
import json

import pytest


@pytest.fixture
def kernel(project):
    return lambda name: project(f"time-{name}")


@pytest.fixture
def run(dpucheck, recorder):
    """run(folder, flags..., host="set x 1; launch") runs the kernel, by default under its own `// host:` commands."""
    def checked(folder, *flags, host=None, status=0, build="O2", **options):
        commands = "main.c"
        if host:
            commands = "commands"
            (folder / commands).write_text("".join(f"// host: {line}\n" for line in host.splitlines()))
        result = dpucheck("--oneshot", *flags, "--", recorder, f"{build}/program.elf", commands, cwd=folder, **options)
        assert status is None or result.returncode == status, result.stderr
        return result
    return checked


@pytest.fixture
def report(run):
    def in_json(folder, *flags, **options):
        run(folder, "--stats", "--format", "json", "--output", "report.json", *flags, **options)
        return json.loads((folder / "report.json").read_text())
    return in_json
