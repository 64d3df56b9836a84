"""Arguments, exit statuses and the terminal."""
import os
import pty
import re
import subprocess

import pytest
from cli_support import report


def test_version_and_help(dpucheck):
    assert re.fullmatch(r"dpucheck-lsp \d+\.\d+\.\d+\n", dpucheck("--version").stdout)
    result = dpucheck("--help")
    assert result.returncode == 0
    assert "--oneshot" in result.stdout and "--stdio" in result.stdout


@pytest.mark.parametrize("arguments, cause", [
    ("--frobnicate", "--frobnicate"), ("traces", "--oneshot"), ("--oneshot --format xml", "xml"),
    ("--oneshot --fail-on fatal", "fatal"), ("--oneshot -j 0", "--jobs"), ("--oneshot --path-map here", "FROM=TO"),
    ("--oneshot --stdio", "excludes"), ("--socket", "port"), ("--socket --port=70000", "70000")])
def test_usage_error(dpucheck, arguments, cause):
    result = dpucheck(*arguments.split(), stdin=subprocess.DEVNULL)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and "--help" in result.stderr


def test_fail_on(dpucheck, project):
    folder = project("seed-array")
    assert len(report(dpucheck, folder, "--fail-on", "never", status=0)["findings"]) == 1
    (folder / ".dpucheck.yaml").write_text("version: 1\nfail-on: error\nrules:\n  out-of-bounds: warning\n")
    report(dpucheck, folder, status=0)
    report(dpucheck, folder, "--fail-on", "warning", status=1)


def test_min_count_is_over_all_dpus(dpucheck, project):
    folder = project("seed-array")
    (folder / ".dpucheck.yaml").write_text("version: 1\nrules:\n  out-of-bounds: {min-count: 2}\n")
    assert report(dpucheck, folder, status=0)["findings"] == []
    (folder / "O2" / "trace-0001-00").write_bytes((folder / "O2" / "trace-0000-00").read_bytes())
    assert [finding["count"] for finding in report(dpucheck, folder)["findings"]] == [2]


@pytest.mark.parametrize("environment, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(dpucheck, project, environment, coloured):
    folder = project("seed-array")
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", buffering=0) as screen, os.fdopen(theirs, "wb") as terminal:
        result = dpucheck("--oneshot", cwd=folder, capture_output=False, stdout=terminal,
                          env={**os.environ, "TERM": "xterm", **environment})
        assert result.returncode == 1
        assert (b"\x1b[" in screen.read(4096)) == coloured
    assert "\x1b" not in dpucheck("--oneshot", cwd=folder).stdout


def test_report_that_cannot_be_written(dpucheck, project):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        result = dpucheck("--oneshot", cwd=project("seed-array"), capture_output=False, stdout=closed,
                          stderr=subprocess.PIPE)
    assert result.returncode == 2
    assert "cannot write to standard output" in result.stderr
