"""Footage as a picture model wants it: at the model's rate, with estimated flow and masks, a window at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from omniflow.camera import Camera
from omniflow.conventions import KEYPOINT_LIMBS
from omniflow.imports.estimators import resized
from omniflow.imports.films import Film
from omniflow.learn.estimated_flow import flow_between
from omniflow.learn.predict.tracking import Track
from omniflow.learn.subject import Pictures, Subject

_LARGEST_FRAME = 768  # px: networks look at crops of 224 px at most
_BACKGROUND_FRAMES = 31
_DIFFERENT = 20  # of 255
_LIMB_WIDTHS = (0.07, 0.22)  # body sizes: at least, and at most
_TRUNK = [0, 3, 4, 5, 6, 11, 12]  # with the head


class Reel(Sequence[Pictures]):
    """Every `step`th frame. Ask for windows in the order of their ends: only the last `keep` frames are held."""

    def __init__(self, film: Film, camera: Camera, fps: float, step: int, keep: int) -> None:
        self.camera = camera.resized(min(max(camera.width, camera.height), _LARGEST_FRAME))
        self._film, self._fps, self._step, self._keep = film, fps, step, keep
        self._size = (self.camera.width, self.camera.height)
        self._zoom = np.divide(self._size, (camera.width, camera.height))
        self._unread, self._read = film.frames(step), 0
        self._held: dict[int, _Frame] = {}

    def __len__(self) -> int:
        return self._read

    def __getitem__(self, position: Any) -> Any:
        return self._held[position]

    def subject(self, track: Track, frames: range, with_masks: bool) -> Subject:
        positions = range(frames.start // self._step, -(-frames.stop // self._step))
        self._read_through(positions.stop)  # one more, for the last frame's flow
        stop = min(positions.stop, self._read)
        positions = range(min(positions.start, stop - 1), stop)
        keypoints = track.over(range(positions.start * self._step, stop * self._step, self._step))
        keypoints[..., :2] = (keypoints[..., :2] + 0.5) * self._zoom - 0.5
        if not with_masks:
            return Subject(self.camera, self._fps / self._step, positions, self, keypoints)
        film = [_Masked(self[at], self._mask(self[at], own)) for at, own in zip(positions, keypoints, strict=True)]
        boxes = np.array([cv2.boundingRect(frame.instances) for frame in film], np.float32)
        return Subject(self.camera, self._fps / self._step, range(len(film)), film, keypoints, boxes)

    def _read_through(self, position: int) -> None:
        while self._read <= position and (rgb := next(self._unread, None)) is not None:
            frame = self._held[self._read] = _Frame(resized(rgb, self._size), self.camera.valid)
            if self._read:
                self._held[self._read - 1].following = frame.rgb
            self._held.pop(self._read - self._keep, None)
            self._read += 1

    @cached_property
    def _background(self) -> np.ndarray:
        frames = [resized(rgb, self._size) for rgb in self._film.sample(_BACKGROUND_FRAMES)]
        return np.sort(frames, axis=0, kind="stable")[len(frames) // 2]

    def _mask(self, frame: "_Frame", keypoints: np.ndarray) -> np.ndarray:
        """What differs from the empty room near the limbs. The limbs count anyway: a still one is in the median."""
        core, near = (_figure(frame.rgb.shape[:2], keypoints, width) for width in _LIMB_WIDTHS)
        red, green, blue = cv2.split(cv2.absdiff(frame.rgb, self._background))
        return core | (near & (cv2.max(red, cv2.max(green, blue)) > _DIFFERENT))


def _figure(shape: tuple[int, ...], keypoints: np.ndarray, width: float) -> np.ndarray:
    mask, found, joints = np.zeros(shape, np.uint8), keypoints[:, 2] > 0, np.rint(keypoints[:, :2]).astype(np.int32)
    if found.any():
        trunk = [cv2.convexHull(joints[_TRUNK][found[_TRUNK]])] if found[_TRUNK].any() else []
        limbs = [joints[ends] for ends in map(list, KEYPOINT_LIMBS) if found[ends].all()]
        size = np.linalg.norm(np.ptp(joints[found], axis=0))
        cv2.fillPoly(mask, trunk, [1])
        cv2.polylines(mask, trunk + limbs, True, [1], max(1, round(width * size)))
    return mask


@dataclass(eq=False)
class _Frame:
    rgb: np.ndarray
    valid: np.ndarray
    following: np.ndarray | None = None
    instances: None = None

    @cached_property
    def flow_forward(self) -> np.ndarray | None:
        return None if self.following is None else flow_between(self.rgb, self.following, self.valid)


@dataclass(frozen=True, eq=False)
class _Masked:
    frame: _Frame
    instances: np.ndarray

    def __getattr__(self, name: str) -> Any:
        return getattr(self.frame, name)
