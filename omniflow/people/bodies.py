"""The body model, built once from Anny's assets and then read from the cache."""

import hashlib
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
from filelock import FileLock
from rich.console import Console

from omniflow.cache import cache_folder
from omniflow.errors import InputError

_BUILDER_SOURCES = ("body_builder.py", "decimation.py", "makehuman.py")


@dataclass(frozen=True, eq=False)
class Body:
    """A nude body at rest: Z up, facing -Y, with its left side at +X."""

    vertices: np.ndarray
    joints: np.ndarray
    keypoints: np.ndarray


@dataclass(frozen=True, eq=False)
class BodyModel:
    bones: tuple[str, ...]
    parents: np.ndarray
    points: np.ndarray  # the template's vertices, then joints, then keypoints
    shape_names: tuple[str, ...]
    shapes: np.ndarray  # (S, len(points), 3) offsets
    faces: np.ndarray
    on_eye: np.ndarray  # (V,) bool
    weights: np.ndarray  # (V, J)
    keypoint_weights: np.ndarray  # (17, J)

    def blend(self, amounts: dict[str, float]) -> np.ndarray:
        """`points`, with each named shape mixed in."""
        points = self.points.astype(np.float64)
        for name, amount in amounts.items():
            if amount:
                points += amount * self.shapes[self.shape_names.index(name)]
        return points

    def body(self, points: np.ndarray) -> Body:
        return Body(*np.split(points, [len(self.weights), len(self.weights) + len(self.bones)]))


def prepare_bodies() -> Path:
    """Builds the cached file unless it is there and whole. Any number of processes may call this at once."""
    path = cache_folder() / f"bodies-{_recipe()}.npz"
    if _is_whole(path):
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not _is_whole(path):
                _build(path)
    except OSError as error:
        raise InputError(f"{path.parent}: {error.strerror}; set OMNIFLOW_CACHE to a folder you can write to") from error
    return path


@cache
def body_model() -> BodyModel:
    with np.load(prepare_bodies()) as file:
        arrays = dict(file)
    bones, shape_names = (tuple(arrays.pop(name).tolist()) for name in ("bones", "shape_names"))
    return BodyModel(bones=bones, shape_names=shape_names, **arrays)


def _build(path: Path) -> None:
    console, unfinished = Console(stderr=True), path.with_suffix(".part.npz")
    with console.status("Building the body model (once, a few seconds)"):
        command = [sys.executable, "-P", "-m", "omniflow.people.body_builder", str(unfinished)]
        builder = subprocess.run(command, capture_output=True, text=True, check=False)
    if builder.returncode:
        unfinished.unlink(missing_ok=True)
        cause = builder.stderr.strip().rpartition("\n")[2] or f"exit status {builder.returncode}"
        raise InputError(f"{path}: the body model could not be built: {cause}")
    unfinished.replace(path)


def _recipe() -> str:
    """Changes with all that the file is made from, so that a stale one is never read."""
    sources = b"".join(Path(__file__).with_name(name).read_bytes() for name in _BUILDER_SOURCES)
    return hashlib.sha256(version("anny").encode() + sources).hexdigest()[:12]


def _is_whole(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (OSError, zipfile.BadZipFile):
        return False
