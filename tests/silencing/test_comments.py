"""`// dpucheck: ignore RULE`."""
import pytest
from silencing_support import FAULTY_LINE, check, edit, shown

IGNORE = "dpucheck: ignore out-of-bounds"
FAULT = ("out-of-bounds", FAULTY_LINE)


@pytest.mark.parametrize("build", ["O0", "O2"])
@pytest.mark.parametrize("line, text", [
    (11, "{} // " + IGNORE), (11, "{} /*" + IGNORE + "*/"), (11, "{} // " + IGNORE + " -- known, really"),
    (11, "{} // " + IGNORE + ": known"), (11, "{} // " + IGNORE + "\r"), (9, "    // " + IGNORE),
    (9, "/* " + IGNORE + " */")])
def test_comment_silences(dpucheck, project, build, line, text):
    folder = project("seed-array", build)
    edit(folder, {line: text})
    report = check(dpucheck, folder)
    assert (report["status"], shown(report)) == (0, [])
    assert report["summary"]["silenced"] == {"comment": 1, "config": 0, "baseline": 0}


@pytest.mark.parametrize("line, text, hints", [
    (11, '{} "// ' + IGNORE + '";', []), (11, "{} // see `" + IGNORE + "`", []),
    (10, "{} // " + IGNORE, [10]), (11, "{} // dpucheck: ignore data-race", [11]),
    (6, "// " + IGNORE, [6]), (4, "// " + IGNORE, [])])
def test_comment_reaches_no_further(dpucheck, project, line, text, hints):
    folder = project("seed-array", "O0")
    edit(folder, {line: text})
    assert sorted(shown(check(dpucheck, folder))) == [FAULT] + [("unused-suppression", at) for at in hints]


def test_each_rule_of_a_comment_is_judged(dpucheck, project):
    folder = project("seed-array")
    edit(folder, {11: "{} // " + IGNORE + ", data-race, uninit-raed"})
    report = check(dpucheck, folder)
    unused, unknown = report["findings"]
    assert (report["status"], unused["severity"]) == (0, "hint")
    assert "no `data-race` finding" in unused["message"]
    assert "did you mean `uninit-read`" in unknown["message"]


def test_comment_without_a_rule_ignores_nothing(dpucheck, project):
    folder = project("seed-array")
    edit(folder, {11: "{} // dpucheck: ignore"})
    assert shown(check(dpucheck, folder)) == [FAULT, ("unused-suppression", 11)]


def test_hint_needs_the_line_to_run(dpucheck, project):
    folder = project("oob-memcpy-global", "O0")
    edit(folder, {19: "{} // " + IGNORE})
    assert ("unused-suppression", 19) in shown(check(dpucheck, folder))
    folder = project("oob-inline-header", "O0")
    header = folder / "ring.h"
    header.write_text(header.read_text().replace("    uint32_t *slots;", "    uint32_t *slots; // " + IGNORE)
                      .replace("    r->next = 0;", "    r->next = 0; // " + IGNORE, 1))
    assert shown(check(dpucheck, folder)) == [("unused-suppression", 13), ("out-of-bounds", 21)]


def test_summary_counts_the_silenced(dpucheck, project):
    folder = project("seed-array")
    edit(folder, {11: "{} // " + IGNORE})
    assert dpucheck("--oneshot", cwd=folder).stdout.endswith(" instructions; 1 silenced by comments\n")
