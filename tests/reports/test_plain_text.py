"""What users wrote stays text in every format."""
import json
import re

import pytest


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "dpugrind"])
def test_nothing_acts_on_a_terminal_or_a_runner(dpucheck, awkward, form):
    result = dpucheck("--oneshot", "--format", form, cwd=awkward, text=False)
    assert result.returncode == 2
    assert b"main.c" in result.stdout and b"not a DPU trace" in result.stderr
    for output in (result.stdout.decode(), result.stderr.decode()):
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", output)
        assert not re.search(r"^\s*::(x|error::|stop)", output, re.MULTILINE)


def test_json_keeps_the_characters(dpucheck, awkward):
    finding, = json.loads(dpucheck("--oneshot", "--format", "json", cwd=awkward).stdout)["findings"]
    assert finding["message"] == "\x1b[2J100%\r\n::error::x <b>[a](b)</b> {0}"
    assert finding["location"]["file"] == "a b,c:%\n::x\x1b[2J\ufffd#é/main.c"
