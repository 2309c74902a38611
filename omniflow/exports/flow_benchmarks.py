"""The layouts of MPI Sintel and KITTI 2015. Their readers load flow only from `training`, so each split is a root."""

import struct
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from omniflow.dataset.reader import Clip
from omniflow.errors import InputError
from omniflow.exports.files import frame_name, link, made, put_as_png, write_png
from omniflow.exports.job import Job

_UNKNOWN = np.float32(1e10)  # .flo readers take anything above 1e9 as unknown
_KITTI_STILL, _KITTI_STEPS = 32768, 64


def write_sintel(job: Job) -> None:
    _require_pairs(job)
    job.write_each_clip(partial(_sintel_clip, job.options.mark_unknown))


def write_kitti(job: Job) -> None:
    _require_pairs(job)
    if too_long := sum(job.write_each_clip(_kitti_clip)):
        job.notes.append(f"{too_long} flow vectors exceed the format's ±512 px, and are marked invalid")


def _require_pairs(job: Job) -> None:
    job.require("rgb")
    job.require("flow")
    if all(len(clip) == 1 for clip in job.clips):
        raise InputError(f"{job.clips[0].folder}: flow needs clips of two frames or more")


def _sintel_clip(mark_unknown: bool, out: Path, clip: Clip) -> None:
    def place(kind: str, frame: int, suffix: str = "png") -> Path:
        digits = max(4, len(str(len(clip))))  # readers pair the files in the order of their names
        return made(out / clip.split / "Sintel/training" / kind / clip.name) / f"frame_{frame + 1:0{digits}}.{suffix}"

    outside = ~clip.camera.valid
    for frame in clip:
        final, clean = place("final", frame.index), place("clean", frame.index)
        put_as_png(clip, "rgb", frame, final)
        if clip.header.sharp:
            put_as_png(clip, "sharp", frame, clean)
        else:
            link(final, clean)
        if (flow := frame.flow_forward) is None:
            continue
        if mark_unknown:
            flow[outside] = _UNKNOWN
        write_flo(place("flow", frame.index, "flo"), flow)
        if frame.index == 0:
            write_png(place("invalid", 0), outside * np.uint8(255))
        else:
            link(place("invalid", 0), place("invalid", frame.index))
        if frame.occluded_forward is not None:
            write_png(place("occlusions", frame.index), frame.occluded_forward * np.uint8(255))


def write_flo(path: Path, flow: np.ndarray) -> None:
    height, width = flow.shape[:2]
    with path.open("wb") as file:
        file.write(struct.pack("<4sii", b"PIEH", width, height))
        file.write(np.ascontiguousarray(flow, "<f4").data)


def _kitti_clip(out: Path, clip: Clip) -> int:
    def place(kind: str, frame: int, number: int = 10) -> Path:
        return made(out / clip.split / "KittiFlow/training" / kind) / f"{frame_name(clip, clip[frame])}_{number}.png"

    too_long = 0
    for frame in clip:
        if (flow := frame.flow_forward) is None:
            break
        if frame.index == 0:
            put_as_png(clip, "rgb", frame, place("image_2", 0))
        else:
            link(place("image_2", frame.index - 1, 11), place("image_2", frame.index))
        put_as_png(clip, "rgb", clip[frame.index + 1], place("image_2", frame.index, 11))
        image, lost = encode_kitti(flow, clip.camera.valid)
        too_long += lost
        write_png(place("flow_occ", frame.index), image)
        if frame.occluded_forward is not None:
            image[frame.occluded_forward] = 0
            write_png(place("flow_noc", frame.index), image)
    return too_long


def encode_kitti(flow: np.ndarray, valid: np.ndarray) -> tuple[np.ndarray, int]:
    """The 16-bit image in OpenCV's order (valid, v, u), and how many valid vectors did not fit into it."""
    lowest, beyond = (np.full(2, (side * _KITTI_STILL - 0.5) / _KITTI_STEPS, np.float32) for side in (-1, 1))
    kept = cv2.inRange(flow, lowest.astype(float), np.nextafter(beyond, lowest).astype(float)) & valid.view(np.uint8)
    steps = cv2.addWeighted(flow, _KITTI_STEPS, flow, 0, 0, dtype=cv2.CV_16S)  # scales and rounds in one pass
    u, v = cv2.split(steps.view(np.uint16) + np.uint16(_KITTI_STILL))
    image = cv2.copyTo(cv2.merge([kept.astype(np.uint16), v, u]), kept)
    return image, int(np.count_nonzero(valid) - np.count_nonzero(kept))
