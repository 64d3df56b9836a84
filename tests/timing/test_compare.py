"""--compare and --max-slowdown."""
import pytest

QUICK, SLOW = "set active 16; set share 352; launch", "set active 8; set share 704; launch"


@pytest.fixture
def folder(kernel, report):
    """Holds the report of a quick run."""
    made = kernel("add-throughput")
    report(made, host=QUICK)
    return made


def test_the_same_run_takes_the_same_cycles(folder, run):
    result = run(folder, "--compare", "report.json", "--max-slowdown", "0", host=QUICK)
    assert "as before" in result.stdout + result.stderr


@pytest.mark.parametrize("flags, status", [([], 0), (["--max-slowdown", "40"], 0), (["--max-slowdown", "30"], 1)])
def test_a_slower_run_fails_past_the_limit(folder, run, flags, status):
    result = run(folder, "--compare", "report.json", *flags, host=SLOW, status=status)
    assert "+34.9%" in result.stdout + result.stderr
    assert ("too slow" in result.stdout + result.stderr) == bool(status)


def test_other_launches_are_refused(folder, run):
    result = run(folder, "--compare", "report.json", host=f"{QUICK}; launch", status=2)
    assert "report.json: it is of other launches: it has 1, and this run has 2" in result.stderr


def test_a_report_without_stats_is_refused_before_the_run(folder, run):
    run(folder, "--format", "json", "--output", "plain.json", host=QUICK)
    result = run(folder, "--compare", "plain.json", host=QUICK, status=2)
    assert "plain.json: it has no `stats.time`" in result.stderr and "launch: done" not in result.stdout + result.stderr
