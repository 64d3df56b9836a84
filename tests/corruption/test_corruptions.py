"""scripts/test runs these twice: on the optimised binary, and on one built with the sanitizers."""
import corrupt


def test_the_corpus_is_checked_without_complaint(dpucheck, corpus):
    done = dpucheck("--test-rules", "cases", "--verify", cwd=corpus, timeout=600)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout


def test_seeded_corruptions_give_no_crash_and_no_hang(binary, corpus, tmp_path):
    outcomes = corrupt.check_many(binary, corpus, tmp_path, range(300))
    assert set(outcomes) == {0, 1, 2}
