"""A room's free floor, for quick tests of many points."""

import cv2
import numpy as np
import shapely
import shapely.affinity
from shapely.geometry.base import BaseGeometry

from omniflow.geometry.mesh import Mesh, placement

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


def set_down(
    mesh: Mesh, area: BaseGeometry, spots: np.ndarray, rng: np.random.Generator
) -> tuple[Mesh, BaseGeometry] | None:
    """The mesh, turned anyhow at the first spot where it lies within the area, and its footprint."""
    outline = shapely.multipoints(mesh.vertices[:, :2]).convex_hull.buffer(0.02, 2)
    for spot in spots:
        matrix = placement(spot[0], spot[1], heading=rng.uniform(0, 2 * np.pi))
        footprint = shapely.affinity.affine_transform(outline, [*matrix[:2, :2].flat, *spot])
        if area.contains(footprint):
            return mesh.transformed(matrix), footprint
    return None
