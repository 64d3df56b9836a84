import subprocess

import pytest
import seeds


@pytest.mark.parametrize("target", ["trace", "expression", "framing", "source", "loader", "host"])
def test_a_fuzz_target_survives_its_seeds(binary, tmp_path, target):
    seeds.write(tmp_path)
    inputs = sorted((tmp_path / target).iterdir())
    assert inputs and subprocess.run([binary.with_name(f"fuzz-{target}"), *inputs], timeout=300).returncode == 0
