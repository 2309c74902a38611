"""The two ways from a scene to its frames in linear light."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from omniflow.labels.backdrop import RoomView
from omniflow.labels.frames import label_frames
from omniflow.render.borders import mover_boxes
from omniflow.render.cycles_lens import LensFit, crop
from omniflow.render.quality import Quality, Sampling
from omniflow.render.room_light import RoomLight
from omniflow.render.shadows import Shadows
from omniflow.render.steady import Layers, steadied
from omniflow.render.surfaces import in_plain_colors
from omniflow.render.tiles import cut_tiles, join_tiles
from omniflow.render.tracer import Shot, Stage, Tracer
from omniflow.scene.scene import Scene
from omniflow.scene.site import Site

_SAMPLES_IN_A_CPU_CALL = 16_000_000  # about a minute on one core
_SAMPLES_IN_A_GPU_CALL = 64_000_000
_MOMENTS_IN_A_BLUR = 3
_OUTLINE_FILTER = np.array([0.15, 0.7, 0.15], np.float32)


class FullEngine:
    """Cycles renders every pixel of every frame. An engine serves one room."""

    def __init__(self, tracer: Tracer, site: Site, view: RoomView, quality: Quality) -> None:
        self._tracer, self._site, self._view, self._quality = tracer, site, view, quality
        self._fit = LensFit(site.camera)
        self.stage = Stage(site.furnished.mesh, site.lights, self._fit.lens, site.camera.pose)
        self._everything = (0, 0, site.camera.width, site.camera.height)
        self._tiles = cut_tiles(self._fit.border(self._everything))

    @cached_property
    def plate(self) -> np.ndarray:
        """(H, W, 3): the empty room, here only for the sensor to meter."""
        return self._plate_passes(Sampling(2, "FAST", clean_guides=False))[0]

    def frames(self, scene: Scene, frames: range, shutter: float) -> Iterator[np.ndarray]:
        """(H, W, 3) float32 for each of the frames."""
        shots = [Shot(frame, tile.rendered, shutter) for frame in frames for tile in self._tiles]
        pictures = self._traced(self.stage, scene, shots, self._quality.whole_frame, movers_only=False)
        for _ in frames:
            yield self._joined(next(pictures)[..., :3] for _ in self._tiles)

    def _plate_passes(self, sampling: Sampling) -> tuple[np.ndarray, np.ndarray]:
        passes = self._joined(self._tracer.plate(self.stage, tuple(tile.rendered for tile in self._tiles), sampling))
        return passes[..., :3].copy(), passes[..., 3:].copy()

    def _joined(self, pictures: Iterable[np.ndarray]) -> np.ndarray:
        return self._fit.output(join_tiles(self._tiles, pictures), self._everything)

    def _traced(
        self, stage: Stage, scene: Scene, shots: list[Shot], sampling: Sampling, movers_only: bool
    ) -> Iterator[np.ndarray]:
        """Each call to the tracer loads the movers anew, so it gets as many shots as memory and progress allow."""
        pixels = np.cumsum([(x1 - x0) * (y1 - y0) for _, (x0, y0, x1, y1), _ in shots])
        most = _SAMPLES_IN_A_CPU_CALL if self._tracer.device == "cpu" else _SAMPLES_IN_A_GPU_CALL
        calls = pixels * max(4, sampling.samples) // most
        for call in np.unique(calls):
            batch = [shots[n] for n in np.flatnonzero(calls == call)]
            yield from self._tracer.shots(stage, scene.movers, batch, sampling, movers_only)


class LayeredEngine(FullEngine):
    """Cycles renders the empty room once, and then only the movers; their shadows are cast onto the plate."""

    @cached_property
    def plate(self) -> np.ndarray:
        return self._lit_plate[0]

    def frames(self, scene: Scene, frames: range, shutter: float) -> Iterator[np.ndarray]:
        shadows = Shadows(self._lit_plate[1], self.plate, scene, self._quality.shadow_tolerance)
        exposure = ((np.arange(_MOMENTS_IN_A_BLUR) + 0.5) / _MOMENTS_IN_A_BLUR - 0.5) * shutter if shutter else [0]
        layers = self._layers(scene, range(frames.start - 1, frames.stop + 1), shutter)
        before, now = next(layers), next(layers)
        for frame, labels in zip(frames, label_frames(scene, self._view.backdrop, True, frames), strict=True):
            after = next(layers)
            drawn = steadied(before, now, after, labels, self._site.camera.width)
            before, now = now, after
            alphas = [(box, layer[..., 3]) for box, layer in drawn]
            picture = shadows.fall([scene.at(frame + offset) for offset in exposure], alphas)
            for box, layer in drawn:
                _lay_over(crop(picture, box), layer)
            yield picture

    def _layers(self, scene: Scene, frames: range, shutter: float) -> Iterator[Layers]:
        """Nothing for frames past the clip's ends."""
        boxes = [mover_boxes(scene, frame, shutter) if 0 <= frame < scene.record.frames else [] for frame in frames]
        shots = [Shot(frames[n], self._fit.border(box), shutter) for n in range(len(frames)) for box in boxes[n]]
        pictures = self._traced(self._plain_stage, scene, shots, self._quality.movers, movers_only=True)
        for of_frame in boxes:
            yield [(box, self._fit.output(next(pictures), box)) for box in of_frame]

    @cached_property
    def _plain_stage(self) -> Stage:
        """Around the movers the room only hides and lights, which it does as well, and sooner, without textures."""
        return replace(self.stage, mesh=in_plain_colors(self.stage.mesh))

    @cached_property
    def _lit_plate(self) -> tuple[np.ndarray, RoomLight]:
        plate, indirect = self._plate_passes(self._quality.plate_in(self._site.furnished.room.lighting))
        return plate, RoomLight(self._site, self._view, indirect, self._quality)


ENGINES = {"full": FullEngine, "layered": LayeredEngine}


def _lay_over(picture: np.ndarray, layer: np.ndarray) -> None:
    # The denoiser smooths an outline's colour but not its alpha, so there the colour is taken from a neighbourhood.
    around = cv2.sepFilter2D(layer, -1, _OUTLINE_FILTER, _OUTLINE_FILTER)
    alpha = layer[..., 3:].clip(0, 1)
    picture *= 1 - alpha
    picture += np.where(alpha < 0.999, around[..., :3] * (alpha / (around[..., 3:] + 1e-6)), layer[..., :3])
