"""A standard body that is posed by a few controls, with IK for its limbs. actions.yaml describes the controls."""

import numpy as np
from scipy.spatial.transform import Rotation

from omniflow.motion.contacts import grounded
from omniflow.motion.poses import ANKLE_HEIGHT, BALL, CHEST, HEEL, LEG, PELVIS, SIDE, SPINE_SHARES, Poses
from omniflow.motion.rotations import Y, Z, about, across, bend, frame, length, mended, mix, rotate, swing, unit

Controls = dict[str, np.ndarray]  # (T, width), or (T, 2, width) for the left and the right
CENTRAL = {"at": 3, "hips": 4, "spine": 3, "head": 3, "seated": 1}
SIDED = {"foot": 5, "loose": 1, "knee": 1, "hand": 3, "reach": 3, "reaching": 1, "palm": 3, "elbow": 1}

BACK, NECK = 0.475, np.array([0.02, 0, 0.205])
HIP_WIDTH, SHOULDER_WIDTH = 0.1, 0.178  # from the middle
UPPER_ARM, FOREARM, HAND = 0.26, 0.245, 0.09


def _turned(degrees: np.ndarray) -> np.ndarray:
    """From pitch (forward), roll (to the right) and yaw (to the left)."""
    pitch, roll, yaw = np.moveaxis(np.radians(degrees[..., :3]), -1, 0)
    return about(2, yaw) @ about(1, pitch) @ about(0, roll)


def _trunk(controls: Controls) -> tuple[np.ndarray, np.ndarray]:
    """Rotations (T, 5, 3, 3), and the point between the shoulders."""
    pelvis = _turned(controls["hips"]) @ about(2, np.radians(controls["hips"][:, 3]))
    parts = pelvis[:, None] @ _turned(controls["spine"][:, None] * np.array([0, 0.4, 0.8, 1])[:, None])
    neck = controls["at"] + BACK * np.einsum("p,tpi->ti", np.diff(SPINE_SHARES), parts[..., 2])
    return np.concatenate([parts, (parts[:, CHEST] @ _turned(controls["head"]))[:, None]], axis=1), neck


def _shoulders(trunk: np.ndarray, neck: np.ndarray) -> np.ndarray:
    return neck[:, None] + SHOULDER_WIDTH * SIDE[:, None] * trunk[:, None, CHEST, :, 1]


def _facing(controls: Controls) -> np.ndarray:
    return about(2, np.radians(controls["hips"][:, None, 2]))


def with_both_hand_controls(keys: Controls) -> Controls:
    """Give key poses both a `hand` and a `reach` for the same place, so that one can blend into the other."""
    shoulders, facing = _shoulders(*_trunk(keys)), _facing(keys)
    wrists = mix(shoulders + rotate(facing, keys["hand"]), keys["reach"], keys["reaching"][..., 0])
    return keys | {"reach": wrists, "hand": rotate(facing.swapaxes(-1, -2), wrists - shoulders)}


def pose(controls: Controls, rate: float) -> Poses:
    trunk, neck = _trunk(controls)
    head = neck + rotate(mended(mix(trunk[:, CHEST], trunk[:, -1], 0.4)), NECK)
    arms, legs = _arms(controls, trunk, neck), _legs(controls, trunk)
    limbs, joints = (np.concatenate(pair, axis=1) for pair in zip(arms, legs, strict=True))
    spine = np.stack([controls["at"], neck, head], axis=1)
    return grounded(trunk, limbs, spine, joints, controls["seated"][:, 0] > 0.9, rate, floor=np.zeros(len(spine)))


def _arms(controls: Controls, trunk: np.ndarray, neck: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    shoulders, facing, chest = _shoulders(trunk, neck), _facing(controls), trunk[:, None, CHEST]
    wrists = mix(shoulders + rotate(facing, controls["hand"]), controls["reach"], controls["reaching"][..., 0])
    wrists[..., 2] = wrists[..., 2].clip(0.035)
    # The elbow's hinge swings with the arm from a neutral direction, and `elbow` turns it outward from there.
    line = unit(wrists - shoulders)
    neutral = rotate(chest, unit(np.array([0.55, 0, -0.85])))
    hinges = rotate(swing(neutral, line), chest[..., 1])
    flare = np.radians(controls["elbow"]) * SIDE[:, None]
    hinges = hinges * np.cos(flare) + np.cross(line, hinges) * np.sin(flare)
    bones = bend(shoulders, wrists, UPPER_ARM, FOREARM, -hinges)
    frames = frame(-bones, hinges[:, :, None])

    palms = rotate(facing, controls["palm"])
    normals = unit(palms)
    fingers = unit(across(bones[:, :, 1] + 0.5 * (facing[..., 0] + Z), normals))
    laid = frame(-fingers, -SIDE[:, None] * normals)
    relaxed = frames[:, :, 1] @ about(2, -0.3 * SIDE)
    hands = _between(relaxed, laid, length(palms).clip(0, 1))
    steps = [shoulders, UPPER_ARM * bones[:, :, 0], FOREARM * bones[:, :, 1], -HAND * hands[..., 2]]
    return np.concatenate([frames, hands[:, :, None]], axis=2), np.cumsum(np.stack(steps, axis=2), axis=2)


def _legs(controls: Controls, trunk: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pelvis, foot, loose = trunk[:, None, PELVIS], controls["foot"], controls["loose"][..., 0]
    hips = controls["at"][:, None] + HIP_WIDTH * SIDE[:, None] * pelvis[..., 1]
    heading, pitch = about(2, np.radians(foot[..., 4])), about(1, np.radians(foot[..., 3]))
    pivots = np.where(foot[..., 3:4] > 0, BALL, HEEL)
    ankles = foot[..., :3] + ANKLE_HEIGHT * Z + rotate(heading, pivots - rotate(pitch, pivots))
    line = unit(ankles - hips)
    hinges = unit(across(mix(pelvis[..., 1] + heading @ Y, 2 * pelvis[..., 1], loose), line))
    spread = np.radians(controls["knee"]) * SIDE[:, None]
    hinges = hinges * np.cos(spread) - np.cross(line, hinges) * np.sin(spread)
    bones = bend(hips, ankles, LEG / 2, LEG / 2, hinges)
    frames = frame(-bones, hinges[:, :, None])
    feet = _between(heading @ pitch, frames[:, :, 1] @ about(1, 0.5), loose)
    steps = [hips, LEG / 2 * bones[:, :, 0], LEG / 2 * bones[:, :, 1], rotate(feet, BALL)]
    return np.concatenate([frames, feet[:, :, None]], axis=2), np.cumsum(np.stack(steps, axis=2), axis=2)


def _between(start: np.ndarray, end: np.ndarray, share: np.ndarray) -> np.ndarray:
    turns = Rotation.from_matrix((start.swapaxes(-1, -2) @ end).reshape(-1, 3, 3)).as_rotvec()
    return start @ Rotation.from_rotvec(turns * share.reshape(-1, 1)).as_matrix().reshape(start.shape)
