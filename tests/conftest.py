"""Fixtures for the tests that drive the real binary. DPUCHECK names it; the default is build/dpucheck-lsp."""
import fcntl
import os
import shutil
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
sys.path.insert(0, str(TESTS / "support"))
from corpus_builds import ARCHIVES  # noqa: E402
from hosts import build_host  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def plain_environment(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    for name in ("UPMEM_HOME", "UPMEM_TRACE_DIR", "NO_COLOR"):
        os.environ.pop(name, None)


@pytest.fixture(scope="session")
def binary():
    return Path(os.environ.get("DPUCHECK", TESTS.parent / "build" / "dpucheck-lsp")).resolve()


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """The labelled corpus, unpacked: {cases,hard,schedules,timing}/NAME/{main.c,O0,O2}. Tests do not change it."""
    folder = tmp_path_factory.mktemp("corpus")
    for path in ARCHIVES:
        with tarfile.open(path) as archive:
            archive.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def recorder(corpus):
    """The corpus's host: `recorder PROGRAM SOURCE` carries out the source's `// host:` commands."""
    return build_host(corpus / "record.c", "2020.3")


@pytest.fixture
def project(corpus, tmp_path):
    """project("seed-array", "O2") is a private copy of a case, with that build alone."""
    def copy(case, build="O2", name=None):
        others = shutil.ignore_patterns(*{"O0", "O2"} - {build})
        return shutil.copytree(next(corpus.glob(f"*/{case}")), tmp_path / (name or case), ignore=others)
    return copy


@pytest.fixture(scope="session")
def dpucheck(binary):
    """dpucheck("--oneshot", "O2", cwd=folder) runs the binary to its end."""
    def run(*arguments, **options):
        options = {"capture_output": True, "text": True, "timeout": 120, **options}
        return subprocess.run([binary, *map(str, arguments)], **options)
    return run


@contextmanager
def holding(extension):
    """Other workers build in the same folder."""
    with open(extension / "package.mjs") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@pytest.fixture(scope="session")
def extension():
    """The extension's folder, with its dependencies."""
    folder = TESTS.parent / "vscode-extension"
    with holding(folder):
        if not (folder / "node_modules/@vscode/debugadapter-testsupport").exists():
            subprocess.run(["npm", "ci", "--ignore-scripts"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="session")
def vsix(binary, extension, tmp_path_factory):
    """The packaged extension."""
    path = tmp_path_factory.mktemp("vsix") / "dpucheck.vsix"
    with holding(extension):
        subprocess.run(["npm", "run", "package", "--", path], cwd=extension, check=True,
                       env={**os.environ, "DPUCHECK": str(binary)})
    return path
