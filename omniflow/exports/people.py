"""The people in view in one frame, as detectors are trained on them.

Boxes measure from the image's corner, so pixel (0, 0) spans 0 to 1. Keypoints keep pixel centres at integers.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from omniflow.conventions import KEYPOINTS, OUTSIDE
from omniflow.dataset.frame import Frame
from omniflow.dataset.reader import Clip

BOXES_FROM_KEYPOINTS = "the set has no masks, so boxes are drawn around the keypoints"

_PAIRS_DOWN_THE_BODY = np.array(
    [
        [KEYPOINTS.index(f"{side}_{part}") for side in ("left", "right")]
        for part in ("ear", "shoulder", "hip", "knee", "ankle")
    ]
)
_KEYPOINT_BOX_MARGIN = 0.1  # of the joints' larger extent: flesh, hair and feet reach past them


@dataclass(frozen=True)
class RotatedBox:
    """As in CEPDOF: width <= height, and the angle runs clockwise from -90 up to 90 degrees."""

    x: float
    y: float
    width: float
    height: float
    degrees: float

    def corners(self) -> np.ndarray:
        return cv2.boxPoints(((self.x, self.y), (self.width, self.height), self.degrees))


@dataclass(frozen=True, eq=False)
class Person:
    number: int  # in `clip.people`
    box: np.ndarray  # x, y, width, height
    keypoints: np.ndarray | None  # (17, 3); all 0 for a joint out of view
    frame: Frame

    def mask(self) -> np.ndarray:
        """The person's pixels inside the box, as uint8."""
        assert self.frame.instances is not None
        x, y, width, height = self.box
        return (self.frame.instances[y : y + height, x : x + width] == self.number + 1).view(np.uint8)

    def rotated_box(self) -> RotatedBox:
        """The tightest box around the visible pixels that is aligned with the body."""
        centres = cv2.convexHull(cv2.findNonZero(self.mask())) + self.box[:2]
        outline = (centres + np.array([[0, 0], [1, 0], [0, 1], [1, 1]])).reshape(-1, 2).astype(np.float32)
        degrees = None if self.keypoints is None else _body_angle(self.keypoints)
        if degrees is None:
            degrees = cv2.minAreaRect(outline)[2]
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        axes = np.array([[cos, sin], [-sin, cos]])
        along = outline @ axes.T
        x, y = (along.min(axis=0) + along.max(axis=0)) / 2 @ axes
        width, height = np.ptp(along, axis=0)
        if width > height:
            width, height, degrees = height, width, degrees + 90
        return RotatedBox(x, y, width, height, (round(degrees, 3) + 90) % 180 - 90)


def _body_angle(keypoints: np.ndarray) -> float | None:
    """How far the line from head to feet is turned clockwise from upright. None where it points at the camera."""
    pairs = keypoints[_PAIRS_DOWN_THE_BODY].astype(np.float64)
    pairs = pairs[(pairs[..., 2] != OUTSIDE).all(axis=1), :, :2]
    if len(pairs) < 2:
        return None
    middles = pairs.mean(axis=1)
    direction = np.linalg.svd(middles - middles.mean(axis=0))[2][0]
    if np.ptp(middles @ direction) <= np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1).max():
        return None
    return float(np.degrees(np.arctan2(-direction[0], direction[1])))


def in_view(keypoints: np.ndarray) -> np.ndarray:
    """COCO's way to say that a joint is out of view: (0, 0, 0)."""
    return np.where(keypoints[..., 2:] == OUTSIDE, 0, keypoints)


def labelled_frames(clip: Clip) -> Iterator[tuple[Frame, list[Person]]]:
    """Real footage is annotated only here and there, and its other frames must not pass for empty ones."""
    for frame in clip:
        keypoints = None if frame.keypoints is None else in_view(frame.keypoints)
        boxes = frame.boxes
        if boxes is None:
            if keypoints is None:
                continue
            boxes = np.array([_box_around(joints, clip.camera.width, clip.camera.height) for joints in keypoints])
        shown = np.flatnonzero(boxes[:, 2]).tolist()
        yield (
            frame,
            [Person(each, boxes[each], None if keypoints is None else keypoints[each], frame) for each in shown],
        )


def _box_around(keypoints: np.ndarray, width: int, height: int) -> np.ndarray:
    points = keypoints[keypoints[:, 2] != OUTSIDE, :2] + 0.5
    if not len(points):
        return np.zeros(4, int)
    margin = max(0.5, _KEYPOINT_BOX_MARGIN * np.ptp(points, axis=0).max())
    bounds = [np.floor(points.min(axis=0) - margin), np.ceil(points.max(axis=0) + margin)]
    low, high = np.clip(bounds, 0, [width, height]).astype(int)
    return np.concatenate([low, high - low])
