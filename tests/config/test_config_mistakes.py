"""Mistakes in a config are caught before any replay."""
import json
import re

import pytest

RULE = "rules:\n  mine:\n    event: dma\n    message: m\n"


def mistakes(result):
    """(file, line, column, underlined text, message) of each mistake, read from the output as a user sees it."""
    assert result.returncode == 2
    assert "out-of-bounds]" not in result.stdout
    shown = re.findall(r"^(\S+):(\d+):(\d+): error: (.*)\n *\d+ \| (.*)\n +\| ( *)(\^+)$", result.stderr, re.M)
    return [(file, int(line), int(column), text[len(indent):][:len(carets)], message)
            for file, line, column, message, text, indent, carets in shown]


@pytest.mark.parametrize("config, line, column, text, advice", [
    ("fail_on: error\n", 1, 1, "fail_on", "did you mean `fail-on`?"),
    ("fail-on: eror\n", 1, 10, "eror", "did you mean `error`?"),
    ("fail-on: EROR\n", 1, 10, "EROR", "did you mean `error`?"),
    ("version: 2\n", 1, 10, "2", "only `version: 1`"),
    ("rules:\n  data-rcae: off\n", 2, 3, "data-rcae", "did you mean `data-race`?"),
    ("rules:\n  data-race: {severty: hint}\n", 2, 15, "severty", "did you mean `severity`?"),
    ("rules:\n  mine: {event: acess, message: m}\n", 2, 17, "acess", "did you mean `access`?"),
    ("rules:\n  mine: {event: dma}\n", 2, 3, "mine", "needs the key `message`"),
    ("suppress:\n  - {rule: dedlock, reason: r}\n", 2, 12, "dedlock", "did you mean `deadlock`?"),
    ("overrides:\n  - {files: a, rules: {dedlock: off}}\n", 2, 24, "dedlock", "did you mean `deadlock`?"),
    (RULE + "    when: dma.sise > 8\n", 5, 11, "dma.sise", "did you mean `dma.size`?"),
    (RULE + "    when: >-\n      tasklet > 0 and\n      dma.sise > 8\n", 7, 7, "dma.sise", "`dma.size`"),
    (RULE + '    help: "of {dma.sise} bytes"\n', 5, 16, "dma.sise", "did you mean `dma.size`?"),
    (RULE + "    when: access.size > 8\n", 5, 11, "access.size", "it is for `access`"),
    (RULE + "    when: in_kernal\nmacros: {in_kernel: 'true'}\n", 5, 11, "in_kernal", "did you mean `in_kernel`?"),
    (RULE + "    when: witin('f')\n", 5, 11, "witin", "did you mean `within`?"),
    (RULE + '    when: dma.size == "8"\n', 5, 23, '"8"', "expected a number"),
    (RULE + "    when: dma.size + 1\n", 5, 11, "dma.size + 1", "expected a condition"),
    (RULE + '    when: dma.direction == "raed"\n', 5, 28, '"raed"', "did you mean `read`?"),
    (RULE + "    when: tasklet > 0 && line > 0\n", 5, 23, "&&", "write `and`"),
    (RULE + "    when: line > 99999999999999999999\n", 5, 18, "9" * 20, "64 bits"),
    (RULE + "    min-count: 0\n", 5, 16, "0", "1 or more"),
    (RULE + "    message: again\n", 5, 5, "message", "already on line 4"),
    ("macros:\n  a: b\n  b: not a\n", 3, 10, "a", "in terms of itself"),
    ("include: [.dpucheck.yaml]\n", 1, 11, ".dpucheck.yaml", "including itself"),
    ("include: [gone.yaml]\n", 1, 11, "gone.yaml", "cannot be read"),
    ("\ufeff# größe\r\nfail-on: eror\r\n", 2, 10, "eror", "did you mean `error`?"),
])
def test_a_mistake_has_its_place_its_text_and_advice(check_with, config, line, column, text, advice):
    [mistake] = mistakes(check_with(config))
    assert mistake[:4] == (".dpucheck.yaml", line, column, text)
    assert advice in mistake[4]


