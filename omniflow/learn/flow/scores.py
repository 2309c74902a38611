"""End-point errors and outlier rates, pooled over pixels, for each kind of pixel."""

from functools import lru_cache
from typing import Any

import numpy as np

from omniflow.camera.lens import Lens
from omniflow.learn.flow.pairs import Labelled

_DISTANCES = (0, 0.25, 0.5, 0.75, 1)  # of the circle's radius
_MAGNITUDES = (0, 1, 3, 10, None)  # px
_KINDS = (2, 2, len(_DISTANCES) - 1, len(_MAGNITUDES) - 1)  # person, occluded, distance, magnitude
_REGIONS = {
    "people": np.s_[1],
    "people_visible": np.s_[1, 0],
    "people_occluded": np.s_[1, 1],
    "circle": np.s_[:],
    "visible": np.s_[:, 0],
    "occluded": np.s_[:, 1],
    "background": np.s_[0],
}


class Truth:
    """A pair's pixels inside the circle, sorted into kinds once for all estimators."""

    def __init__(self, pair: Labelled, lens: Lens) -> None:
        self.pixels = np.flatnonzero(pair.valid)
        self.flow = _vectors(pair.flow, self.pixels)
        self.length = np.abs(self.flow)
        flags = (each.take(self.pixels) for each in (pair.people, pair.occluded, _rings(lens, *pair.valid.shape)))
        self.kinds = np.ravel_multi_index((*flags, np.digitize(self.length, _MAGNITUDES[1:-1])), _KINDS)
        self.counts = self.count(self.kinds)

    @staticmethod
    def count(kinds: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(kinds, weights, np.prod(_KINDS)).reshape(_KINDS)


class Scores:
    def __init__(self) -> None:
        self._sums = np.zeros((*_KINDS, 4))  # pixels, error, outliers, errors over 1 px

    def add(self, flow: np.ndarray, truth: Truth) -> None:
        error = np.abs(_vectors(flow, truth.pixels) - truth.flow)
        outliers = (error > 3) & (error > 0.05 * truth.length)  # KITTI's rule
        counts = [truth.count(truth.kinds[wrong]) for wrong in (outliers, error > 1)]
        self._sums += np.stack([truth.counts, truth.count(truth.kinds, error), *counts], -1)

    def summary(self) -> dict[str, Any]:
        """A score over no pixels is None."""
        summary: dict[str, Any] = {}
        for name, region in _REGIONS.items():
            summary |= _means(self._sums[region], name)
        for name, axis, edges in (("by_distance", 2, _DISTANCES), ("by_magnitude", 3, _MAGNITUDES)):
            summary[name] = [
                {"from": edges[band], "to": edges[band + 1]} | _means(sums[1], "people") | _means(sums, "circle")
                for band, sums in enumerate(np.moveaxis(self._sums, axis, 0))
            ]
        return summary


def _means(sums: np.ndarray, region: str) -> dict[str, float | None]:
    pixels, *totals = sums.reshape(-1, 4).sum(0).tolist()
    names = (f"{name}_{region}" for name in ("epe", "outliers", "over_1px"))
    means = {name: total / pixels if pixels else None for name, total in zip(names, totals, strict=True)}
    return means | {f"pixels_{region}": int(pixels)}


def _vectors(flow: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(flow, np.float32).view(np.complex64).take(pixels)


@lru_cache(maxsize=8)
def _rings(lens: Lens, height: int, width: int) -> np.ndarray:
    offsets = np.stack(np.meshgrid(np.arange(width), np.arange(height)), -1) - lens.centre
    distance = np.linalg.norm(offsets @ np.linalg.inv(lens.matrix).T, axis=-1) / lens.radius(lens.max_angle)
    return np.digitize(distance, _DISTANCES[1:-1]).astype(np.uint8)
