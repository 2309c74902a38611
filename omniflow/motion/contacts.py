"""Find the floor under a moving skeleton, and what touches it."""

import numpy as np
from scipy.ndimage import grey_opening

from omniflow.motion.poses import ARMS, HEEL, LEGS, Poses
from omniflow.motion.rotations import bridged, length, ramp, rotate, runs, smooth, velocity

LONGEST_FLIGHT = 0.8  # seconds; a body that stays up for longer stands or lies on something
PLANTED_SPEED, STILL_SPEED = 0.35, 0.2  # metres a second
PLANTED_HEIGHT = 0.055


def grounded(
    trunk: np.ndarray,
    limbs: np.ndarray,
    spine: np.ndarray,
    joints: np.ndarray,
    supported: np.ndarray,
    rate: float,
    floor: np.ndarray | None = None,
) -> Poses:
    """Poses on the floor z = 0, with their contacts. Unless the `floor` is known, mats and drift are taken out."""
    heels = joints[:, LEGS, 2] + rotate(limbs[:, LEGS, 2], HEEL)
    soles = np.stack([heels, joints[:, LEGS, 3]], axis=2)
    undersides = np.c_[
        soles[..., 2].min(axis=2),
        spine[..., 2] - 0.1,
        joints[:, LEGS, 1, 2] - 0.05,
        joints[:, ARMS, 1:3, 2].min(2) - 0.04,
    ]
    lowest = undersides.min(axis=1)
    floor = _floor(lowest, supported, rate) if floor is None else floor
    low = undersides[:, :2] - floor[:, None] < PLANTED_HEIGHT
    speeds = length(velocity(soles, rate))
    planted = _lasting(low & (speeds.min(axis=2) < PLANTED_SPEED), 0.08 * rate)
    still = _lasting(planted & (speeds.max(axis=2) < STILL_SPEED), 0.08 * rate)
    airborne = ~planted.any(axis=1) & ~supported
    drop = floor[:, None] * [0, 0, 1]
    spine, joints = spine - drop[:, None], joints - drop[:, None, None]
    return Poses(
        trunk=trunk,
        limbs=limbs,
        spine=spine,
        joints=joints,
        planted=planted.astype(float),
        still=still.astype(float),
        lying=ramp(spine[:, :2, 2].min(axis=1), 0.27, 0.17),
        supported=supported.astype(float),
        flight=(lowest - floor - 0.02).clip(0) * airborne,
    )


def _floor(lowest: np.ndarray, supported: np.ndarray, rate: float) -> np.ndarray:
    floor = grey_opening(lowest, size=round(LONGEST_FLIGHT * rate) | 1, mode="nearest")
    return smooth(np.minimum(bridged(floor, ~supported), floor), 0.04 * rate)  # a sitter's feet may leave it


def _lasting(flags: np.ndarray, frames: float) -> np.ndarray:
    """Without the runs that are shorter than `frames` and lie inside the motion."""
    for column in flags.T:
        for run in runs(column):
            if run.stop - run.start < frames and run.start > 0 and run.stop < len(column):
                column[run] = False
    return flags
