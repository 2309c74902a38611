"""Paints a frame with layers of labels, in any view."""

from collections.abc import Collection
from functools import cached_property

import cv2
import numpy as np

from omniflow.config.base import fold, suggest
from omniflow.dataset.frame import Frame
from omniflow.dataset.reader import Clip
from omniflow.errors import InputError
from omniflow.viewer import colours, strokes
from omniflow.viewer.views import View, WholeView, close_view

# Each layer, in the order of painting, with the modality that it needs.
LAYERS = {
    "depth": "depth",
    "classes": "mask",
    "instances": "mask",
    "flow_forward": "flow",
    "flow_backward": "flow",
    "occluded_forward": "flow",
    "occluded_backward": "flow",
    "boxes": "mask",
    "skeletons": "keypoints",
}
OPACITY = 0.85
_ONLY_RENDERED = ("flow_backward", "occluded_forward", "occluded_backward")


def parse_layers(text: str) -> list[str]:
    layers = [fold(name) for name in text.split(",") if fold(name) not in ("", "none")]
    for layer in layers:
        if layer not in LAYERS:
            raise InputError(f"--layers: unknown layer {layer!r}; {suggest(layer, LAYERS)}")
    return layers


def _mix(below: np.ndarray, above: np.ndarray, opacity: float) -> np.ndarray:
    return cv2.addWeighted(below, 1 - opacity, above, opacity, 0)


def _plain(shape: tuple[int, ...], colour: colours.Colour) -> np.ndarray:
    height, width = shape
    return np.tile(np.array(colour * width, np.uint8), height).reshape(height, width, 3)


def _hatch(canvas: np.ndarray, mask: np.ndarray, colour: colours.Colour) -> None:
    """With stripes, since flow can take any plain colour."""
    rows, columns = np.divmod(np.flatnonzero(mask.view(bool)), mask.shape[1])
    canvas[rows, columns] = np.where((rows + columns)[:, None] % 8 < 5, colour, colours.PAPER)


