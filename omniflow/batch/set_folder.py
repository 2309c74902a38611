"""A set's folder while it is written: who may write there, and how a clip comes to appear whole."""

import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from omniflow.dataset.layout import MANIFEST, clip_folder, finished_clips, numbered
from omniflow.dataset.manifest import read_manifest, write_manifest
from omniflow.errors import InputError

WORK = ".work"  # clips in the making, logs of failed ones, and the manifest's lock
_LITTER = {WORK, "lost+found", ".DS_Store", "Thumbs.db", "desktop.ini"}
_LISTED = 10
_FOR_READERS = ("config", "actions")  # parts of the identity that have their own keys in the manifest


def refuse_other_contents(root: Path, identity: dict[str, Any]) -> None:
    """Raise unless `root` is missing, empty, or the set with this identity."""
    if not root.exists():
        return
    if not root.is_dir():
        raise InputError(f"{root}: this is a file; --out names a folder")
    names = sorted(path.name for path in root.iterdir())  # first: another run may be starting a set here
    if (root / MANIFEST).exists():
        found, fault = list(differences(stored_identity(root), identity)), "a set with other settings"
    else:
        found = [name for name in names if name not in _LITTER and not name.startswith(f".{MANIFEST}.")]
        fault = "other files, and no OmniFlow set"
    if found:
        more = [f"and {len(found) - _LISTED} more"] if len(found) > _LISTED else []
        listing = "".join(f"\n  {line}" for line in found[:_LISTED] + more)
        raise InputError(f"{root} holds {fault}:{listing}\nNothing was changed. Choose another --out.")


def differences(there: Any, here: Any, key: str = "") -> Iterator[str]:
    """One line for each setting, version or file in which two identities differ."""
    if isinstance(there, dict) and isinstance(here, dict):
        for name in there | here:
            yield from differences(there.get(name), here.get(name), f"{key}.{name}" if key else name)
    elif there != here:
        group, _, name = key.partition(".")
        if group == "files":
            change = "is new" if there is None else "is no longer used" if here is None else "has other contents"
            yield f"the file {name} {change}"
        else:
            subject = f"the version of {name}" if group == "versions" else key.removeprefix("config.")
            yield f"{subject}: {json.dumps(there)[:200]} in the set, {json.dumps(here)[:200]} now"


def stored_identity(root: Path) -> dict[str, Any]:
    manifest = read_manifest(root)
    if not isinstance(manifest.get("identity"), dict):
        raise InputError(f"{root} holds a set that `generate` did not make. Choose another --out.")
    return {key: manifest.get(key) for key in _FOR_READERS} | manifest["identity"]


def claim(root: Path, identity: dict[str, Any], clips: int) -> None:
    """Start the set, or join it. The planned count never falls below a finished clip."""
    refuse_other_contents(root, identity)
    (root / WORK).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(root / WORK / "lock", timeout=120):
            refuse_other_contents(root, identity)
            planned = max(clips, max(finished_clips(root), default=0) + 1)
            if not (root / MANIFEST).exists() or read_manifest(root)["clips"] != planned:
                rest = dict(identity)
                for_readers = {key: rest.pop(key, None) for key in _FOR_READERS}
                write_manifest(root, {"clips": planned, **for_readers, "identity": rest})
    except Timeout:
        raise InputError(f"{root}: another run has held {WORK}/lock for two minutes") from None


def publish(root: Path, index: int, fill: Callable[[Path], None]) -> None:
    """Let `fill` write a private folder, and move that into place in one step.

    It takes no lock: of two runs that make the same clip, the first to finish wins and the other's copy is dropped.
    """
    final = clip_folder(root, index)
    draft = root / WORK / f"{numbered(index)}.{uuid.uuid4().hex}"
    try:
        if not final.exists():
            draft.mkdir()
            fill(draft)
            _flush(draft)
            final.parent.mkdir(exist_ok=True)
            draft.rename(final)
    except Exception:
        if not final.exists():
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    sweep(root)


def sweep(root: Path) -> None:
    """Remove drafts and logs of clips that are finished. Any other draft may be a live run's."""
    for path in (root / WORK).iterdir():
        number = path.name.partition(".")[0]
        if number.isdecimal() and clip_folder(root, int(number)).exists():
            if path.suffix == ".log":
                path.unlink(missing_ok=True)
            else:
                shutil.rmtree(path, ignore_errors=True)


def failure_log(root: Path, index: int) -> Path:
    return root / WORK / f"{numbered(index)}.log"


def folder_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _flush(folder: Path) -> None:
    """After a power cut, a renamed folder must not hold empty files. A network share also reports a full disk here."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
