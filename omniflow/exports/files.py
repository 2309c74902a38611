"""Putting frames and arrays into files."""

import os
import shutil
from pathlib import Path

import numpy as np

from omniflow.dataset.frame import Frame
from omniflow.dataset.layout import numbered
from omniflow.dataset.reader import Clip
from omniflow.exports.encoders import png_bytes


def frame_name(clip: Clip, frame: Frame) -> str:
    """Numbers only: users' action names never enter a path."""
    return f"{clip.name}_{numbered(frame.index)}"


def picture_name(clip: Clip, frame: Frame) -> str:
    return f"{frame_name(clip, frame)}.{clip.header.picture_suffix}"


def made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def link(source: Path, target: Path) -> None:
    """A hard link takes no space and outlives the data set. Another disk, or one without links, gets a copy."""
    try:
        os.link(source.resolve(), target)
    except OSError:
        shutil.copyfile(source, target)


def link_picture(clip: Clip, frame: Frame, target: Path) -> None:
    link(clip.store.picture_path("rgb", frame.index), target)


def put_as_png(clip: Clip, kind: str, frame: Frame, target: Path) -> None:
    if clip.header.picture_suffix == "png":
        link(clip.store.picture_path(kind, frame.index), target)
    else:
        write_png(target, clip.store.picture(kind, frame.index))


def write_png(path: Path, image: np.ndarray) -> None:
    path.write_bytes(png_bytes(image))


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
