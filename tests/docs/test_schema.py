"""The JSON Schema of `.dpucheck.yaml`."""
import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "vscode-extension" / "schema" / "dpucheck.schema.json").read_text())
VERSION_1 = (ROOT / "tests" / "config" / "version-1.yaml").read_text()
MANUAL = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "configuration.md").read_text(), re.S)


class Loader(yaml.SafeLoader):
    """Reads `off` as text, as YAML 1.2 and editors do."""
    yaml_implicit_resolvers = {first: resolvers for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
                               if first not in ("o", "O")}


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("config", [VERSION_1, *MANUAL, "", "rules:\nsuppress:\n", "include: a\nrules: {theirs: off}"],
                         ids=lambda config: repr(config[:20]))
def test_sound_configs_are_accepted(config):
    jsonschema.validate(yaml.load(config, Loader), SCHEMA)


@pytest.mark.parametrize("file", sorted((ROOT / "rules" / "builtin").glob("*.yaml")), ids=lambda file: file.stem)
def test_a_built_in_rule_is_accepted_as_a_projects_own(file):
    rule, docs = yaml.load_all(file.read_text(), Loader)
    jsonschema.validate({"rules": {"copy": {**rule[file.stem], **docs}}}, SCHEMA)


@pytest.mark.parametrize("config", [
    "rulez: {}",
    "version: 2",
    "fail-on: eror",
    "rules: {data-rcae: off}",
    "rules: {data-race: of}",
    "rules: {data-race: {severty: hint}}",
    "rules: {data-race: {min-count: 0}}",
    "rules: {mine: {event: acess, message: m}}",
    "rules: {mine: {event: access}}",
    "rules: {mine: {event: access, message: m, notes: [{at: site, txt: t}]}}",
    "suppress: [{rule: data-race}]",
    "overrides: [{file: a, rules: {}}]",
])
def test_typos_are_rejected(config):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.load(config, Loader), SCHEMA)


def test_the_version_1_sample_uses_every_key():
    tables = (ROOT / "docs" / "rule-reference.md").read_text().split("## Functions")[0]
    keys = set(re.findall(r"^\| `(?:\S+\.)?([\w-]+)`", tables, re.M))
    assert "min-count" in keys
    later = yaml.load((ROOT / "tests" / "config" / "version-1-additions.yaml").read_text(), Loader)
    jsonschema.validate(later, SCHEMA)
    assert keys - keys_in(yaml.load(VERSION_1, Loader)) - keys_in(later) == set()


@pytest.mark.parametrize("config", MANUAL, ids=lambda config: repr(config[:20]))
def test_the_examples_of_the_manual_load(dpucheck, tmp_path, config):
    (tmp_path / ".dpucheck.yaml").write_text(config)
    result = dpucheck("--list-rules", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
