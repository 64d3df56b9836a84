"""--format github."""
import os
import re
from urllib.parse import unquote


def annotations(dpucheck, folder, status, **options):
    result = dpucheck("--oneshot", "--format", "github", cwd=folder, **options)
    assert result.returncode == status, result.stderr
    found = []
    for line in result.stdout.splitlines()[:-1]:
        level, properties, message = re.fullmatch(r"::(error|warning|notice) ([^:]*)::(.*)", line).groups()
        found.append((level, dict(map(unquote, pair.split("=", 1)) for pair in properties.split(",")),
                      unquote(message)))
    return found


def test_finding(dpucheck, seed):
    (level, properties, message), = annotations(dpucheck, seed, 1)
    assert level == "error"
    assert properties == {"file": "main.c", "line": "11", "endLine": "11", "col": "20", "endColumn": "30",
                          "title": "out-of-bounds"}
    assert "`factors[5]`" in message and "\nin scale (main.c:11), called from main (main.c:16)\n" in message


def test_remark_in_a_folder_of_the_repository(dpucheck, seed):
    (seed / ".dpucheck.yaml").write_text("version: 1\nrules:\n  out-of-bounds: info\n")
    (level, properties, _), = annotations(dpucheck, seed, 0, env={**os.environ, "GITHUB_WORKSPACE": str(seed.parent)})
    assert (level, properties["file"]) == ("notice", "seed-array/main.c")


def test_incomplete_check_is_an_error(dpucheck, tmp_path):
    (level, _, message), = annotations(dpucheck, tmp_path, 2)
    assert level == "error" and "no trace found" in message


def test_awkward_text(dpucheck, awkward):
    problem, (_, properties, message) = annotations(dpucheck, awkward, 2)
    assert "not a DPU trace" in problem[2]
    assert properties["file"] == "a b,c:%\n::x\ufffd[2J\ufffd#é/main.c"
    assert message.startswith("\ufffd[2J100%\r\n::error::x <b>[a](b)</b> {0}\n")
