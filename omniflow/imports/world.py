"""From a sensor's frame to the world's: metres, right-handed, Z up, on the floor, and with a face."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from omniflow.errors import InputError
from omniflow.imports.recording import BODY, HEAD, JOINTS, Recording
from omniflow.motion.rotations import unit

_UNITS = (1.0, 0.01, 0.001)
_SHOULDERS_OVER_ANKLES = (0.7, 2.0)  # m, along the limbs: from a small child to a giant
_ANKLE_HEIGHT = 0.08  # m
_NECK = 0.2  # m from between the shoulders to the middle of the head
# Left, forward and up from the middle of the head, in metres: the nose, the eyes and the ears.
_FACE = np.array([(0, 0.1, -0.01), (0.032, 0.075, 0.025), (-0.032, 0.075, 0.025), (0.073, 0, 0), (-0.073, 0, 0)])
_STRAIGHT = 0.95  # the distance from shoulders to ankles, over the same along the limbs
_MAX_TILT = np.radians(40)


def _pair(joints: np.ndarray, part: str) -> np.ndarray:
    """(T, 2, 3): left, then right."""
    return joints[:, [JOINTS.index(f"left_{part}"), JOINTS.index(f"right_{part}")]]


def _leftward(joints: np.ndarray, part: str) -> np.ndarray:
    return -np.diff(_pair(joints, part), axis=1)[:, 0]


def _length_and_axis(joints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the ankles to the shoulders: the length along the limbs, and the straight vector."""
    chain = np.stack([_pair(joints, part) for part in ("ankle", "knee", "hip", "shoulder")])
    return np.linalg.norm(np.diff(chain, axis=0), axis=-1).sum(axis=0).mean(axis=1), (chain[-1] - chain[0]).mean(axis=1)


def _metres_a_unit(recording: Recording, scale: float | None) -> float:
    length = float(np.median(_length_and_axis(recording.joints)[0]))
    low, high = _SHOULDERS_OVER_ANKLES
    for metres in [scale] if scale else _UNITS:
        if low <= length * metres <= high:
            return metres
    raise InputError(
        f"{recording.path}: from ankles to shoulders is {length:.3g} units, and a person has {low} to {high} m; "
        "give the metres in one unit with --scale"
    )


def _is_mirrored(joints: np.ndarray) -> bool:
    """Knees bend forward. Where they bend backward, the axes are left-handed or the sides are swapped."""
    hips, knees, ankles = (_pair(joints, part) for part in ("hip", "knee", "ankle"))
    bends = np.cross(unit(knees - hips), unit(ankles - knees)) @ unit(_leftward(joints, "hip"))[..., None]
    return bool(bends.mean() < -0.02)


def _true_up(recordings: Sequence[Recording], up: str | None, level: bool) -> np.ndarray:
    lengths, axes = _length_and_axis(np.concatenate([recording.joints for recording in recordings]))
    straight = unit(axes[np.linalg.norm(axes, axis=-1) > _STRAIGHT * lengths])
    place = recordings[0].path.parent
    if up is None:
        usual = unit(axes).mean(axis=0)
        axis = np.abs(usual).argmax()
        guess = f"{'-' * bool(usual[axis] < 0)}{'xyz'[axis]}"
        raise InputError(f"{place}: say which axis points up; if these people mostly stand, it is --up={guess}")
    stated = np.eye(3)["xyz".index(up[-1])] * (-1 if len(up) > 1 else 1)
    upright = straight[straight @ stated > np.cos(_MAX_TILT)]
    if not len(upright) and (level or len(straight) > len(axes) / 2):
        raise InputError(f"{place}: nobody ever stands upright along {up}; check --up")
    return unit(np.median(upright, axis=0)) if level else stated


def into_world(
    recordings: Sequence[Recording], up: str | None, level: bool, scale: float | None, notes: list[str]
) -> list[Recording]:
    """The recordings share one sensor's axes. Each finds its own floor."""
    recordings = [replace(each, joints=each.joints * _metres_a_unit(each, scale)) for each in recordings]
    turn = Rotation.align_vectors([0, 0, 1], _true_up(recordings, up, level))[0].as_matrix()
    if _is_mirrored(np.concatenate([recording.joints for recording in recordings])):
        notes.append(f"knees bend backward in {recordings[0].path.parent}, as with left-handed axes; it was mirrored")
        turn[0] *= -1
    placed = []
    for recording in recordings:
        joints = recording.joints @ turn.T
        # Not the very lowest: trackers push feet through the floor now and then.
        joints[..., 2] -= np.percentile(joints[:, BODY, 2].min(axis=1), 25) - _ANKLE_HEIGHT
        placed.append(replace(recording, joints=joints))
    return placed


def with_face(joints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """COCO's (T, 17, 3), and which of them are guessed. A guessed face looks the way that the shoulders do."""
    neck = _pair(joints, "shoulder").mean(axis=1)
    head = np.where(np.isnan(joints[:, HEAD]), _pair(joints, "ear").mean(axis=1), joints[:, HEAD])
    head = np.where(np.isnan(head), neck + _NECK * unit(neck - _pair(joints, "hip").mean(axis=1)), head)
    up = unit(head - neck)
    forward = unit(np.cross(_leftward(joints, "shoulder"), up))
    face = head[:, None] + _FACE @ np.stack([np.cross(up, forward), forward, up], axis=1)
    face += np.nan_to_num(joints[:, :1] - face[:, :1])  # to a recorded nose
    guessed = np.isnan(joints[:, :HEAD]).any(axis=-1)
    return np.where(guessed[..., None], np.concatenate([face, joints[:, BODY]], axis=1), joints[:, :HEAD]), guessed
