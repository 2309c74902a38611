"""Finding people in fisheye frames with a detector that only knows upright photographs."""

from collections.abc import Sequence
from typing import Protocol

import cv2
import numpy as np

from omniflow.camera import Camera
from omniflow.camera.upright import UprightCamera, upright_rotation, world_up
from omniflow.imports.estimators import resized
from omniflow.learn.predict.tracking import apart

VIEW_SIDE = 512  # px
_HALF_FIELD, _TILT = np.radians([50, 50])  # so a view of the ring reaches from straight down to above the horizon
_RING = 6
_LARGEST_FRAME = 1280  # px: a view of a larger one would alias
_EDGE = 4  # px: a joint this near a view's edge may really lie beyond it
_FEWEST_JOINTS = 4
_SAME_PERSON = 0.15  # body sizes
_CHANGE = 10  # grey levels, in a cell of 8 px


class Detector(Protocol):
    def __call__(self, pictures: Sequence[np.ndarray], views: Sequence[UprightCamera]) -> list[np.ndarray]:
        """For each view's RGB picture, (P, 17, 3): x, y and a weight, which is 0 for a joint that was not found."""


def upright_views(camera: Camera) -> list[UprightCamera]:
    """One that looks straight down, and an overlapping ring around it."""
    down = -world_up(camera)
    right, ahead, _ = upright_rotation(camera, down)
    turns = np.arange(_RING)[:, None] * 2 * np.pi / _RING
    ring = np.cos(_TILT) * down + np.sin(_TILT) * (np.cos(turns) * right + np.sin(turns) * ahead)
    focal = VIEW_SIDE / 2 / np.tan(_HALF_FIELD)
    return [UprightCamera(camera, upright_rotation(camera, aim), focal, VIEW_SIDE, VIEW_SIDE) for aim in (down, *ring)]


class PeopleFinder:
    """For one fixed camera's frames, in order. A view in which nothing has changed is not searched again."""

    def __init__(self, camera: Camera, detector: Detector) -> None:
        self._camera, self._detector = camera, detector
        self._small = camera.resized(min(max(camera.width, camera.height), _LARGEST_FRAME))
        self._views = upright_views(self._small)
        self._searched: dict[int, np.ndarray] = {}  # each view's thumbnail, when it was last searched
        self._found: dict[int, np.ndarray] = {}

    def __call__(self, rgb: np.ndarray) -> np.ndarray:
        """(P, 17, 3) in the frame's pixels."""
        size = (self._small.width, self._small.height)
        small = resized(rgb, size)
        pictures = [view.warp(small) for view in self._views]
        if changed := [at for at, picture in enumerate(pictures) if self._has_changed(at, picture)]:
            results = self._detector([pictures[at] for at in changed], [self._views[at] for at in changed])
            self._found |= {at: _in_fisheye(self._views[at], each) for at, each in zip(changed, results, strict=True)}
        people = _merged(np.concatenate(list(self._found.values())))
        people[..., :2] = (people[..., :2] + 0.5) * np.divide((self._camera.width, self._camera.height), size) - 0.5
        return people

    def _has_changed(self, view: int, picture: np.ndarray) -> bool:
        thumbnail = resized(picture, (VIEW_SIDE // 8, VIEW_SIDE // 8))
        if view in self._searched and cv2.absdiff(thumbnail, self._searched[view]).max() < _CHANGE:
            return False
        self._searched[view] = thumbnail
        return True


def _in_fisheye(view: UprightCamera, people: np.ndarray) -> np.ndarray:
    """The weights also fall towards the view's edge, where people are stretched."""
    offsets = np.abs(people[..., :2] - view.centre).max(axis=-1)
    pixels, seen = view.fisheye.locate(view.unproject(people[..., :2]))
    weights = people[..., 2] * (seen & (offsets < VIEW_SIDE / 2 - _EDGE)) * (1 - 0.2 * offsets / VIEW_SIDE)
    return np.dstack([pixels, weights])[(weights > 0).sum(axis=1) >= _FEWEST_JOINTS]


def _merged(people: np.ndarray) -> np.ndarray:
    """Each person as the view that saw them best has them, with the joints that it lacks from the others."""
    people = people[np.argsort(-people[..., 2].sum(axis=1))]
    kept = people[:0]
    for person in people:
        distances = apart(kept, person[None])[:, 0]
        if distances.min(initial=np.inf) < _SAME_PERSON:
            known = kept[distances.argmin()]
            known[:] = np.where(known[:, 2:] > 0, known, person)
        else:
            kept = np.concatenate([kept, person[None]])
    return kept
