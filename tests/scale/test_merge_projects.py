"""Shards that differ in more than their traces."""
import json
import lzma
import subprocess

import pytest


@pytest.mark.parametrize("repository", [True, False])
def test_files_are_named_from_the_folder_of_the_merge(dpucheck, project, tmp_path, repository):
    if repository:
        subprocess.run(["git", "init", "-q", tmp_path], check=True)
    for name in "ab":
        dpucheck("--oneshot", "--format", "json", "--output", "report.json", cwd=project("seed-array", name=name))
    result = dpucheck("--merge", "a/report.json", "b/report.json", "--format", "json", cwd=tmp_path)
    assert [one["location"]["file"] for one in json.loads(result.stdout)["findings"]] == ["a/main.c", "b/main.c"]


def test_a_deadlock_excuses_the_cut_trace_of_another_shard(dpucheck, project):
    folder = project("deadlock-lock-order")
    (folder / "O2/trace-0001-00").write_bytes(lzma.open(folder / "O2/trace-0000-00.xz").read(1100))
    for rank, trace in enumerate(folder.glob("O2/trace-*")):
        dpucheck("--oneshot", trace, "--format", "json", "--output", f"{rank}.json", cwd=folder)
    whole, merged = dpucheck("--oneshot", "O2", cwd=folder), dpucheck("--merge", "0.json", "1.json", cwd=folder)
    assert (merged.returncode, merged.stdout) == (1, whole.stdout) and whole.returncode == 1
