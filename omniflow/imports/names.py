"""What the names of folders and files say."""

import re
import unicodedata
from pathlib import Path

from omniflow.config.base import fold
from omniflow.errors import InputError

_LITTER = {"__macosx", "thumbs.db", "desktop.ini"}


def squash(name: str) -> str:
    """The one spelling of `Fall-on-face`, `fall_on_face` and `fallonface`."""
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFC", name).lower())


def performer_and_room(clip_name: str) -> tuple[str, str]:
    performer, _, room = unicodedata.normalize("NFC", clip_name).partition("_")
    return fold(performer or clip_name), fold(room)


def entries(folder: Path) -> list[Path]:
    """What a person sees in a folder, with `2.png` before `10.png`."""
    if not folder.is_dir():
        raise InputError(f"{folder}: {'not a folder' if folder.exists() else 'no such folder'}")
    shown = (path for path in folder.iterdir() if path.name[0] != "." and path.name.lower() not in _LITTER)
    return sorted(shown, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    pieces = re.split(r"(\d+)", path.stem.lower())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], path.name


def entry_named(folder: Path, name: str) -> Path | None:
    """In any letter case."""
    return next((path for path in entries(folder) if path.name.lower() == name.lower()), None)


def a_few(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
