import re
import shlex
from pathlib import Path

import pytest
import typer.main

from code2text.cli.main import app
from docs.generate import regenerated

PAGES = [Path("README.md"), *sorted(Path("docs").rglob("*.md"))]


@pytest.mark.parametrize("page", [Path("docs/pipeline.md"), Path("docs/settings.md")], ids=str)
def test_generated_tables_match_the_code(page):
    assert page.read_text() == regenerated(page), "run python docs/generate.py"


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_commands_shown_use_flags_that_exist():
    commands = typer.main.get_command(app).commands
    text = "\n".join(page.read_text() for page in PAGES).replace("\\\n", " ")
    shown = re.findall(r"(?m)^(?:\$ )?code2text ([a-z].*)$", text)
    assert shown
    for line in shown:
        name, *words = shlex.split(line, comments=True)
        flags = {flag for parameter in commands[name].params for flag in parameter.opts}
        assert {word.split("=")[0] for word in words if word.startswith("--")} <= flags, line
