"""Where things lie in a data set."""

import os
from pathlib import Path

MANIFEST = "dataset.json"
PREVIEW = "preview.jpg"
CLIPS = "clips"

# In a clip's folder
HEADER = "clip.json"
FILE_LIST = "files.json"
KEYPOINTS = "keypoints.npz"
BOXES = "boxes.npy"
ROOM_DEPTH = "room_depth.zst"
ROOM_INSTANCES = "room_instances.zst"


def numbered(index: int) -> str:
    """The name of a clip, or of a frame."""
    return f"{index:06d}"


def clip_folder(root: Path, index: int) -> Path:
    return Path(root, CLIPS, numbered(index))


def picture_name(kind: str, frame: int, suffix: str) -> str:
    """A picture's path within its clip. `kind` is "rgb" or "sharp"."""
    return f"{kind}/{numbered(frame)}.{suffix}"


def track_name(track: str) -> str:
    return f"{track}.zip"


def finished_clips(root: Path) -> list[int]:
    """The indices of the clips that are there, ascending. A clip's folder appears only once it is whole."""
    try:
        with os.scandir(Path(root, CLIPS)) as entries:
            names = [entry.name for entry in entries if entry.name.isdecimal() and entry.is_dir()]
    except FileNotFoundError:
        return []
    return sorted(int(name) for name in names if name == numbered(int(name)))
