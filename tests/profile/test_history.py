"""--history, against the values worked out from the sources."""
import pytest
from profile_support import report_of


def history_of(dpucheck, folder, length):
    [finding] = report_of(dpucheck, folder, "--history", length)["findings"]
    return [(moment["location"]["line"], moment["effects"]) for moment in finding["history"]]


def test_the_last_lines_with_their_values(dpucheck, project):
    history = history_of(dpucheck, project("seed-array", "O0"), 3)
    assert [line for line, _ in history] == [11, 10, 11]
    assert {"load factors[4] = 11", f"store product = {3 * 2 * 3 * 5 * 7 * 11}"} <= set(history[0][1])
    assert "store i = 5" in history[1][1]
    assert history[2][1][-1].startswith("load factors[5]")


def test_a_short_run_is_shown_from_its_start(dpucheck, project):
    history = history_of(dpucheck, project("seed-array", "O0"), 1000)
    assert [line for line, _ in history] == [15, 16, 7, 8] + 6 * [10, 11]


def test_a_dma_is_named_by_its_first_element(dpucheck, project):
    [(_, effects)] = history_of(dpucheck, project("dma-size-zero", "O0"), 1)
    assert effects[-1] == "DMA of 2048 bytes to matches[0]"


@pytest.mark.parametrize("build", ["O0", "O2"])
def test_it_changes_nothing_else(dpucheck, project, build):
    folder = project("oob-heap-block", build)
    report = report_of(dpucheck, folder, "--history", 100)
    effects = [effect for moment in report["findings"][0]["history"] for effect in moment["effects"]]
    assert "DMA of 64 bytes from a[0]" in effects
    for finding in report["findings"]:
        finding["history"] = []
    assert report == report_of(dpucheck, folder)


@pytest.mark.parametrize("options", [["0"], ["1001"], ["-1"], ["many"], ["5", "--format", "sarif"]])
def test_refusals(dpucheck, project, options):
    done = dpucheck("--oneshot", "--history", *options, cwd=project("seed-array"))
    assert (done.returncode, done.stdout) == (2, "") and "--history" in done.stderr
