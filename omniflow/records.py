"""What a clip records: the hand-over from planning and labelling to the stored format."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from omniflow.conventions import Split


@dataclass(frozen=True)
class PersonRecord:
    action: str
    source: str  # "builtin", or the motion file's name without its folder and suffix
    performer: str
    start: int  # the action's first frame in the clip
    key: int  # its key moment
    end: int  # its last frame, inclusive
    take: str = ""  # the same for every re-render of one captured span
    filler: bool = False  # built-in motion standing in where the split has no captured take
    avatar: str = ""  # the same for the same body
    details: dict[str, Any] = field(default_factory=dict)  # plain JSON: mirrored, speed, age, height, ...


@dataclass(frozen=True)
class ClipRecord:
    index: int
    split: Split
    seed: int | None  # None in real footage
    fps: float
    frames: int
    room: int
    people: tuple[PersonRecord, ...]  # the first one's action is the clip's
    instance_classes: tuple[int, ...]  # the class id of each instance id, from 0
    details: dict[str, Any] = field(default_factory=dict)  # plain JSON: template, lighting, sensor, device, ...


@dataclass(frozen=True, eq=False)
class Backdrop:
    """The empty room. All clips of a room share one such object."""

    depth: np.ndarray  # (H, W) float32; 0 outside the circle
    # (H, W) uint16; 0 outside the circle. Ids start at FIRST_ROOM_ID, whatever the clip holds.
    instances: np.ndarray


FIRST_ROOM_ID = 64  # people are 1 to P, and the clip's props follow them


@dataclass(frozen=True, eq=False)
class SparseFlow:
    """Flow toward one neighbouring frame. Off the movers it is 0."""

    vectors: np.ndarray  # (N, 2) float32, for `FrameLabels.pixels`
    # (N,) bool. A pixel of the room is occluded exactly where a mover covers it in the other frame.
    occluded: np.ndarray


@dataclass(frozen=True, eq=False)
class FrameLabels:
    """Where one frame differs from the backdrop. Flow is None where it was not asked for, or past a clip's end."""

    pixels: np.ndarray  # (N,) ascending flat indices (y * W + x) of the pixels that show a mover
    instances: np.ndarray  # (N,) uint16
    depth: np.ndarray  # (N,) float32
    forward: SparseFlow | None
    backward: SparseFlow | None
    boxes: np.ndarray  # (P, 4) int32: first column, first row, columns and rows of the visible pixels
    keypoints: np.ndarray  # (P, 17, 3) float32
    keypoints_3d: np.ndarray  # (P, 17, 3) float32
