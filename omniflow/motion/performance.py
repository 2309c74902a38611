"""One person's motion for one clip, before it is put on a body."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from omniflow.motion.poses import Poses
from omniflow.records import PersonRecord

Support = Literal["seat", "bed"]
SUPPORTS: dict[str, Support] = {"sit_and_stand_up": "seat", "fall_off_chair": "seat", "lie_down_on_bed": "bed"}
LOWEST_RATE = 20.0  # contacts cannot be held on fewer poses a second


def substeps(fps: float) -> int:
    """Poses for each frame of a clip."""
    return math.ceil(LOWEST_RATE / fps)


@dataclass(frozen=True, eq=False)
class Performance:
    record: PersonRecord
    fps: float
    poses: Poses  # `substeps(fps)` to a frame; they start above the origin, facing -Y

    @classmethod
    def of(cls, record: PersonRecord, fps: float, poses: Poses, mirrored: bool) -> "Performance":
        return cls(record, fps, (poses.mirrored() if mirrored else poses).placed(0, np.zeros(3), -np.pi / 2))

    @property
    def frames(self) -> int:
        return len(self.supported)

    @property
    def supported(self) -> np.ndarray:
        """(T,) bool: the frames in which the pelvis rests on `support`."""
        return self.poses.supported[:: substeps(self.fps)] > 0.5

    @property
    def support(self) -> Support | None:
        return SUPPORTS.get(self.record.action, "seat") if self.supported.any() else None

    @property
    def skeleton(self) -> np.ndarray:
        """(T, 19, 3) the source's joints in metres, for `poses.SKELETON_LINES`."""
        return self.poses.points[:: substeps(self.fps)]
