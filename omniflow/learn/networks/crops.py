"""Square views of a person, one for each moment, and the ways between them and the fisheye picture."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from omniflow.camera import Camera
from omniflow.camera.upright import upright_rotation, world_up

_GRID_STEP = 8  # the map to the fisheye is smooth, so it is computed at every eighth pixel


@dataclass(frozen=True, eq=False)
class Chart:
    """A flat picture of the camera's rays: the fisheye's own, or with `rotation`, an upright virtual camera's.

    The virtual lens is stereographic. It keeps shapes, so a crop can slide far across it without turning.
    """

    camera: Camera
    rotation: np.ndarray | None = None

    @classmethod
    def upright(cls, camera: Camera, direction: np.ndarray) -> "Chart":
        return cls(camera, upright_rotation(camera, direction))

    def of_rays(self, rays: np.ndarray) -> np.ndarray:
        if self.rotation is None:
            return self.camera.project(rays)
        turned = rays @ self.rotation.T
        return turned[..., :2] / np.maximum(1 + turned[..., 2:], 1e-3)

    def to_rays(self, places: np.ndarray) -> np.ndarray:
        if self.rotation is None:
            return self.camera.unproject(places)
        square = np.square(places).sum(axis=-1, keepdims=True)
        return np.concatenate([2 * places, 1 - square], axis=-1) / (1 + square) @ self.rotation

    def to_pixels(self, places: np.ndarray) -> np.ndarray:
        return places if self.rotation is None else self.camera.project(self.to_rays(places))


@dataclass(frozen=True, eq=False)
class Crops:
    """A crop spans -0.5 to 0.5 each way. Its point p lies at `centres[moment] + axes @ p` on the chart."""

    chart: Chart
    centres: np.ndarray  # (M, 2)
    axes: np.ndarray  # (2, 2): size, turn and mirror
    velocities: np.ndarray  # (M, 2) of the centres, on the chart, a second

    def of_pixels(self, pixels: np.ndarray) -> np.ndarray:
        """(M, K, 2) in the fisheye -> (M, K, 2) in each moment's crop."""
        return self.of_steps(self.chart.of_rays(self.chart.camera.unproject(pixels)) - self.centres[:, None])

    def of_steps(self, steps: np.ndarray) -> np.ndarray:
        return steps @ self._inverse.T

    def viewpoint(self) -> np.ndarray:
        """(M, 3): the way to straight down, whose length is in right angles, and the log of the width in radians."""
        rays, down = self.chart.to_rays(self.centres), -world_up(self.chart.camera)
        cosine = (rays @ down)[:, None]
        toward = self.of_steps(self.chart.of_rays(rays + 1e-4 * (down - cosine * rays)) - self.centres)
        toward /= np.maximum(np.linalg.norm(toward, axis=1, keepdims=True), 1e-12)
        width = np.linalg.norm(self.chart.to_rays(self.centres + 0.01 * self.axes[:, 0]) - rays, axis=1) * 100
        return np.column_stack([toward * np.arccos(cosine.clip(-1, 1)) / (np.pi / 2), np.log(width + 1e-6)])

    def cut(self, stacks: list[list[np.ndarray]], size: int) -> np.ndarray:
        """(M, stack, size, size, C) from each moment's whole pictures."""
        return _cut(stacks, self._coarse_maps(size), size)

    def cut_flow(self, stacks: list[list[np.ndarray]], size: int) -> np.ndarray:
        """As `cut`, with the vectors turned, mirrored and scaled to crop widths."""
        coarse = self._coarse_maps(size)
        (a, c), (b, d) = (np.moveaxis(np.gradient(coarse, _GRID_STEP / size, axis=axis), -1, 0) for axis in (2, 1))
        inverse = np.stack([d - 1j * c, 1j * a - b], axis=-1) / (a * d - b * c)[..., None]  # what u and v each become
        cuts = _cut(stacks, coarse, size)
        for cut, turns in zip(cuts, inverse.astype(np.complex64).view(np.float32), strict=True):
            fine = _refined(turns, size).view(np.complex64)
            cut.view(np.complex64)[..., 0] = cut[..., 0] * fine[..., 0] + cut[..., 1] * fine[..., 1]
        return cuts

    @cached_property
    def _inverse(self) -> np.ndarray:
        return np.linalg.inv(self.axes)

    def _coarse_maps(self, size: int) -> np.ndarray:
        # One spare cell on each side, since resizing does not extrapolate.
        line = (np.arange(-1, -(-size // _GRID_STEP) + 1) + 0.5) * _GRID_STEP / size - 0.5
        grid = line[:, None] * self.axes[:, 0] + line[:, None, None] * self.axes[:, 1]
        return self.chart.to_pixels(self.centres[:, None, None] + grid).astype(np.float32)


def _cut(stacks: list[list[np.ndarray]], maps: np.ndarray, size: int) -> np.ndarray:
    return np.array([_remap(stack, _refined(coarse, size)) for stack, coarse in zip(stacks, maps, strict=True)])


def _refined(coarse: np.ndarray, size: int) -> np.ndarray:
    inner = slice(_GRID_STEP, _GRID_STEP + size)
    return cv2.resize(coarse, None, fx=_GRID_STEP, fy=_GRID_STEP)[inner, inner]


def _remap(pictures: list[np.ndarray], places: np.ndarray) -> list[np.ndarray]:
    """Large pictures are first shrunk around the crop, or the crop would alias."""
    middle = len(places) // 2
    shrink = int(np.hypot(*(places[middle, middle] - places[middle, middle - 1])))
    if shrink > 1:
        rim = np.vstack([places[0], places[-1], places[:, 0], places[:, -1]])
        low = np.maximum(rim.min(axis=0).astype(int) - shrink, 0)
        high = np.minimum(rim.max(axis=0).astype(int) + 2 * shrink, pictures[0].shape[1::-1])
        if (cells := (high - low) // shrink).min() > 0:
            (x0, y0), (x1, y1) = low, low + cells * shrink
            pictures = [cv2.resize(each[y0:y1, x0:x1], cells, interpolation=cv2.INTER_AREA) for each in pictures]
            places = ((places - low + 0.5) / shrink - 0.5).astype(np.float32)
    return [cv2.remap(each, places, None, cv2.INTER_LINEAR) for each in pictures]  # type: ignore[call-overload]
