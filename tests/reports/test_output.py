"""--output, and reports that do not arrive."""
import os
import resource
import subprocess

import pytest

FORMATS = ["text", "json", "sarif", "github", "dpugrind"]


@pytest.mark.parametrize("form", FORMATS)
def test_the_file_has_what_would_be_printed(dpucheck, seed, form):
    result = dpucheck("--oneshot", "--format", form, "--output", "report", cwd=seed)
    assert (result.returncode, result.stdout) == (1, "")
    assert (seed / "report").read_text() == dpucheck("--oneshot", "--format", form, cwd=seed).stdout != ""


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_no_earlier_report_is_left_when_nothing_was_checked(dpucheck, tmp_path, form):
    (tmp_path / "report").write_text("all is well")
    assert dpucheck("--oneshot", "--format", form, "--output", "report", cwd=tmp_path).returncode == 2
    assert "no trace found" in (tmp_path / "report").read_text()


def test_size_limit_leaves_the_old_file(dpucheck, seed):
    (seed / "report").write_text("old")
    before = set(seed.iterdir())
    result = dpucheck("--oneshot", "--output", "report", cwd=seed,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert result.returncode == 2
    assert "report: cannot be written: File too large; make room" in result.stderr
    assert (seed / "report").read_text() == "old" and set(seed.iterdir()) == before


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("arguments", [(), ("--output", "/dev/full"), ("--output", "/dev/stdout")])
def test_full_disk(dpucheck, seed, form, arguments):
    with open("/dev/full", "wb") as full:
        result = dpucheck("--oneshot", "--fail-on", "never", "--format", form, *arguments, cwd=seed,
                          capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 2 and "No space left on device" in result.stderr


@pytest.mark.parametrize("arguments", [(), ("--output", "/dev/stdout")])
def test_both_streams_are_closed_pipes(dpucheck, seed, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        assert dpucheck("--oneshot", "--fail-on", "never", *arguments, cwd=seed, capture_output=False, stdout=closed,
                        stderr=closed).returncode == 2


@pytest.mark.parametrize("name", ["absent/report", "O2", "main.c/report", "loop"])
def test_bad_name_is_refused_before_the_run(dpucheck, seed, name):
    (seed / "loop").symlink_to("loop")
    result = dpucheck("--oneshot", "--output", name, "--", "touch", "ran", cwd=seed)
    assert result.returncode == 2 and f"{name}: cannot be written" in result.stderr
    assert not (seed / "ran").exists()


def test_link_and_permissions_stay(dpucheck, seed):
    (seed / "link").symlink_to("report")
    dpucheck("--oneshot", "--output", "link", cwd=seed)
    (seed / "report").chmod(0o600)
    dpucheck("--oneshot", "--format", "json", "--output", "link", cwd=seed)
    assert (seed / "link").is_symlink() and (seed / "report").stat().st_mode & 0o777 == 0o600
    assert (seed / "report").read_text().startswith("{")


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "-"])
def test_standard_output_is_appended_to(dpucheck, seed, name):
    (seed / "log").write_text("earlier\n")
    with open(seed / "log", "a") as log:
        dpucheck("--oneshot", "--output", name, cwd=seed, capture_output=False, stdout=log)
    assert (seed / "log").read_text().startswith("earlier\nerror[out-of-bounds]")


def test_fifo(dpucheck, seed):
    os.mkfifo(seed / "fifo")
    with os.fdopen(os.open(seed / "fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert dpucheck("--oneshot", "--output", "fifo", cwd=seed).returncode == 1
        assert reader.read().startswith(b"error[out-of-bounds]")
    assert (seed / "fifo").is_fifo()


@pytest.mark.parametrize("form", FORMATS)
def test_merge_converts_a_json_report(dpucheck, seed, form):
    dpucheck("--oneshot", "--format", "json", "--output", "report.json", cwd=seed)
    assert dpucheck("--merge", "report.json", "--format", form, "--output", "converted", cwd=seed).returncode == 1
    assert (seed / "converted").read_text() == dpucheck("--oneshot", "--format", form, cwd=seed).stdout
