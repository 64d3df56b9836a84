"""Sources as people write and save them."""
import pytest
from cli_support import SEED_PLACES, places, report

NUMBERS = ", ".join(["12345"] * 33_000)


@pytest.mark.parametrize("addition", [
    f"const int w[] ALIGN(8) = {{{NUMBERS}}};", f"#if 0\n{NUMBERS}\n#endif",
    f"const int w[] = {{{', '.join([NUMBERS] * 20)}}};", f"void f(void) {{ TABLE({NUMBERS}) ) }}"],
    ids=["macro", "disabled", "megabytes", "unbalanced"])
def test_tables_of_data_leave_findings_in_place(dpucheck, project, addition):
    folder = project("seed-array")
    with open(folder / "main.c", "a") as source:
        source.write(addition + "\n")
    parsed = report(dpucheck, folder)
    assert places(parsed) == SEED_PLACES and parsed["findings"][0]["expression"] == "factors[i]"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_byte_order_marks(dpucheck, project, encoding):
    folder = project("seed-array")
    (folder / "main.c").write_text((folder / "main.c").read_text(), encoding)
    parsed = report(dpucheck, folder)
    assert places(parsed) == SEED_PLACES and parsed["problems"] == []


def test_sources_in_the_working_folder_with_a_config_elsewhere(dpucheck, project, tmp_path):
    folder = project("seed-array")
    (tmp_path / "team").mkdir()
    (tmp_path / "team" / "rules.yaml").write_text("version: 1\n")
    parsed = report(dpucheck, folder, "--config", "../team/rules.yaml", "O2")
    assert parsed["findings"][0]["expression"] == "factors[i]" and parsed["problems"] == []


def test_builds_share_a_finding(dpucheck, corpus):
    """Their ranges may differ, as by a `;`."""
    for case in sorted((corpus / "cases").glob("[!c]*")):
        found = [place[:3] for place in places(report(dpucheck, case, "--fail-on", "hint"))]
        apart = [[place[:3] for place in places(report(dpucheck, case, "--fail-on", "hint", build))]
                 for build in case.glob("O?")]
        assert all(found.count(place) <= max(one.count(place) for one in apart) for place in found), case.name
