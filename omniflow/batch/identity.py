"""What makes two runs parts of the same set."""

import hashlib
import json
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any

from omniflow.config.generate import Config
from omniflow.config.load import change_paths
from omniflow.conventions import SPLITS
from omniflow.dataset.files import fingerprint
from omniflow.motion.library import MotionLibrary
from omniflow.rooms.plan import room_files

# These change no clip.
_RUN_KEYS: dict[str, Any] = dict.fromkeys(("clips", "workers", "shard", "ray", "device", "out", "batch"), True)
_RUN_KEYS["mocap"] = {"mirror", "cache"}


def identify(config: Config) -> dict[str, Any]:
    """Plain JSON. Files count by name and contents, so a set resumes from another folder or machine."""
    sources: list[Path] = []

    def last_name(path: Path) -> Path:
        sources.append(_absolute(path))
        return Path(sources[-1].name)

    settings = change_paths(config.model_dump(mode="json", exclude=_RUN_KEYS), last_name)
    library = MotionLibrary(config, check=False)
    paths = [*library.files, *room_files(config.rooms), *filter(None, [config.camera])]
    files: dict[str, str] = {}
    for path in dict.fromkeys(map(_absolute, paths)):
        name = _name_within(path, sources)
        files[name] = f"{files.get(name, '')} {fingerprint(path)['sha256']}".strip()  # two sources may share a name
    packages = ["omniflow", "anny", *(["bpy"] if "rgb" in config.modalities else [])]
    return {
        "versions": {package: version(package) for package in packages},
        "config": settings,
        "actions": {split: list(library.actions(split)) for split in SPLITS},
        "motion_labels": hashlib.sha256(json.dumps(library.labels).encode()).hexdigest()[:16],
        "files": dict(sorted(files.items())),
    }


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))  # links stay: their names are what the user sees


def _name_within(path: Path, sources: list[Path]) -> str:
    """Folders below a source are kept, since they name actions."""
    source = next((source for source in sources if path.is_relative_to(source)), path)
    return path.relative_to(source.parent).as_posix()
