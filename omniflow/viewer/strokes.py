"""Skeletons, boxes and the floor grid, as smooth lines."""

import cv2
import numpy as np

from omniflow.camera import Camera
from omniflow.conventions import KEYPOINT_LIMBS, KEYPOINTS, OUTSIDE, SEEN
from omniflow.viewer import colours
from omniflow.viewer.colours import Colour
from omniflow.viewer.views import View

_SHIFT = 4  # OpenCV takes fractions of a pixel as fixed-point numbers
_FARTHEST = 20_000  # pixels; anything beyond is not drawn
_SIDE_COLOURS = {"left": colours.LEFT, "right": colours.RIGHT}
_JOINT_COLOURS = [_SIDE_COLOURS.get(name.split("_")[0], colours.MIDDLE) for name in KEYPOINTS]
_FACE_JOINTS = 5
_LIMBS = np.array(KEYPOINT_LIMBS)


def _fixed(values: np.ndarray) -> np.ndarray:
    return np.rint(values * 2**_SHIFT).astype(np.int32)


def _drawable(places: np.ndarray) -> np.ndarray:
    return (np.abs(places) < _FARTHEST).all(axis=-1)


def _lines(canvas: np.ndarray, paths: np.ndarray, colour: Colour, width: int) -> None:
    """`paths` is (N, points, 2), in fixed point."""
    cv2.polylines(canvas, list(paths), False, colour, width, cv2.LINE_AA, _SHIFT)


def _dot(canvas: np.ndarray, place: list[int], radius: float, colour: Colour) -> None:
    cv2.circle(canvas, place, round(radius * 2**_SHIFT), colour, cv2.FILLED, cv2.LINE_AA, _SHIFT)


def draw_skeleton(canvas: np.ndarray, view: View, keypoints: np.ndarray) -> None:
    """A seen joint is a dot in its side's colour, and a hidden one a red ring, reached by thin lines."""
    places = view.place(keypoints[:, :2])
    shown = (keypoints[:, 2] != OUTSIDE) & _drawable(places)
    if not shown.any():
        return
    radius = float(np.clip(np.ptp(places[shown], axis=0).max() / 60, 1.8, 5.5))
    seen, points = (keypoints[:, 2] == SEEN).tolist(), _fixed(np.where(shown[:, None], places, 0))
    for (start, end), path in zip(KEYPOINT_LIMBS, points[_LIMBS][:, None], strict=True):
        if shown[start] and shown[end]:
            colour = _JOINT_COLOURS[start] if _JOINT_COLOURS[start] == _JOINT_COLOURS[end] else colours.MIDDLE
            bold = radius > 2.5 and min(start, end) >= _FACE_JOINTS
            width = 2 if bold and seen[start] and seen[end] else 1
            if bold:
                _lines(canvas, path, colours.PAPER, width + 1)  # an outline, for pale backgrounds
            _lines(canvas, path, colour, width)
    for joint in sorted(np.flatnonzero(shown).tolist(), key=seen.__getitem__):
        place, size = points[joint].tolist(), radius * (0.65 if joint < _FACE_JOINTS else 1)
        _dot(canvas, place, size + 0.6, colours.PAPER if seen[joint] else colours.HIDDEN_JOINT)
        _dot(canvas, place, *((size, _JOINT_COLOURS[joint]) if seen[joint] else (size / 2, colours.PAPER)))


def draw_box(canvas: np.ndarray, view: View, box: np.ndarray, colour: Colour) -> None:
    if not box[2:].all():
        return
    corners = box[:2] - 0.5 + box[2:] * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    outline = view.place(np.linspace(corners[:-1], corners[1:], 9, axis=1).reshape(-1, 2))  # bent in a close-up
    if _drawable(outline).all():
        _lines(canvas, _fixed(outline[None]), colour, 2 if min(canvas.shape[:2]) > 700 else 1)


def draw_floor_grid(canvas: np.ndarray, view: View, camera: Camera) -> None:
    """One-metre squares, which give a sense of place to a clip that has nothing but keypoints or flow."""
    across, along = np.meshgrid(np.arange(-5.0, 6), np.linspace(-5, 5, 61), indexing="ij")
    flat = np.concatenate([np.stack([across, along], -1), np.stack([along, across], -1)]) + camera.pose[:2, 3].round()
    points = camera.from_world(np.pad(flat, ((0, 0), (0, 0), (0, 1))))
    places = view.place(camera.project(points))
    shown = camera.sees(points) & _drawable(places)
    pieces = np.stack([places[:, :-1], places[:, 1:]], 2)[shown[:, :-1] & shown[:, 1:]]
    _lines(canvas, _fixed(pieces), (62, 69, 84), 1)
