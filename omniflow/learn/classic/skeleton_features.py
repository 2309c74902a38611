"""A clip as distances between joints, and their movement, at the moments when the hands move least."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from omniflow.conventions import OTHER_SIDE
from omniflow.errors import InputError
from omniflow.learn.networks.crops import Chart
from omniflow.learn.subject import Subject

_FACE = slice(0, 5)
_HEAD, _SHOULDERS, _ELBOWS, _HANDS, _HIPS, _FEET = 0, (5, 6), (7, 8), (9, 10), (11, 12), (15, 16)
_DISTANCES = np.array(
    [*((hand, _HEAD) for hand in _HANDS), _HANDS, *zip((*_SHOULDERS, *_FEET), _HIPS * 2, strict=True)]
)
_MOVING = [*_HANDS, *_ELBOWS, _HEAD]
_RATE = 12.0  # every clip is brought to this many frames a second
_SMOOTHING = 1.0  # of those frames


def upright_joints(subject: Subject) -> np.ndarray | None:
    """(T, 17, 2): x and y in an upright camera that is aimed at the person."""
    assert subject.keypoints is not None
    found = subject.keypoints[..., 2] > 0
    if not found.any():
        return None
    rays = subject.camera.unproject(subject.keypoints[..., :2])
    return _steadied(Chart.upright(subject.camera, rays[found].sum(axis=0)).of_rays(rays), found, subject.fps)


def joints_in_space(subject: Subject) -> np.ndarray | None:
    """(T, 17, 3) from a data set's 3D joints: to the person's left, up and forward, as they stand on average."""
    frames = [] if subject.film is None else map(subject.pictures, range(len(subject)))
    known = {
        at: each[0] for at, frame in enumerate(frames) if (each := getattr(frame, "keypoints_3d", None)) is not None
    }
    if not known:
        raise InputError("this model has `joints: 3d`, so it needs a data set's 3D keypoints")
    world, found = np.zeros((len(subject), 17, 3)), np.zeros((len(subject), 17), bool)
    world[list(known)], found[list(known)] = np.array(list(known.values())) @ subject.camera.pose[:3, :3].T, True
    x, y, _ = (world[:, _SHOULDERS[0]] - world[:, _SHOULDERS[1]]).sum(axis=0)
    return _steadied(world @ np.array([[x, y, 0], [0, 0, np.hypot(x, y)], [y, -x, 0]]).T, found, subject.fps)


def mirrored(joints: np.ndarray) -> np.ndarray:
    return joints[:, OTHER_SIDE] * np.r_[-1, np.ones(joints.shape[2] - 1)]


def clip_features(joints: np.ndarray, count: int, spread: bool, movement: str) -> np.ndarray:
    """Those of `count` frames in the order of time. With `spread`, each is from its own part of the clip.

    Movement is the `step` since the frame before, or the `offset` from the hips' mean place.
    """
    joints = joints[np.linspace(0, len(joints) - 1, max(len(joints), count)).round().astype(int)]
    distances = np.linalg.norm(joints[:, _DISTANCES[:, 0]] - joints[:, _DISTANCES[:, 1]], axis=-1)
    steps = np.gradient(joints[:, _MOVING], axis=0)
    speed = np.linalg.norm(steps[:, : len(_HANDS)], axis=-1).sum(axis=1)
    if spread:
        chosen = np.array([part[speed[part].argmin()] for part in np.array_split(np.arange(len(joints)), count)])
    else:
        chosen = np.sort(np.argsort(speed, kind="stable")[:count])
    moved = steps if movement == "step" else joints[:, _MOVING] - joints[:, _HIPS].mean(axis=(0, 1))
    return np.hstack([distances[chosen], moved[chosen].reshape(count, -1)]).ravel()


def _steadied(joints: np.ndarray, found: np.ndarray, fps: float) -> np.ndarray | None:
    """Without gaps, at one rate, in body sizes, and with the head at the middle of the face."""
    if (found.sum(axis=1) >= 2).sum() < 2:
        return None
    joints, found = np.where(found[..., None], joints, 0), found.copy()
    middle = joints.sum(axis=1) / np.maximum(found.sum(axis=1, keepdims=True), 1)
    joints[:, _HEAD] = joints[:, _FACE].sum(axis=1) / np.maximum(found[:, _FACE].sum(axis=1, keepdims=True), 1)
    found[:, _HEAD] = found[:, _FACE].any(axis=1)
    times = np.arange(len(joints)) / fps
    even = np.linspace(0, times[-1], max(2, round(times[-1] * _RATE) + 1))
    filled = np.empty((len(even), *joints.shape[1:]))
    for joint in range(joints.shape[1]):
        path, known = (joints[:, joint], found[:, joint]) if found[:, joint].any() else (middle, found.any(axis=1))
        filled[:, joint] = np.transpose([np.interp(even, times[known], axis[known]) for axis in path.T])
    filled = gaussian_filter1d(filled, _SMOOTHING, axis=0, mode="nearest")
    size = np.linalg.norm(filled - filled.mean(axis=1, keepdims=True), axis=-1).mean()
    return filled / size if size > 1e-9 else None
