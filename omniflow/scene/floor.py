"""A room's free floor, for quick tests of many points."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

_CELL = 0.04  # m


class FloorMap:
    def __init__(self, area: BaseGeometry) -> None:
        x0, y0, x1, y1 = (0, 0, 0, 0) if area.is_empty else area.bounds
        self._origin = np.array([x0, y0]) - 2 * _CELL
        x, y = np.meshgrid(*(np.arange(a - 2 * _CELL, b + 3 * _CELL, _CELL) for a, b in ((x0, x1), (y0, y1))))
        inside = shapely.contains_xy(area, x, y)
        # Less the worst that rounding both a point and the edge to cells can hide.
        self._clearance = (cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, 0) - 1.5) * _CELL
        self._free = np.c_[x[inside], y[inside]]

    def clearance(self, points: np.ndarray) -> np.ndarray:
        """Metres from each point (..., 2 or 3) to the nearest obstacle; negative off the free floor."""
        cells = np.rint((points[..., :2] - self._origin) / _CELL).astype(np.intp)
        rows, columns = self._clearance.shape
        return self._clearance[cells[..., 1].clip(0, rows - 1), cells[..., 0].clip(0, columns - 1)]

    def sample(self, rng: np.random.Generator, count: int, clearance: float = 0.0) -> np.ndarray:
        """(count, 2) uniform points with that much room around them; (0, 2) where there are none."""
        spots = self._free[self.clearance(self._free) >= clearance]
        if not len(spots):
            return spots
        return spots[rng.integers(len(spots), size=count)] + rng.uniform(-_CELL / 2, _CELL / 2, (count, 2))
