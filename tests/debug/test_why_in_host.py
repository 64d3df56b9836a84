"""`--why FILE:LINE+BYTES`, on tests/data/hosts/vectors.c."""
import json

import pytest

FIRST_FETCH, LOOP_OF_FETCHES = "host.c:31", "host.c:36"


@pytest.fixture
def ask(dpucheck, vectors):
    def question(place):
        done = dpucheck("--oneshot", "run", "--why", place, "--format", "json", cwd=vectors)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)
    return question


def path(answer):
    return [(step["kind"], step["dpu"], step["file"], step["line"]) for step in answer["steps"]]


def test_a_wrong_element_leads_to_its_dpu_and_the_loop_that_skipped_it(ask):
    wrong = ask(f"{FIRST_FETCH}+1082*4")
    assert (wrong["dpu"], wrong["value"], wrong["trace"]) == ("0000-07", "10820000", "run/trace-0000-07.zst")
    assert path(wrong) == [("host-fetch", "0000-07", "host.c", 14), ("write-back", "0000-07", "main.c", 38),
                           ("fetch", "0000-07", "main.c", 36), ("host", "0000-07", "host.c", 14)]
    right = ask(f"{FIRST_FETCH}+{1083 * 4:#x}")
    assert right["value"] == "10831083" and ("store", "0000-07", "main.c", 20) in path(right)


def test_a_loop_of_fetches_is_its_last_call_or_all_of_them(ask):
    assert ask(f"{LOOP_OF_FETCHES}+8")["dpu"] == "0000-11"
    assert ask(f"{LOOP_OF_FETCHES}@all+8")["dpu"] == "0000-00"


def test_bytes_that_the_host_passed_on_lead_to_the_dpu_that_made_them(ask):
    answer = ask(f"{LOOP_OF_FETCHES}@all+{(3 * 150 + 5) * 4}")
    assert answer["value"] == str(455 + 605 + 6050000)
    assert [(dpu, line) for kind, dpu, _, line in path(answer) if kind == "store"] == [("0000-03", 20), ("0000-04", 20)]
    assert [step["value"] for step in answer["steps"] if step["kind"] == "host"] == ["6050605", "455", "6050000", "605"]
    [passed] = [step for step in answer["steps"] if step["kind"] == "host" and step["from"]]
    assert answer["steps"][passed["from"][0] - 1]["kind"] == "host-fetch" and "DPU 0000-04" in passed["message"]


def test_bytes_that_the_host_changed_do_not(ask):
    answer = ask(f"{LOOP_OF_FETCHES}+4")
    assert answer["value"] == str(11 * 150 + 1 - 1) and {step["dpu"] for step in answer["steps"]} == {"0000-11"}


@pytest.mark.parametrize("place, words", [
    ("host.c:30+0", "fetches nothing from a DPU at host.c:30; it does so at host.c:14, host.c:36"),
    ("ost.c:31+0", "fetches nothing"), (f"{FIRST_FETCH}+7200", "it wrote bytes 0 to 7199"),
    (f"{LOOP_OF_FETCHES}+600", "ask for host.c:36@all+600"), ("host.c:31+x", "not of the form FILE:LINE+BYTES")])
def test_a_place_that_is_none_says_what_there_is(dpucheck, vectors, place, words):
    done = dpucheck("--oneshot", "run", "--why", place, cwd=vectors)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
