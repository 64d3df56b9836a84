"""Fixtures for the tests in real editors. scripts/test installs the editors."""
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "factors"


@pytest.fixture
def factors(tmp_path):
    """examples/factors without its traces, under a name that a shell would misread."""
    return shutil.copytree(EXAMPLE, tmp_path / "café's $(touch misread)", ignore=shutil.ignore_patterns("traces"))


@pytest.fixture
def factors_trace():
    return EXAMPLE / "traces" / "trace-0000-00"
