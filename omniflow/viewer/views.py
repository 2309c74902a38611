"""The two ways to look at a frame: the whole fisheye picture, and an upright close-up of one person."""

from typing import Protocol

import cv2
import numpy as np

from omniflow.camera import Camera
from omniflow.camera.camera import fit_sides
from omniflow.camera.upright import UprightCamera, aim_upright
from omniflow.conventions import OUTSIDE
from omniflow.dataset.reader import Clip

_STEADY = 0.2  # a close-up holds the person for this many seconds each way, which keeps it from shaking


class View(Protocol):
    def picture(self, rgb: np.ndarray) -> np.ndarray:
        """Resample smoothly."""

    def labels(self, values: np.ndarray) -> np.ndarray:
        """Resample without mixing values."""

    def place(self, pixels: np.ndarray) -> np.ndarray:
        """Where (..., 2) fisheye pixels appear; NaN if nowhere."""


class WholeView:
    def __init__(self, camera: Camera, size: int) -> None:
        self._sides = fit_sides(camera.width / camera.height, size)
        self._zoom = np.divide(self._sides, (camera.width, camera.height))

    def picture(self, rgb: np.ndarray) -> np.ndarray:
        while rgb.shape[1] >= 2 * self._sides[0] and min(rgb.shape[:2]) > 1:  # halving has a quick path in OpenCV
            rgb = cv2.resize(rgb, (rgb.shape[1] // 2, rgb.shape[0] // 2), interpolation=cv2.INTER_AREA)
        return cv2.resize(rgb, self._sides, interpolation=cv2.INTER_LINEAR)

    def labels(self, values: np.ndarray) -> np.ndarray:
        return cv2.resize(values, self._sides, interpolation=cv2.INTER_NEAREST_EXACT)

    def place(self, pixels: np.ndarray) -> np.ndarray:
        return (pixels + 0.5) * self._zoom - 0.5


class CloseView:
    def __init__(self, upright: UprightCamera) -> None:
        self.upright = upright

    def picture(self, rgb: np.ndarray) -> np.ndarray:
        return self.upright.warp(rgb, cv2.INTER_CUBIC)

    def labels(self, values: np.ndarray) -> np.ndarray:
        return self.upright.warp(values, cv2.INTER_NEAREST)

    def place(self, pixels: np.ndarray) -> np.ndarray:
        return self.upright.from_fisheye(pixels)


def close_view(clip: Clip, frame: int, person: int, width: int, height: int) -> CloseView | None:
    """None where the clip's labels do not say where the person is."""
    found = _from_keypoints(clip, frame, person) if "keypoints" in clip.modalities else np.zeros((0, 2))
    margin = 0.5  # the head and feet reach beyond the joints
    if not len(found):
        found, margin = _from_pixels(clip, frame, person), 0.15
    if not len(found):
        return None
    return CloseView(aim_upright(clip.camera, clip.camera.unproject(found), width, height, margin))


def _from_keypoints(clip: Clip, frame: int, person: int) -> np.ndarray:
    arrays = clip.store.keypoint_arrays
    if "keypoints" not in arrays:
        return np.zeros((0, 2))
    keypoints = arrays["keypoints"][:, person]
    in_view = keypoints[..., 2] != OUTSIDE
    gaps = np.abs(arrays["frames"] - frame)
    near = gaps <= _STEADY * clip.fps + gaps[in_view.any(axis=1)].min(initial=len(clip))
    return keypoints[near][in_view[near]][:, :2]


def _from_pixels(clip: Clip, frame: int, person: int) -> np.ndarray:
    if not clip.header.has_movers:
        return np.zeros((0, 2))
    pixels = clip.store.pixels(frame)
    indices = pixels.indices
    assert indices is not None
    if "mask" in clip.modalities:
        indices = indices[clip.store.instances(frame, pixels) == person + 1]
    return pixels.places(indices[:: 1 + len(indices) // 500])
