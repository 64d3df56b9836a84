import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_generated_files_are_current(binary, tmp_path):
    subprocess.run([binary.with_name("dpucheck-generate"), tmp_path], check=True)
    generated = {path.relative_to(tmp_path): path.read_text() for path in tmp_path.rglob("*") if path.is_file()}
    stale = [name for name, text in generated.items()
             if not (ROOT / name).exists() or (ROOT / name).read_text() != text]
    left_over = [page for page in (ROOT / "docs" / "rules").iterdir() if page.relative_to(ROOT) not in generated]
    assert stale + left_over == [], "run scripts/generate"


def test_every_built_in_rule_has_an_example_and_its_repair():
    for rule in (ROOT / "rules" / "builtin").glob("*.yaml"):
        page = (ROOT / "docs" / "rules" / f"{rule.stem}.md").read_text()
        assert "## Faulty" in page and "## Repaired" in page, rule.name


def test_the_engine_names_no_rule():
    rules = [rule.stem for rule in (ROOT / "rules" / "builtin").glob("*.yaml")]
    for source in (ROOT / "engine").rglob("*.*"):
        assert [rule for rule in rules if rule in source.read_text()] == [], source.name


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]:
        for target in re.findall(r"\]\((?!\w+:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