class Painter:
    """Colour scales belong to the clip, so they hold still while it plays."""

    def __init__(self, clip: Clip) -> None:
        self.clip = clip
        real = clip.header.origin == "real"
        self.layers = [
            layer
            for layer, modality in LAYERS.items()
            if modality in clip.modalities and not (real and layer in _ONLY_RENDERED)
        ]
        # The key moment, short of the last frame, which has no forward flow.
        self.key_frame = max(0, min(clip.people[0].key, len(clip) - 2))

    @cached_property
    def flow_scale(self) -> float:
        """The length, in pixels, that gets the fullest colour."""
        store, longest = self.clip.store, 0.1
        for frame in np.unique(np.linspace(0, len(self.clip) - 2, min(7, len(self.clip) - 1)).astype(int)).tolist():
            lengths = np.hypot(*store.flow("forward", frame, store.pixels(frame)).T)
            if lengths.any():
                share = 90 if self.clip.header.origin == "synthetic" else 99.5
                longest = max(longest, float(np.percentile(lengths[lengths > 0], share)))
        return float(f"{longest:.2g}")

    @cached_property
    def depth_range(self) -> tuple[float, float]:
        sample = self.clip.store.room_depth[::4, ::4]
        return 0.0, max(1.0, float(np.ceil(2 * np.percentile(sample, 99.5)) / 2))

    @cached_property
    def instance_colours(self) -> np.ndarray:
        return colours.instance_colours(len(self.clip.header.instance_classes), len(self.clip.people))

    def whole(self, frame: Frame, size: int, layers: Collection[str], opacity: float = OPACITY) -> np.ndarray:
        return self._paint(frame, WholeView(self.clip.camera, size), layers, opacity)

    def close_up(
        self, frame: Frame, sides: tuple[int, int], layers: Collection[str], opacity: float = OPACITY, person: int = 0
    ) -> np.ndarray:
        """`sides` is the width and height. Blank where the person cannot be found."""
        view = close_view(self.clip, frame.index, person, *sides)
        return self._paint(frame, view, layers, opacity) if view else _plain(sides[::-1], colours.EMPTY_CIRCLE)

    def _paint(self, frame: Frame, view: View, asked: Collection[str], opacity: float) -> np.ndarray:
        layers = [layer for layer in self.layers if layer in asked]
        inside = view.labels(self.clip.camera.valid.view(np.uint8))
        canvas = self._stand_in(frame, view, inside.shape) if frame.rgb is None else view.picture(frame.rgb)
        for layer in layers:
            kind, _, direction = layer.partition("_")
            if kind == "flow":
                canvas = self._paint_flow(canvas, getattr(frame, layer), view, opacity)
            elif kind == "occluded" and (occluded := getattr(frame, layer)) is not None:
                _hatch(canvas, view.labels(occluded.view(np.uint8)), colours.OCCLUDED[direction])
            elif layer in ("depth", "classes", "instances"):
                canvas = _mix(canvas, self._fill(layer, view.labels(getattr(frame, layer))), opacity)
        canvas = cv2.copyTo(canvas, inside, _plain(inside.shape, colours.PAPER))
        if "boxes" in layers and frame.boxes is not None:
            for person, box in enumerate(frame.boxes):
                strokes.draw_box(canvas, view, box, colours.person_colour(person))
        if "skeletons" in layers and frame.keypoints is not None:
            for keypoints in frame.keypoints:
                strokes.draw_skeleton(canvas, view, keypoints)
        return canvas

    def _fill(self, layer: str, values: np.ndarray) -> np.ndarray:
        if layer == "depth":
            return colours.depth_colours(values, *self.depth_range)
        table = colours.CLASS_COLOURS if layer == "classes" else self.instance_colours
        return table.take(values, axis=0, mode="clip")

    def _paint_flow(self, canvas: np.ndarray, flow: np.ndarray | None, view: View, opacity: float) -> np.ndarray:
        """What moves is coloured, and what does not turns dark grey."""
        grey = cv2.cvtColor(cv2.cvtColor(canvas, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        result = cv2.addWeighted(canvas, 1 - opacity, grey, 0.45 * opacity, 0)
        if flow is None:
            return result
        vectors = view.labels(flow).reshape(-1, 2)
        moving = np.flatnonzero(vectors.view(np.uint64))
        vectors = vectors[moving]
        weight = np.full((len(moving), 1), opacity, np.float32)
        if self.clip.header.origin == "real":  # estimated flow is never quite 0
            weight[:, 0] *= np.clip(np.hypot(*vectors.T) * (6 / self.flow_scale) - 0.5, 0, 1)
        below = result.reshape(-1, 3)[moving]
        result.reshape(-1, 3)[moving] = below * (1 - weight) + colours.flow_colours(vectors, self.flow_scale) * weight
        return result

    def _stand_in(self, frame: Frame, view: View, shape: tuple[int, ...]) -> np.ndarray:
        """Something to draw on, for a clip without pictures."""
        if frame.depth is not None:
            log_depth = np.log(np.maximum(frame.depth, 1e-3))
            slope = sum(cv2.Sobel(log_depth, cv2.CV_32F, *axes) for axes in ((1, 0), (0, 1))) * (len(log_depth) / 40)
            relief = cv2.convertScaleAbs(150 - 35 * log_depth + 70 * slope / (1 + np.abs(slope)))
            canvas = cv2.cvtColor(view.picture(relief), cv2.COLOR_GRAY2RGB)
        else:
            canvas = _plain(shape, colours.EMPTY_CIRCLE)
        if frame.classes is not None:
            return _mix(canvas, self._fill("classes", view.labels(frame.classes)), 0.3)
        if frame.depth is None and self.clip.camera.pose[2, 3] > 0:
            strokes.draw_floor_grid(canvas, view, self.clip.camera)
        return canvas
