"""Steadying the movers' light over time.

What the denoiser leaves is soft blotches that change with every frame. The exact flow finds each surface point in
both neighbouring frames, so their light can be averaged without blurring texture or lagging behind a real change.
"""

import cv2
import numpy as np

from omniflow.records import FrameLabels
from omniflow.render.cycles_lens import Box, crop

Layers = list[tuple[Box, np.ndarray]]  # one frame's movers, as premultiplied RGBA in boxes that do not overlap

_BLOTCH = 1.0  # px; finer detail stays the frame's own
_MOST_CHANGE = 0.25  # more than this is a real change, such as the edge of a sunbeam
_OPAQUE = 0.9


def steadied(before: Layers, now: Layers, after: Layers, labels: FrameLabels, width: int) -> Layers:
    if not (before and now and after and labels.backward and labels.forward):
        return now
    rows, columns = np.divmod(labels.pixels, width)
    matched = ~(labels.backward.occluded | labels.forward.occluded)
    neighbours = [(*_on_one_canvas(before), labels.backward.vectors), (*_on_one_canvas(after), labels.forward.vectors)]
    result = []
    for box, layer in now:
        x0, y0, x1, y1 = box
        chosen = np.flatnonzero(matched & (columns >= x0) & (columns < x1) & (rows >= y0) & (rows < y1))
        x, y = columns[chosen], rows[chosen]
        views = [layer]
        for canvas, corner, vectors in neighbours:
            source = np.full((*layer.shape[:2], 2), -9, np.float32)
            source[y - y0, x - x0] = np.c_[x, y] + vectors[chosen] - corner
            views.append(cv2.remap(canvas, source[..., 0], source[..., 1], cv2.INTER_CUBIC))
        stack = np.stack(views)
        solid = (stack[..., 3:] > _OPAQUE).all(0)
        colors = stack[..., :3] / np.maximum(stack[..., 3:], _OPAQUE) * solid
        own, mean = (cv2.GaussianBlur(color, (0, 0), _BLOTCH) + 1e-9 for color in (colors[0], colors.mean(0)))
        gain = np.clip(mean / own, 1 - _MOST_CHANGE, 1 + _MOST_CHANGE)
        result.append((box, np.dstack([layer[..., :3] * gain, layer[..., 3]])))
    return result


def _on_one_canvas(layers: Layers) -> tuple[np.ndarray, np.ndarray]:
    boxes = np.array([box for box, _ in layers])
    corner = boxes[:, :2].min(0)
    width, height = boxes[:, 2:].max(0) - corner
    canvas = np.zeros((height, width, 4), np.float32)
    for box, (_, layer) in zip(boxes - np.tile(corner, 2), layers, strict=True):
        crop(canvas, box)[:] = layer
    return canvas, corner
