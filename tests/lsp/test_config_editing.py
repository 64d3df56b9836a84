"""Completion, hover and mistakes in a config that is being typed. `$` marks the cursor."""
import pytest

OWN_RULE = "rules:\n  mine:\n    event: dma\n"
NAMES = 'lists:\n  tables: [weights, bias]\nmacros:\n  in_kernel: within("run")\n'
SEVERITIES = {"hint", "info", "warning", "error"}


@pytest.fixture
def config(seed):
    file = seed / ".dpucheck.yaml"
    file.write_text("version: 1\n")
    return file


@pytest.fixture
def included(config):
    config.write_text("include: [team.yaml]\n")
    file = config.with_name("team.yaml")
    file.write_text(NAMES + "rules:\n  deep: {event: stack, when: stack.frame > 9999, message: Deep}\n")
    return file


def ask(client, method, file, marked):
    lines = marked[:marked.index("$")].split("\n")
    client.edit(file, marked.replace("$", ""))
    position = {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}
    return client.request(method, {"textDocument": {"uri": file.as_uri()}, "position": position})


def complete(client, file, marked):
    answer = ask(client, "textDocument/completion", file, marked) or []
    return {item["label"]: item for item in (answer["items"] if isinstance(answer, dict) else answer)}


def start(client, file):
    client.initialize(file.parent)
    client.open(file)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("marked, offered, not_offered", [
    ("$", {"rules", "traces"}, {"when"}),
    ("---\nversion: 1\nru$\n", {"rules"}, {"version"}),
    (OWN_RULE + "    $\n", {"when", "message"}, {"event", "rules", "error"}),
    (OWN_RULE + "    notes:\n    - $\n", {"at", "text"}, {"message"}),
    ("suppress:\n  - rule: data-race\n    $\n", {"reason"}, {"rule"}),
    ("suppress: [{rule: data-race, $", {"reason"}, {"rule"}),
    ("rules:\n  memory-leak: off\n  data-$\n", {"data-race"}, {"memory-leak", "when"}),
    ("overrides:\n  - {files: [a], rules: {$}}\n", {"data-race"}, {"files"}),
    (OWN_RULE + "suppress:\n  - {rule: [data-race, $]}\n", {"mine", "memory-leak"}, {"reason"}),
    (OWN_RULE + "    outranks:\n      - $\n", {"data-race"}, {"when"}),
    (OWN_RULE + "    hides: {rules: $}\n", {"data-race"}, {"touching"}),
    ("rules:\n  data-race: $\n", SEVERITIES | {"off"}, {"never", "when"}),
    ("fail-on: $", SEVERITIES | {"never"}, {"off"}),
    (OWN_RULE + "    severity:\n      - {when: true, then: $}\n", SEVERITIES, {"off"}),
    ("rules:\n  mine: {event: $\n", {"dma", "launch-end"}, {"error"}),
    (NAMES + OWN_RULE + "    when: $\n", {"dma.size", "tasklet", "within", "in_kernel", "tables"}, {"stack.frame"}),
    ("rules:\n  mine:\n    when: (st$\n    event: stack\n", {"stack.frame"}, {"dma.size"}),
    ("rules:\n  dma-alignment: {unless: [tasklet == 0, dma.$]}\n", {"dma.size"}, {"stack.frame"}),
    (OWN_RULE + "    also:\n      - event: stack\n        when: $\n", {"stack.frame"}, {"dma.size"}),
    (OWN_RULE + "    when: dma.size > 8 and\n      $\n", {"dma.size"}, {"message"}),
    (OWN_RULE + "    when: dma.size > 8 $\n", {"and", "or"}, {"dma.size"}),
    (OWN_RULE + "    at: $\n", {"site"}, {"dma.size"}),
    (OWN_RULE + '    message: "it\'s {tasklet}: {$\n    help: x\n', {"dma.size", "counted"}, {"stack.frame"}),
    (OWN_RULE + "    message: >-\n      # of bytes: {$}\n", {"dma.size"}, {"when"}),
    (OWN_RULE + '    message: "{dma.size:$}"\n', {"hex"}, {"dma.size"}),
    ("rules:\n  mine:\n    event: access\n    when: access.kind == $\n", {"read", "write"}, {"tasklet"}),
    ("macros:\n  m: access.kind not in ['read', '$\n", {"write"}, {"tasklet"}),
    ('traces: ["a\nlists: {b: [\nrules:\n  data-race: $\n', {"off"}, {"rules"}),
])
def test_completion(client, config, marked, offered, not_offered, newline):
    start(client, config)
    labels = set(complete(client, config, marked.replace("\n", newline)))
    assert offered <= labels and not labels & not_offered


@pytest.mark.parametrize("marked", [
    "# ru$\n", "rules:$\n", "rules: {  # $\n}\n", "traces: [$]\n", OWN_RULE + "    when: dma.size > 8 # and $\n",
    OWN_RULE + '    when: within("$")\n', OWN_RULE + "    message: a {tasklet} $\n", OWN_RULE + "    help: a {{$\n",
])
def test_nothing_is_offered(client, config, marked):
    start(client, config)
    assert complete(client, config, marked) == {}


