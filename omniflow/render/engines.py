"""The two ways from a scene to its frames in linear light."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from omniflow.labels.backdrop import RoomView
from omniflow.render.borders import mover_boxes
from omniflow.render.cycles_lens import Box, LensFit, crop
from omniflow.render.quality import Quality, Sampling
from omniflow.render.room_light import RoomLight
from omniflow.render.shadows import Shadows
from omniflow.render.tracer import Shot, Stage, Tracer
from omniflow.scene.scene import Scene
from omniflow.scene.site import Site

_TILE, _TILE_OVERLAP = 1200, 32  # px; the denoiser's memory grows with what it is given
_FRAMES_IN_A_CALL = 30
_MOMENTS_IN_A_BLUR = 3


class FullEngine:
    """Cycles renders every pixel of every frame. An engine serves one room."""

    def __init__(self, tracer: Tracer, site: Site, view: RoomView, quality: Quality) -> None:
        self._tracer, self._site, self._view, self._quality = tracer, site, view, quality
        self._fit = LensFit(site.camera)
        self.stage = Stage(site.furnished.mesh, site.lights, self._fit.lens, site.camera.pose)

    @cached_property
    def plate(self) -> np.ndarray:
        """(H, W, 3): the empty room, here only for the sensor to meter."""
        return self._plate_passes(Sampling(2, "FAST"))[0]

    def frames(self, scene: Scene, frames: Sequence[int], shutter: float) -> Iterator[np.ndarray]:
        """(H, W, 3) float32 for each of the frames."""
        for frame in frames:

            def trace(box: Box, frame: int = frame) -> np.ndarray:
                shot = Shot(frame, box, shutter)
                return self._tracer.shots(self.stage, scene.movers, [shot], self._quality.whole_frame, False)[0][
                    ..., :3
                ]

            yield self._whole(trace)

    def _plate_passes(self, sampling: Sampling) -> tuple[np.ndarray, np.ndarray]:
        passes = self._whole(lambda box: self._tracer.plate(self.stage, box, sampling))
        return passes[..., :3].copy(), passes[..., 3:].copy()

    def _whole(self, trace: Callable[[Box], np.ndarray]) -> np.ndarray:
        everything = (0, 0, self._site.camera.width, self._site.camera.height)
        x0, y0, x1, y1 = self._fit.border(everything)
        rows = []
        for top, bottom in _spans(y0, y1):
            tiles = []
            for left, right in _spans(x0, x1):
                x, y = max(x0, left - _TILE_OVERLAP), max(y0, top - _TILE_OVERLAP)
                tile = trace((x, y, min(x1, right + _TILE_OVERLAP), min(y1, bottom + _TILE_OVERLAP)))
                tiles.append(crop(tile, (left - x, top - y, right - x, bottom - y)))
            rows.append(np.hstack(tiles))
        return self._fit.output(np.vstack(rows), everything)


class LayeredEngine(FullEngine):
    """Cycles renders the empty room once, and then only the movers; their shadows are cast onto the plate."""

    @cached_property
    def plate(self) -> np.ndarray:
        return self._lit_plate[0]

    def frames(self, scene: Scene, frames: Sequence[int], shutter: float) -> Iterator[np.ndarray]:
        shadows = Shadows(self._lit_plate[1], self.plate, scene, self._quality.shadow_tolerance)
        exposure = ((np.arange(_MOMENTS_IN_A_BLUR) + 0.5) / _MOMENTS_IN_A_BLUR - 0.5) * shutter if shutter else [0]
        for start in range(0, len(frames), _FRAMES_IN_A_CALL):
            boxes = {frame: mover_boxes(scene, frame, shutter) for frame in frames[start : start + _FRAMES_IN_A_CALL]}
            shots = [Shot(frame, self._fit.border(box), shutter) for frame in boxes for box in boxes[frame]]
            layers = iter(self._tracer.shots(self.stage, scene.movers, shots, self._quality.movers, True))
            for frame in boxes:
                picture = shadows.fall([scene.at(frame + offset) for offset in exposure])
                for box in boxes[frame]:
                    _lay_over(crop(picture, box), self._fit.output(next(layers), box))
                yield picture

    @cached_property
    def _lit_plate(self) -> tuple[np.ndarray, RoomLight]:
        plate, indirect = self._plate_passes(self._quality.plate)
        return plate, RoomLight(self._site, self._view, indirect, self._quality.light_points)


ENGINES = {"full": FullEngine, "layered": LayeredEngine}


def _lay_over(picture: np.ndarray, layer: np.ndarray) -> None:
    alpha = layer[..., 3:].clip(0, 1)
    picture *= 1 - alpha
    picture += layer[..., :3] * (alpha > 0)  # the denoiser leaves a haze where there is nothing


def _spans(start: int, end: int) -> Iterator[tuple[int, int]]:
    return pairwise(np.linspace(start, end, -((start - end) // _TILE) + 1).astype(int).tolist())
