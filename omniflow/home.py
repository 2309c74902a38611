"""The user's home folder in paths."""

import os
from pathlib import Path


def expanded(path: str | os.PathLike[str]) -> Path:
    """`Path.expanduser` would raise on a name such as ~take.bvh."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
