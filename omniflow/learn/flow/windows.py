"""Where the network looks. The camera stands still, so the few parts of a frame that change can be enlarged."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from omniflow.camera.camera import fit_sides
from omniflow.imports.estimators import resized

MOST_ZOOM = 3  # by default; a limb is otherwise thinner than RAFT's cell
# Sides of squares with the area of all that the network sees of a frame, in px. Memory grows with the area's square.
USUAL_SIDE, _LARGEST_SIDE = 640, 1536
_SIDE_STEP = 64  # px: windows of one size share a batch
_SEARCH_SIDE = 400  # px
_CHANGE, _TIMES_NOISE = (2.5, 8), 4  # a faint change: its bounds in levels of 255, and in medians
_CLEAR = 2  # times a faint change
_MARGIN = 0.03  # of the frame's longer side

Box = tuple[int, int, int, int]  # x, y, width, height


@dataclass(frozen=True)
class Window:
    kept: Box  # takes its flow from this window
    seen: Box  # the same, with surroundings
    size: tuple[int, int]  # of `seen`, for the network

    def paste(self, found: np.ndarray, frame_flow: np.ndarray) -> None:
        left, top, width, height = self.seen
        flow = resized(found, (width, height)) * np.divide((width, height), self.size, dtype=np.float32)
        part(frame_flow, self.kept)[:] = part(flow, (self.kept[0] - left, self.kept[1] - top, *self.kept[2:]))


def part(picture: np.ndarray, box: Box) -> np.ndarray:
    x, y, width, height = box
    return picture[y : y + height, x : x + width]


def changed_boxes(first: np.ndarray, second: np.ndarray, valid: np.ndarray | None) -> list[Box]:
    """Boxes that do not overlap, around all that differs by more than the noise."""
    height, width = first.shape[:2]
    size = fit_sides(width / height, min(_SEARCH_SIDE, max(width, height)))
    difference = cv2.GaussianBlur(resized(first, size).astype(np.float32) - resized(second, size), (0, 0), 1.2)
    change = np.maximum.reduce(cv2.split(np.abs(difference)))
    inside = np.ones(change.shape, bool) if valid is None else resized(valid.view(np.uint8), size) > 0
    change *= inside / np.clip(_TIMES_NOISE * np.median(change[inside]), *_CHANGE)
    # A faint change counts where it touches a clear one.
    count, spots = cv2.connectedComponents((change > 1).view(np.uint8))
    changed = np.bincount(spots[change > _CLEAR], minlength=count).astype(bool)[spots]
    covered = cv2.dilate(changed.view(np.uint8), np.ones([2 * round(_MARGIN * max(size)) + 1] * 2, np.uint8))
    while True:
        regions = cv2.connectedComponentsWithStats(covered)[2][1:]
        if (regions[:, 2] * regions[:, 3] == regions[:, 4]).all():
            break
        for region in regions:
            part(covered, region[:4])[:] = 1
    corners = np.c_[regions[:, :2], regions[:, :2] + regions[:, 2:4]] * np.tile([width, height], 2) // np.tile(size, 2)
    return [(left, top, right - left, bottom - top) for left, top, right, bottom in corners.tolist()]


def plan_windows(boxes: list[Box], width: int, height: int, zoom: float | None) -> list[Window]:
    """Squares where the frame allows, at one zoom, which falls as they grow: that bounds time and memory."""
    area = sum(min(max(box[2:]), width) * min(max(box[2:]), height) for box in boxes)
    if area >= width * height:
        boxes, area = [(0, 0, width, height)], width * height
    zoom = min(zoom or MOST_ZOOM, (_LARGEST_SIDE if zoom else USUAL_SIDE) / math.sqrt(area or 1))
    return [_window(box, width, height, zoom) for box in boxes]


def _window(box: Box, width: int, height: int, zoom: float) -> Window:
    enlarged = _SIDE_STEP * max(2, math.ceil(max(box[2:]) * zoom / _SIDE_STEP))
    side = round(enlarged / zoom)

    def span(start: int, length: int, room: int) -> tuple[int, int, int]:
        if side >= room:
            return 0, room, max(2, round(room * zoom))
        return min(max(start - (side - length) // 2, 0), room - side), side, enlarged

    (x, y), sides, size = zip(span(box[0], box[2], width), span(box[1], box[3], height), strict=True)
    return Window(box, (x, y, *sides), size)