@pytest.mark.parametrize("marked, label, result", [
    ("fail$", "fail-on", "fail-on: "),
    ("fa$il: error", "fail-on", "fail-on: error"),
    ("macros: {m: 'é' + dma.s$ise > 8}", "dma.size", "macros: {m: 'é' + dma.size > 8}"),
    ("macros: {m: access.kind == w$}", "write", 'macros: {m: access.kind == "write"}'),
    ('macros: {m: access.kind == "w$"}', "write", 'macros: {m: access.kind == "write"}'),
    ('macros: {m: "access.kind != $"}', "write", "macros: {m: \"access.kind != 'write'\"}"),
])
def test_completion_replaces_the_word(client, config, marked, label, result):
    start(client, config)
    edit = complete(client, config, marked)[label]["textEdit"]
    line, where = marked.replace("$", ""), edit["range"]
    assert line[:where["start"]["character"]] + edit["newText"] + line[where["end"]["character"]:] == result


def test_names_of_included_files_are_offered(client, config, included):
    start(client, config)
    labels = set(complete(client, config, "include: [team.yaml]\nrules:\n  deep:\n    unless: $\n"))
    assert {"in_kernel", "tables", "stack.frame"} <= labels and "dma.size" not in labels
    client.open(included)
    assert "macros" in complete(client, included, "$")


@pytest.mark.heavy
def test_every_prefix_of_a_config_gets_an_answer(client, config):
    text = NAMES + OWN_RULE + "    help: >-\n      {dma.size:hex}\n  a: &b {when: 'x == ''y''', label: \"\\\"{é}\"}\n"
    start(client, config)
    for end in range(len(text)):
        complete(client, config, text[:end] + "$")
        ask(client, "textDocument/hover", config, text[:end] + "$" + text[end])
    assert "suppress" in complete(client, config, text + "$")


@pytest.mark.parametrize("marked, word, explanation", [
    ("fail$-on: error", "fail-on", "least severity"),
    ("rules:\n  data-r$ace: off", "data-race", "event: race"),
    ("suppress: {rule: $memory-leak}", "memory-leak", "Repaired"),
    ("rules: {mine: {event: d$ma}}", "dma", "`dma.size`"),
    (OWN_RULE + '    message: "{access.k$ind}"', "access.kind", '`"write"`'),
    (OWN_RULE + "    when: not hold$ing()", "holding", "holding(mutex)"),
    (NAMES + OWN_RULE + "    when: in_k$ernel", "in_kernel", 'within("run")'),
    (NAMES + OWN_RULE + "    when: function in t$ables", "tables", "[weights, bias]"),
])
def test_hover(client, config, marked, word, explanation):
    start(client, config)
    hover = ask(client, "textDocument/hover", config, marked)
    line = marked.replace("$", "").split("\n")[hover["range"]["start"]["line"]]
    assert line[hover["range"]["start"]["character"]:hover["range"]["end"]["character"]] == word
    assert explanation in hover["contents"]["value"]


@pytest.mark.parametrize("marked", ["# ru$les", OWN_RULE + "    message: task$let", "traces: [ru$les]"])
def test_plain_text_has_no_hover(client, config, marked):
    start(client, config)
    assert ask(client, "textDocument/hover", config, marked) is None


def test_mistakes_while_typing_leave_the_findings(client, config, seed):
    start(client, config)
    client.edit(config, OWN_RULE + "    when: dma.sise > 8\n    message: x\n")
    [mistake] = client.diagnostics(config)
    assert "did you mean `dma.size`" in mistake["message"]
    assert mistake["range"] == {"start": {"line": 3, "character": 10}, "end": {"line": 3, "character": 18}}
    assert len(client.diagnostics(seed / "main.c")) == 1
    client.edit(config, OWN_RULE + "    when: dma.size > 8\n    message: x\n")
    assert client.diagnostics(config) == []


def test_mistakes_while_typing_in_an_included_file(client, config, included):
    start(client, included)
    client.edit(included, "rules:\n  data-rase: off\n")
    [mistake] = client.diagnostics(included)
    assert "`data-race`" in mistake["message"] and client.diagnostics(config) == []
    client.notify("textDocument/didClose", {"textDocument": {"uri": included.as_uri()}})
    assert client.diagnostics(included) == []


@pytest.mark.parametrize("name", [".dpucheck.yaml", "team.yaml"])
def test_saving_judges_the_last_run_again(client, included, seed, name):
    file, text = seed / name, "rules:\n  out-of-bounds: hint\n"
    start(client, file)
    client.edit(file, text)
    assert [finding["severity"] for finding in client.diagnostics(seed / "main.c")] == [1]
    file.write_text(text)
    client.notify("textDocument/didSave", {"textDocument": {"uri": file.as_uri()}})
    assert [finding["severity"] for finding in client.diagnostics(seed / "main.c")] == [4]
