"""--format sarif; the `sarif` fixture validates every log."""
import os

import pytest


def region(location):
    found = location["physicalLocation"]["region"]
    return tuple(found[key] for key in ("startLine", "startColumn", "endLine", "endColumn"))


def artifact(result):
    return result["locations"][0]["physicalLocation"]["artifactLocation"]


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_the_schema_refuses_a_bad_log(sarif, sarif_schema, seed):
    run = sarif(seed)
    run["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"] = 0
    assert not sarif_schema.is_valid({"version": "2.1.0", "runs": [run]})


def test_finding(sarif, seed):
    run = sarif(seed)
    result, = run["results"]
    assert (result["ruleId"], result["level"], result["suppressions"]) == ("out-of-bounds", "error", [])
    assert "`factors[5]`" in result["message"]["text"]
    assert artifact(result) == {"uri": "main.c", "uriBaseId": "%SRCROOT%"}
    assert region(result["locations"][0]) == (11, 20, 11, 30)
    assert [region(related)[0] for related in result["relatedLocations"]] == [5]
    frames = [frame["location"] for frame in result["stacks"][0]["frames"]]
    assert [(at["logicalLocations"][0]["name"], region(at)[0]) for at in frames] == [("scale", 11), ("main", 16)]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == "out-of-bounds" and "```c" in rule["help"]["markdown"]
    assert run["invocations"] == [{"executionSuccessful": True, "toolExecutionNotifications": []}]


@pytest.mark.parametrize("build", ["O0", "O2"])
def test_the_whole_corpus_is_valid(sarif, corpus, build):
    results = sarif(corpus, *sorted(corpus.glob(f"cases/*/{build}")))["results"]
    assert len({result["ruleId"] for result in results}) > 10
    assert len({result["partialFingerprints"]["dpucheck/v1"] for result in results}) == len(results)


def test_fingerprint_outlasts_a_rebuild(sarif, project):
    first, second = (sarif(project("seed-array", build, build))["results"][0] for build in ("O0", "O2"))
    assert first["partialFingerprints"] == second["partialFingerprints"]


def test_columns_are_utf16_units(sarif, seed):
    edit(seed / "main.c", "        product *= ", "/*\U0001f600*/product *= ")
    run = sarif(seed)
    assert run["columnKind"] == "utf16CodeUnits"
    assert region(run["results"][0]["locations"][0]) == (11, 18, 11, 28)


def test_suppressions(sarif, dpucheck, seed):
    def kinds(*arguments):
        return [entry["kind"] for result in sarif(seed, *arguments, status=0)["results"]
                for entry in result["suppressions"]]
    assert dpucheck("--oneshot", "--write-baseline", "old.json", cwd=seed).returncode == 0
    assert kinds("--baseline", "old.json") == ["external"]
    edit(seed / "main.c", "// expect:", "// dpucheck: ignore")
    assert kinds() == ["inSource"]


def test_rule_of_the_project_and_unused_suppression(sarif, seed):
    (seed / ".dpucheck.yaml").write_text("""version: 1
rules:
  no-scale: {event: call, when: call.name == "scale", severity: info, message: called, help: Do it <i>by hand</i>.}
suppress: [{rule: data-race, reason: None is known}]
""")
    run = sarif(seed)
    rules = {result["ruleId"]: run["tool"]["driver"]["rules"][result["ruleIndex"]] for result in run["results"]}
    assert [rule["id"] for rule in rules.values()] == list(rules) and "unused-suppression" in rules
    assert list(rules["no-scale"]["help"]) == ["text"] and "<i>by hand</i>" in rules["no-scale"]["help"]["text"]
    assert rules["no-scale"]["defaultConfiguration"]["level"] == "note"


def test_without_debug_information(sarif, seed):
    program = seed / "O2" / "program.elf"
    program.write_bytes(program.read_bytes().replace(b".debug_", b".xxxxx_"))
    run = sarif(seed)
    assert run["results"][0]["locations"][0]["logicalLocations"][0]["name"] == "scale"
    assert run["invocations"][0]["executionSuccessful"]


def test_incomplete_check(sarif, tmp_path):
    invocation, = sarif(tmp_path, status=2)["invocations"]
    notification, = invocation["toolExecutionNotifications"]
    assert not invocation["executionSuccessful"]
    assert notification["level"] == "error" and "no trace found" in notification["message"]["text"]


@pytest.mark.parametrize("top, uri", [("..", "seed-array/main.c"), ("O2", "main.c")])
def test_files_count_from_the_top_of_the_checkout(sarif, seed, top, uri):
    run = sarif(seed, env={**os.environ, "GITHUB_WORKSPACE": str(seed / top)})
    assert artifact(run["results"][0])["uri"] == uri


def test_awkward_text(sarif, awkward):
    result, = sarif(awkward, status=2)["results"]
    assert artifact(result)["uri"] == "a%20b%2Cc%3A%25%0A%3A%3Ax%1B%5B2J%FF%23%C3%A9/main.c"
    assert result["message"]["text"].endswith("::error::x <b>\\[a\\](b)</b> {{0}}")
    assert "\x1b" not in result["message"]["text"]


def locations_in(node):
    if isinstance(node, list):
        for item in node:
            yield from locations_in(item)
    elif isinstance(node, dict):
        yield from node.get("locations", []) + node.get("relatedLocations", []) + [node.get("location")]
        yield from locations_in(list(node.values()))


@pytest.mark.parametrize("change", ["no-debug-info", "edited"])
def test_every_location_has_a_file(sarif, seed, change):
    if change == "edited":
        (seed / "main.c").write_text("\n\n" + (seed / "main.c").read_text())
    else:
        program = seed / "O2" / "program.elf"
        program.write_bytes(program.read_bytes().replace(b".debug_", b".xxxxx_"))
    locations = [location for location in locations_in(sarif(seed)) if location]
    assert locations and all(location["physicalLocation"]["artifactLocation"]["uri"] for location in locations)


def test_silenced_results_can_be_left_out(sarif, seed):
    (seed / ".dpucheck.yaml").write_text("version: 1\nsuppress: [{rule: out-of-bounds, reason: Known}]\n")
    assert len(sarif(seed, status=0)["results"]) == 1
    assert sarif(seed, "--hide-silenced", status=0)["results"] == []
