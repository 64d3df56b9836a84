"""What a diagnostic holds, and how it follows edits."""
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from lsp_client import span

FACTORS = span(10, 19, 29)


def only(client, file):
    [diagnostic] = client.diagnostics(file)
    return diagnostic


@pytest.mark.parametrize("build", ["O0", "O2"])
def test_finding_is_on_its_expression(client, project, build):
    folder = project("seed-array", build)
    client.initialize(folder)
    diagnostic = only(client, folder / "main.c")
    assert (diagnostic["source"], diagnostic["code"], diagnostic["severity"]) == ("dpucheck", "out-of-bounds", 1)
    assert diagnostic["range"] == FACTORS
    assert "factors" in diagnostic["message"]
    assert [related["location"]["range"]["start"]["line"] for related in diagnostic["relatedInformation"]] == [4, 15]
    assert client.status() == {"state": "findings", "message": "1 finding in 1 trace.", "findings": 1}


def test_related_locations_join_the_message_for_plain_clients(client, seed):
    client.initialize(seed, capabilities={})
    diagnostic = only(client, seed / "main.c")
    assert "relatedInformation" not in diagnostic
    assert "\nmain.c:16: called from `main`" in diagnostic["message"]


def test_findings_have_call_stacks(client, seed):
    client.initialize(seed)
    [finding] = client.request("dpucheck/findings")
    assert (finding["rule"], finding["tasklets"], finding["dpus"]) == ("out-of-bounds", [0], ["0000-00"])
    assert [(frame["function"], frame["location"]["range"]["start"]["line"])
            for frame in finding["stack"]] == [("scale", 10), ("main", 15)]


def test_crlf_and_accented_path(client, project):
    folder = project("seed-array", name="mon projet é #1 100%")
    source = folder / "main.c"
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    client.initialize(folder)
    client.open(source)
    assert only(client, source)["range"] == FACTORS


def test_folder_behind_a_link_keeps_its_name(client, seed, tmp_path):
    (tmp_path / "link").symlink_to(seed)
    client.initialize(tmp_path / "link")
    assert only(client, tmp_path / "link" / "main.c")["range"] == FACTORS


@pytest.mark.parametrize("offered, chosen, width", [([], "utf-16", 7), (["utf-32", "utf-8"], "utf-8", 10)])
def test_position_encodings(client, seed, offered, chosen, width):
    result = client.initialize(seed, capabilities={"general": {"positionEncodings": offered}})
    assert result["capabilities"]["positionEncoding"] == chosen
    source = seed / "main.c"
    client.open(source)
    client.edit(source, "/*é😀*/", span(10, 0, 0))
    assert only(client, source)["range"] == span(10, 19 + width, 29 + width)
    client.edit(source, "", span(10, 0, width))
    assert only(client, source)["range"] == FACTORS


def test_finding_moves_with_edits_until_the_file_is_closed(client, seed):
    source = seed / "main.c"
    client.initialize(seed)
    client.open(source)
    client.edit(source, "\n\n", span(0, 0, 0))
    client.edit(source, "p", span(12, 8, 15))
    diagnostic = only(client, source)
    assert (diagnostic["range"], diagnostic["data"]["stale"]) == (span(12, 13, 23), False)
    assert diagnostic["relatedInformation"][0]["location"]["range"]["start"]["line"] == 6
    client.notify("textDocument/didClose", {"textDocument": {"uri": source.as_uri()}})
    assert only(client, source)["range"] == FACTORS


@pytest.mark.parametrize("how", ["full sync", "open", "disk"])
def test_finding_moves_when_the_whole_text_is_replaced(client, seed, how):
    source = seed / "main.c"
    text = "// top\n" + source.read_text().replace("product", "p").replace("// expect", "// was") + "// bottom\n"
    client.initialize(seed)
    if how == "disk":
        source.write_text(text)
    elif how == "open":
        client.open(source, text)
    else:
        client.open(source)
        client.edit(source, text)
    diagnostic = only(client, source)
    assert (diagnostic["range"], diagnostic["data"]["stale"]) == (span(11, 13, 23), False)


def test_finding_is_followed_through_a_long_file_that_changed_at_both_ends(client, seed):
    source = seed / "main.c"
    lines = [f"// remark {number}\n" for number in range(5000)]
    source.write_text(source.read_text() + "".join(lines))
    client.initialize(seed)
    client.open(source, "".join(f"// new {number}\n" for number in range(3000)) + source.read_text() + "// bottom\n")
    diagnostic = only(client, source)
    assert (diagnostic["range"], diagnostic["data"]["stale"]) == (span(3010, 19, 29), False)


def test_edited_expression_is_stale_until_the_next_run(client, seed):
    source = seed / "main.c"
    client.initialize(seed)
    client.open(source)
    client.edit(source, "j", span(10, 27, 28))
    assert "stale" in only(client, source)["message"]
    source.write_text(source.read_text().replace("factors[i]", "factors[j]"))
    (seed / ".dpucheck.yaml").write_text("version: 1\nrules:\n  out-of-bounds: warning\n")
    assert "stale" in only(client, source)["message"]
    trace = seed / "O2" / "trace-0000-00"
    trace.write_bytes(trace.read_bytes())
    assert "stale" not in only(client, source)["message"]


def test_finding_without_debug_information_is_on_the_trace(client, seed):
    program = seed / "O2" / "program.elf"
    program.write_bytes(program.read_bytes().replace(b".debug_", b".nodbg_"))
    client.initialize(seed)
    assert "`scale`" in only(client, seed / "O2" / "trace-0000-00")["message"]


def test_commands(client, seed, tmp_path):
    source = seed / "main.c"
    client.initialize(seed)
    client.command("dpucheck.clear")
    assert (client.diagnostics(source), client.status()["state"]) == ([], "no-trace")
    client.command("dpucheck.recheck")
    assert only(client, source)["range"] == FACTORS
    client.command("dpucheck.clear")
    client.command("dpucheck.checkTrace", shutil.copy(seed / "O2" / "trace-0000-00", str(tmp_path / "kept")))
    assert only(client, source)["range"] == FACTORS
    missing = {"command": "dpucheck.checkTrace", "arguments": [(seed / "missing").as_uri()]}
    assert "missing" in client.call("workspace/executeCommand", missing)["error"]["message"]


def test_the_code_links_to_a_page_on_disk(client, seed):
    client.initialize(seed, capabilities={"textDocument": {"publishDiagnostics": {"codeDescriptionSupport": True}}})
    link = urlparse(client.diagnostics(seed / "main.c")[0]["codeDescription"]["href"])
    assert link.scheme == "file" and "out-of-bounds" in Path(unquote(link.path)).read_text()
