import re
import shlex
from pathlib import Path

import pytest
from cyclopts import App

from omniflow.cli import main

ROOT = Path(__file__).parents[2]


def documented(page):
    blocks = re.findall(r"^```\w*\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    lines = "\n".join(blocks).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("omniflow ")]


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_the_commands_and_flags_of_a_page_exist(page, monkeypatch):
    parsed = []
    monkeypatch.setattr(App, "__call__", lambda app, words: parsed.append(app.parse_args(words, exit_on_error=False)))
    commands = documented(page)
    for words in commands:
        main(words)
    assert len(parsed) == len(commands)
