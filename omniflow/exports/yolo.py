"""Ultralytics' layout: one text file of labels for each picture, in shares of its width and height."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from omniflow.conventions import KEYPOINTS, OTHER_SIDE, OUTSIDE, SPLITS
from omniflow.dataset.reader import Clip
from omniflow.exports.files import frame_name, link_picture, made, picture_name, write_lines
from omniflow.exports.job import Job
from omniflow.exports.people import BOXES_FROM_KEYPOINTS, Person, labelled_frames

Row = Callable[[Person, np.ndarray], np.ndarray]  # a person and the image's sides -> the numbers after the class


def write_yolo(job: Job) -> None:
    job.require("mask", "keypoints")
    _write(job, _box)


def write_yolo_pose(job: Job) -> None:
    job.require("keypoints")
    _write(job, _box_and_keypoints, kpt_shape=[len(KEYPOINTS), 3], flip_idx=OTHER_SIDE)


def write_yolo_obb(job: Job) -> None:
    job.require("mask")
    job.require("keypoints")
    _write(job, _corners)


def _write(job: Job, row: Row, **description: Any) -> None:
    job.require("rgb")
    if not job.holds("mask"):
        job.notes.append(BOXES_FROM_KEYPOINTS)
    if overhanging := sum(job.write_each_clip(partial(_write_clip, row))):
        job.notes.append(f"{overhanging} labels reach past the image's edge, and are kept as they are")
    present = {clip.split for clip in job.clips}
    for split in "train", "val":
        if split not in present:
            made(job.out / "images" / split)
            job.notes.append(f"the set has no {split} clips, and Ultralytics needs some to train")
    # With no `path`, Ultralytics looks beside this file, so the folder can be moved.
    folders: dict[str, str] = {split: f"images/{split}" for split in SPLITS if split in present or split != "test"}
    text = yaml.safe_dump({**folders, "names": {0: "person"}, **description}, sort_keys=False, default_flow_style=None)
    (job.out / "data.yaml").write_text(text, encoding="ascii")


def _write_clip(row: Row, out: Path, clip: Clip) -> int:
    images, labels = made(out / "images" / clip.split), made(out / "labels" / clip.split)
    sides = np.array([clip.camera.width, clip.camera.height])
    overhanging = 0
    for frame, people in labelled_frames(clip):
        link_picture(clip, frame, images / picture_name(clip, frame))
        rows = [row(person, sides).round(6) for person in people]
        lines = ["0 " + " ".join(f"{value:.7g}" for value in values.tolist()) for values in rows]
        write_lines(labels / f"{frame_name(clip, frame)}.txt", lines)
        if row is _corners:
            overhanging += sum(values.min() < 0 or values.max() > 1 for values in rows)
    return overhanging


def _box(person: Person, sides: np.ndarray) -> np.ndarray:
    corner, size = person.box[:2], person.box[2:]
    return np.concatenate([(corner + size / 2) / sides, size / sides])


def _box_and_keypoints(person: Person, sides: np.ndarray) -> np.ndarray:
    assert person.keypoints is not None
    points, visibility = person.keypoints[:, :2], person.keypoints[:, 2:]
    shares = (points + 0.5) / sides * (visibility != OUTSIDE)
    return np.concatenate([_box(person, sides), np.hstack([shares, visibility]).ravel()])


def _corners(person: Person, sides: np.ndarray) -> np.ndarray:
    return (person.rotated_box().corners() / sides).ravel()
