"""A change of wording, place or count shows up here. If it is meant, run scripts/snapshots and review the diff."""
import pytest
import snapshots

BUILDS = snapshots.builds()


@pytest.mark.parametrize("case, build", BUILDS)
def test_the_report_is_as_recorded(binary, corpus, case, build):
    assert snapshots.take(binary, corpus, case, build) == snapshots.file_of(case, build).read_text()


@pytest.mark.parametrize("case, build", BUILDS)
def test_it_is_the_same_without_the_quick_paths(binary, corpus, case, build):
    assert snapshots.take(binary, corpus, case, build, "--verify") == snapshots.file_of(case, build).read_text()


def test_every_snapshot_has_a_build():
    assert set(snapshots.REPORTS.rglob("*.txt")) == {snapshots.file_of(*build) for build in BUILDS}
