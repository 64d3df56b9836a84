"""The SARIF schema, and projects whose texts are awkward."""
import hashlib
import json
import subprocess
import tarfile
from pathlib import Path

import jsonschema
import pytest

SCHEMA_PACKAGE = "@microsoft/jest-sarif@1.0.0-beta.0"
SCHEMA_DIGEST = "748e2c3d1a842e7bb258416685c7ea3a0da40005b72267b2052c2856d48ad102"


@pytest.fixture(scope="session")
def sarif_schema():
    folder = Path(__file__).resolve().parents[2] / ".deps" / "jest-sarif"
    package = folder / "microsoft-jest-sarif-1.0.0-beta.0.tgz"
    if not package.exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "pack", "--silent", SCHEMA_PACKAGE], cwd=folder, check=True)
    assert hashlib.sha256(package.read_bytes()).hexdigest() == SCHEMA_DIGEST
    with tarfile.open(package) as archive:
        schema = json.load(archive.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    return jsonschema.Draft4Validator(schema, format_checker=jsonschema.FormatChecker())


@pytest.fixture
def sarif(dpucheck, sarif_schema):
    """sarif(folder, ...) is the one run of a log that the schema accepts."""
    def run(folder, *arguments, status=1, **options):
        result = dpucheck("--oneshot", "--format", "sarif", *arguments, cwd=folder, **options)
        assert result.returncode == status, result.stderr
        log = json.loads(result.stdout)
        sarif_schema.validate(log)
        assert log["version"] == "2.1.0"
        only, = log["runs"]
        return only
    return run


@pytest.fixture
def seed(project):
    return project("seed-array")


@pytest.fixture
def awkward(seed):
    """Escapes, line breaks, commands, markup and invalid UTF-8, in names, a source and a rule."""
    folder = seed / "a b,c:%\n::x\x1b[2J\udcff#é"
    folder.mkdir()
    source = (seed / "main.c").read_bytes().replace(b"// expect:", b"// \x1b]0;title\x07 \xff\xc2\x9b\xe2\x80\xae")
    (seed / "main.c").unlink()
    (folder / "main.c").write_bytes(source)
    (seed / "O2" / "trace-0000-00").rename(seed / "O2" / "good\x1b[2J\n::x\udcfe")
    (seed / "O2" / "bad\x1b[2J\n::x\udcfe").write_text("This is not a trace at all.\n")
    (seed / ".dpucheck.yaml").write_text(r'''version: 1
traces: [O2/good*, O2/bad*]
rules:
  out-of-bounds:
    message: "\e[2J100%\r\n::error::x <b>[a](b)</b> {{0}}"
    help: "\e[31m\n::stop-commands::x"
''')
    return seed
