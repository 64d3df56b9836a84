"""The config nearest a program's sources judges it, wherever the check is started."""
import json

import pytest


@pytest.fixture
def check(dpucheck, tmp_path):
    def run(*arguments):
        done = dpucheck("--oneshot", "--format", "json", *arguments, cwd=tmp_path)
        return done.returncode, [(one["location"]["file"], one["rule"], one["severity"])
                                 for one in json.loads(done.stdout)["findings"]]
    return run


@pytest.mark.parametrize("config, status, found", [
    ("rules: {out-of-bounds: info}", 0, "info"), ("fail-on: never", 0, "error"),
    ("suppress: [{files: ./main.c, reason: known}]", 0, None), ("rules: {no-such-rule: off}", 2, "error"),
    ("overrides: [{files: ./main.c, rules: {out-of-bounds: warning}}]", 1, "warning")])
def test_a_run_from_the_parent(check, factors, tmp_path, config, status, found):
    (tmp_path / ".dpucheck.yaml").write_text("version: 1")
    (factors / ".dpucheck.yaml").write_text(config)
    expected = status, [("factors/main.c", "out-of-bounds", found)] if found else []
    assert check("--keep-traces", "kept", "--launch", "factors/bin/program.elf") == expected
    assert check("kept") == expected
    assert check("--config", ".dpucheck.yaml", "kept")[1] == [("factors/main.c", "out-of-bounds", "error")]


def test_each_program_of_one_run_has_its_own(check, project, recorder):
    (project("seed-array", name="a") / ".dpucheck.yaml").write_text("rules: {out-of-bounds: info}")
    project("oob-global-last", name="b")
    script = "; ".join(f"{recorder} {name}/O2/program.elf {name}/main.c" for name in "ab")
    assert check("--", "sh", "-c", script) == (1, [("a/main.c", "out-of-bounds", "info"),
                                                   ("b/main.c", "out-of-bounds", "error")])
