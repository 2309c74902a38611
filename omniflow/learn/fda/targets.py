"""The unlabelled real frames to adapt to."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np

from omniflow.dataset.layout import CLIPS, HEADER, MANIFEST
from omniflow.dataset.reader import Clip
from omniflow.errors import InputError
from omniflow.imports.films import PICTURE_SUFFIXES, VIDEO_SUFFIXES, Pictures
from omniflow.imports.names import entries
from omniflow.learn.fda.circle import find_circle, square
from omniflow.learn.fda.fingerprints import fingerprint
from omniflow.viewer.sheets import spread

MOST_TARGETS = 64
_ANY_RATE = 1.0  # only a film's order matters here


@dataclass(frozen=True, eq=False)
class Targets:
    squares: np.ndarray  # (N, SIDE, SIDE, 3) uint8
    fingerprints: tuple[str, ...]

    @classmethod
    def read(cls, path: str | Path) -> "Targets":
        return cls.of(target_frames(Path(path)), path)

    @classmethod
    def of(cls, frames: Iterator[np.ndarray], place: object = "the targets") -> "Targets":
        circles = ((rgb, find_circle(rgb)) for rgb in frames)
        kept = [(square(rgb, valid), fingerprint(rgb)) for rgb, valid in circles if valid.any()]
        if not kept:
            raise InputError(f"{place}: the frames are black")
        squares, fingerprints = zip(*kept, strict=True)
        return cls(np.rint(squares).astype(np.uint8), fingerprints)


def target_frames(path: Path, most: int = MOST_TARGETS) -> Iterator[np.ndarray]:
    """An even sample. It holds the first frame of each film that it draws on, which any import of that film keeps."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    films = list(_films(path)) if path.is_dir() else [path]
    if not films:
        raise InputError(f"{path}: holds no pictures or videos (a data set's test split is never used)")
    chosen = [films[position] for position in spread(len(films), most)]
    for film in chosen:
        yield from _sample(film, most // len(chosen))


def _films(root: Path) -> Iterator[Path]:
    """Videos, folders of pictures and clips, at any depth."""
    waiting, visited = [root], set()
    while waiting:
        folder = waiting.pop()
        if folder.resolve() in visited:
            continue
        visited.add(folder.resolve())
        if (folder / HEADER).is_file():
            clip = Clip(folder)
            if clip.split != "test" and "rgb" in clip.modalities:
                yield folder
            continue
        is_set = (folder / MANIFEST).is_file()  # whose preview shows test frames too
        inside = [path for path in entries(folder) if path.name == CLIPS or not is_set]
        yield from (path for path in inside if path.suffix.lower() in VIDEO_SUFFIXES and path.is_file())
        if any(path.suffix.lower() in PICTURE_SUFFIXES for path in inside):
            yield folder
        waiting += [path for path in reversed(inside) if path.is_dir()]


def _sample(path: Path, most: int) -> Iterator[np.ndarray]:
    from omniflow.imports.footage import open_film  # slow to import, and every test of a model imports this file

    if (path / HEADER).is_file():
        clip = Clip(path)
        return (frame.rgb for frame in clip[:: ceil(len(clip) / most)] if frame.rgb is not None)
    if path.suffix.lower() in PICTURE_SUFFIXES and path.is_file():
        return Pictures.open(path, [path], _ANY_RATE).sample(most)
    return open_film(path, _ANY_RATE).sample(most)
