"""The files that ship with OmniFlow for users to start from."""

import errno
import os
import re
from importlib.resources import files
from pathlib import Path

_BASE = re.compile(r'^_base_ = "(.+)"$', re.MULTILINE)


def presets() -> dict[str, Path]:
    return _shipped("configs")


def room_templates() -> dict[str, Path]:
    return _shipped("blender_scenes")


def models() -> dict[str, Path]:
    paths = sorted(Path(str(files("configs")), "models").glob("[!_]*.*"))
    return {path.stem: path for path in paths if path.suffix in (".py", ".yaml")}


def copy_out(source: Path, target: Path) -> list[Path]:
    """The files written. An MMAction2 config gets the configs that it inherits from, in a folder of its own."""
    text, bases = source.read_text(encoding="utf-8"), target.with_name(re.sub(r"\W", "_", target.stem) + "_base")
    copies = {target: _BASE.sub(rf'_base_ = "{bases.name}/\1"', text)}
    while base := _BASE.search(text):
        text = copies[bases / base[1]] = source.with_name(base[1]).read_text(encoding="utf-8")
    if taken := next((path for path in copies if path.exists()), None):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(taken))
    for path, content in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")
    return list(copies)


def _shipped(package: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(str(files(package))).glob("*.yaml"))}
