"""Labelled ceiling-fisheye video for people who have no labelled footage."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from omniflow.camera import Camera
    from omniflow.dataset.reader import Dataset
    from omniflow.motion.bvh import read_bvh

__all__ = ["Camera", "Dataset", "read_bvh"]

_HOMES = {"Camera": "omniflow.camera", "Dataset": "omniflow.dataset.reader", "read_bvh": "omniflow.motion.bvh"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import omniflow` and `--help` stay quick."""
    if name not in _HOMES:
        raise AttributeError(f"module 'omniflow' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
