"""Options that make no sense together."""
import subprocess

import pytest


@pytest.mark.parametrize("arguments, cause", [
    ("-- true", "-- HOST requires --oneshot"),
    ("--oneshot --", "needs the host program"),
    ("--oneshot traces -- true", "`traces` would not be checked"),
    ("--oneshot --launch a.elf -- true", "--launch excludes -- HOST"),
    ("--launch a.elf", "--launch requires --oneshot"),
    ("--oneshot --keep-traces kept", "--keep-traces requires -- HOST or --launch"),
    ("--oneshot --timeout 5", "--timeout requires -- HOST or --launch"),
    ("--oneshot --timeout 0 -- true", "above 0, not `0`"),
    ("--oneshot --timeout nan -- true", "not `nan`"),
    ("--oneshot --timeout 5m -- true", "not `5m`"),
    ("--oneshot --max-instructions=-1", "not `-1`"),
    ("--oneshot --max-instructions 99999999999999999999999", "--max-instructions needs"),
    ("--oneshot --baseline a --output a", "overwrite the baseline"),
    ("--merge", "--merge needs the reports"),
    ("--merge a.json --oneshot", "excludes"),
    ("--merge a.json --baseline old.json", "--baseline requires --oneshot"),
    ("--list-rules --format sarif", "text and json"),
    ("-w", "-w requires --oneshot"),
    ("-i trace --stdio", "-i excludes"),
    ("-w -i -", "not standard input"),
    ("-w -i trace --output report", "-w excludes --output"),
    ("--oneshot -w -- true", "-w excludes -- HOST"),
])
def test_refused(dpucheck, tmp_path, arguments, cause):
    result = dpucheck(*arguments.split(), cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and "--help" in result.stderr


def test_an_unset_variable_is_no_file_name(dpucheck, tmp_path):
    result = dpucheck("--oneshot", "--output", "", cwd=tmp_path)
    assert result.returncode == 2 and "--output" in result.stderr