def test_all_mistakes_come_at_once_and_nothing_is_replayed(check_with, factors):
    (factors / "team.yaml").write_text("macros: {big: dma.sise > 8}\n")
    config = "include: team.yaml\ntracs: []\n" + RULE + "    when: lin > 1 and tasklet == 'a'\n  dedlock: off\n"
    assert [(file, text) for file, _, _, text, _ in mistakes(check_with(config))] == [
        (".dpucheck.yaml", "tracs"), (".dpucheck.yaml", "lin"), (".dpucheck.yaml", "'a'"),
        (".dpucheck.yaml", "dedlock"), ("team.yaml", "dma.sise")]
    summary = json.loads(check_with(config, "--format", "json").stdout)["summary"]
    assert (summary["instructions"], summary["complete"]) == (0, False)


def test_a_bad_config_does_not_start_the_host(check_with, factors):
    assert len(mistakes(check_with("tracs: []\n", "--", "touch", "started"))) == 1
    assert not (factors / "started").exists()


def test_a_cycle_through_included_files(check_with, factors):
    (factors / "a.yaml").write_text("include: b.yaml\n")
    (factors / "b.yaml").write_text("include: a.yaml\n")
    assert [mistake[:4] for mistake in mistakes(check_with("include: a.yaml\n"))] == [("b.yaml", 1, 10, "a.yaml")]


@pytest.mark.parametrize("config, advice", [
    ("rules:\n\tdeadlock: off\n", "not tabs"),
    ("version: 1\ntraces:\u00a0traces\nfail-on: hint\n", "no-break space"),
    ("traces: *.xz\n", "in quotes"),
])
def test_broken_yaml_names_its_cause(check_with, config, advice):
    result = check_with(config)
    assert result.returncode == 2
    assert advice in result.stderr


def test_terminal_escapes_in_a_config_stay_text(check_with):
    result = check_with('"\\e[2J": 1 # \x1b[2J\n')
    assert result.returncode == 2
    assert "unknown key" in result.stderr and "\x1b" not in result.stderr


def doubling(first, step, count):
    return "macros:\n  m0: " + first + "\n" + "".join(
        f"  m{i + 1}: m{i} {step} m{i}\n" for i in range(count))


PAST_A_LIMIT = {
    "billion laughs": ("lists:\n  a0: &a0 [lol]\n" + "".join(
        f"  a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 10)}]\n" for i in range(30)), "more than 4194304 bytes"),
    "macro bomb": (doubling("tasklet > 0", "and", 80), "more than 50000 terms"),
    "string bomb": (doubling("\"'lol'\"", "+", 80), "more than 50000 terms"),
    "macro chain": ("macros:\n" + "".join(f"  m{i}: m{i + 1}\n" for i in range(5000)) + "  m5000: 'true'\n",
                    "more than 100 deep"),
    "nested values": ("lists: " + "[" * 10000 + "]" * 10000, "more than 64 deep"),
    "nested brackets": (RULE + "    when: " + "(" * 100000, "more than 100 deep"),
    "long expression": (RULE + "    when: " + " + ".join("1" * 100000) + " > 0", "more than 1000 operators"),
    "large file": ("#" * (1 << 20) + "\n", "larger than 1048576 bytes"),
    "many mistakes": ("".join(f"key{i}: 1\n" for i in range(50000)), "only the first 200"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_a_config_is_refused_in_words(check_with, name):
    config, limit = PAST_A_LIMIT[name]
    result = check_with(config)
    assert result.returncode == 2
    assert limit in result.stderr
    assert len(result.stderr) < 100000


def test_too_many_files(check_with, factors):
    for i in range(256):
        (factors / f"part{i}.yaml").touch()
    assert "a config can have 256 files" in mistakes(check_with("include: part*.yaml\n"))[0][4]
