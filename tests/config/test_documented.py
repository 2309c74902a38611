import re
from pathlib import Path

import pytest
from pydantic import BaseModel

from omniflow.config.generate import Config
from omniflow.config.presets import presets

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("key", Config.model_fields)
def test_every_key_is_documented(key):
    """A top-level key has a row in configuration.md. A section's row links to the pages that name its keys."""
    page = (DOCS / "configuration.md").read_text(encoding="utf-8")
    row = re.search(rf"^\| `{key}` \|.*", page, re.MULTILINE)
    assert row
    section = Config.model_fields[key].default
    if isinstance(section, BaseModel):
        linked = "".join((DOCS / name).read_text(encoding="utf-8") for name in re.findall(r"\]\(([\w-]+\.md)", row[0]))
        named = {*re.findall(r"(\w+)[`:=]", linked)}
        assert set(type(section).model_fields) <= named


def test_every_preset_is_documented():
    section = (DOCS / "configuration.md").read_text(encoding="utf-8").partition("## Presets")[2].partition("## ")[0]
    assert set(re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)) == set(presets())
