import re
from pathlib import Path

from verify.cli import main

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text("utf-8")


def test_the_example_prints_what_is_shown(tmp_path, monkeypatch, capsys):
    source, shown = re.search(
        r"```latex\n(.*?)```\s+```console\n.*?\n(.*?)```", README, re.S
    ).groups()
    (tmp_path / "notes.tex").write_text(source, "utf-8")
    monkeypatch.chdir(tmp_path)
    assert main(["check", "notes.tex", "--no-cache"]) == 1
    assert capsys.readouterr().out == shown


def test_every_link_in_the_docs_leads_to_a_file():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|png))", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
