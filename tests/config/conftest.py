import shutil
from pathlib import Path

import pytest


@pytest.fixture
def factors(tmp_path):
    """A private copy of the example, whose one finding is `out-of-bounds`."""
    return shutil.copytree(Path(__file__).resolve().parents[2] / "examples" / "factors", tmp_path / "factors")


@pytest.fixture
def check_with(dpucheck, factors):
    """check_with(config, *options) checks the example under a config, given as text or bytes."""
    def run(config, *options):
        (factors / ".dpucheck.yaml").write_bytes(config.encode() if isinstance(config, str) else config)
        return dpucheck("--oneshot", *options, cwd=factors)
    return run
