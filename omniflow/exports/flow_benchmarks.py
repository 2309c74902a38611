"""The layouts of MPI Sintel and KITTI 2015. Their readers load flow only from `training`, so each split is a root."""

import struct
from functools import partial
from pathlib import Path

import numpy as np

from omniflow.dataset.reader import Clip
from omniflow.errors import InputError
from omniflow.exports.files import frame_name, link, made, put_as_png, write_png
from omniflow.exports.job import Job

_UNKNOWN = np.float32(1e10)  # .flo readers take anything above 1e9 as unknown
_KITTI_STILL, _KITTI_STEPS = 32768, 64
_PAGE = 4096  # bytes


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
    """Stretches of zeros are skipped. They read the same, and most file systems then spend no time or space on them."""
    height, width = flow.shape[:2]
    data = np.ascontiguousarray(flow, "<f4").reshape(-1).view(np.uint8)
    used = np.bitwise_or.reduceat(data.view(np.uint64), np.arange(0, len(data), _PAGE) // 8) != 0
    header = struct.pack("<4sii", b"PIEH", width, height)
    with path.open("wb") as file:
        file.write(header)
        for start, end in _PAGE * np.flatnonzero(np.diff(used, prepend=False, append=False)).reshape(-1, 2):
            file.seek(len(header) + start)
            file.write(data[start:end].data)
        file.truncate(len(header) + len(data))


def _kitti_clip(out: Path, clip: Clip) -> int:
    def place(kind: str, frame: int, number: int = 10) -> Path:
        return made(out / clip.split / "KittiFlow/training" / kind) / f"{frame_name(clip, clip[frame])}_{number}.png"

    store, valid, too_long = clip.store, clip.camera.valid, 0
    colours = np.array([(0, 0, 0), (_KITTI_STILL, _KITTI_STILL, 1)], ">u2")  # in PNG's byte order
    still = colours.take(valid.view(np.uint8), axis=0)
    for frame in clip[:-1]:
        if frame.index == 0:
            put_as_png(clip, "rgb", frame, place("image_2", 0))
        else:
            link(place("image_2", frame.index - 1, 11), place("image_2", frame.index))
        put_as_png(clip, "rgb", clip[frame.index + 1], place("image_2", frame.index, 11))
        pixels = store.pixels(frame.index)
        moving, lost = encode_kitti(store.flow("forward", frame.index, pixels), valid.ravel()[pixels.where])
        image = still.copy()
        image.reshape(-1, 3)[pixels.where] = moving
        too_long += lost
        write_png(place("flow_occ", frame.index), image)
        if frame.occluded_forward is not None:
            image.reshape(-1, 3)[np.flatnonzero(frame.occluded_forward)] = 0
            write_png(place("flow_noc", frame.index), image)
    return too_long


def encode_kitti(flow: np.ndarray, valid: np.ndarray) -> tuple[np.ndarray, int]:
    """(..., 2) -> (..., 3) uint16: u, v and valid. Also how many valid vectors did not fit."""
    u, v = (np.rint(flow[..., axis] * _KITTI_STEPS) + _KITTI_STILL for axis in (0, 1))
    kept = valid & (np.minimum(u, v) >= 0) & (np.maximum(u, v) < 2 * _KITTI_STILL)
    image = np.stack([np.where(kept, channel, 0).astype(np.uint16) for channel in (u, v, 1)], axis=-1)
    return image, int(np.count_nonzero(valid) - np.count_nonzero(kept))
