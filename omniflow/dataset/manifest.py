"""The file that makes a folder a data set."""

import hashlib
import json
from pathlib import Path
from typing import Any

from omniflow.dataset.files import json_bytes, read_json, replace_file
from omniflow.dataset.layout import MANIFEST
from omniflow.errors import InputError

FORMAT = "omniflow"
VERSION = 1


def _checksum(info: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(info).encode()).hexdigest()


def write_manifest(root: Path, info: dict[str, Any]) -> None:
    """`info` is plain JSON, and holds at least "clips" (how many are planned), "config" and "identity"."""
    Path(root).mkdir(parents=True, exist_ok=True)
    content = {"format": FORMAT, "version": VERSION, **info, "sha256": _checksum(info)}
    replace_file(Path(root, MANIFEST), json_bytes(content))


def read_manifest(root: Path) -> dict[str, Any]:
    """What `write_manifest` was given."""
    path = Path(root, MANIFEST)
    if not Path(root).is_dir():
        raise InputError(f"{root}: no such folder")
    if not path.is_file():
        raise InputError(f"{root}: not an OmniFlow data set: {MANIFEST} is missing")
    info = read_json(path)
    if info.pop("format", None) != FORMAT:
        raise InputError(f'{path}: not an OmniFlow data set: "format" is not "{FORMAT}"')
    if (version := info.pop("version", None)) != VERSION:
        raise InputError(f"{path}: format version {version}; this OmniFlow reads version {VERSION}. Upgrade OmniFlow.")
    if not isinstance(info.get("clips"), int):
        raise InputError(f'{path}: "clips" must be a whole number')
    info.pop("sha256", None)
    return info


def manifest_is_intact(root: Path) -> bool:
    return _checksum(read_manifest(root)) == read_json(Path(root, MANIFEST)).get("sha256")
