"""Find the floor under a moving skeleton, and what touches it."""

import numpy as np
from scipy.ndimage import binary_propagation, grey_opening

from omniflow.motion.poses import ARMS, HEEL, LEGS, Poses
from omniflow.motion.rotations import bridged, length, ramp, rotate, runs, smooth, velocity

LONGEST_FLIGHT = 0.8  # seconds; a body that stays up for longer stands or lies on something
FLICKER = 0.1  # seconds
WALKING_SPEED, SKID_SPEED, PLANTED_SPEED, STILL_SPEED = 1.5, 0.55, 0.35, 0.2  # metres a second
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
    if floor is None:
        travel = np.arange(len(spine))[:, None, None] / rate * _treadmill(spine, joints, rate)
        spine, joints = spine + travel, joints + travel[:, None]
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
    heights, speeds = undersides[:, :2] - floor[:, None], length(velocity(soles, rate))
    haste = np.maximum(length(velocity(spine[:, 0, :2], rate)) / WALKING_SPEED, 1)  # a runner's feet never quite stop
    slowest = speeds.min(axis=2) / haste[:, None]
    planted = _steadied((heights < PLANTED_HEIGHT) & (slowest < PLANTED_SPEED), rate)
    # Conversions between skeletons make feet skid as they land.
    skidding = (heights < PLANTED_HEIGHT / 3) & (slowest < SKID_SPEED)
    planted = binary_propagation(planted, [[0, 1, 0]] * 3, planted | skidding)
    still = _steadied(planted & (speeds.max(axis=2) < STILL_SPEED), rate)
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


def _treadmill(spine: np.ndarray, joints: np.ndarray, rate: float) -> np.ndarray:
    """The velocity that a walk animated on the spot lacks; otherwise zero."""
    balls = joints[:, LEGS, 3]
    lower = velocity(balls, rate)[np.arange(len(balls)), balls[..., 2].argmin(axis=1)]
    belt = np.median(lower, axis=0) * [1, 1, 0]
    on_the_spot = length(np.ptp(spine[:, 0, :2], axis=0)) < 0.2 and spine[:, 0, 2].min() > balls[..., 2].min() + 0.5
    return -belt * (on_the_spot and length(belt) > 0.3)


def _floor(lowest: np.ndarray, supported: np.ndarray, rate: float) -> np.ndarray:
    floor = grey_opening(lowest, size=round(LONGEST_FLIGHT * rate) | 1, mode="nearest")
    return smooth(np.minimum(bridged(floor, ~supported), floor), 0.04 * rate)  # a sitter's feet may leave it


def _steadied(flags: np.ndarray, rate: float) -> np.ndarray:
    """Without gaps, and then runs, that are only a flicker."""
    for column in flags.T:
        for value in (False, True):
            for run in runs(column == value):
                if run.stop - run.start < FLICKER * rate and run.start > 0 and run.stop < len(column):
                    column[run] = not value
    return flags
