"""Find the floor, the ceiling and the open space among a room's triangles, which are (N, 3, 3) arrays."""

import cv2
import numpy as np
import shapely

from omniflow.errors import InputError

CELL = 0.02
MAX_SPAN = 100.0
STEP = 0.03  # a person steps over anything lower
LOWEST_CEILING = 2.0


def floor_level(triangles: np.ndarray) -> float:
    """The top of the lowest large level surface."""
    heights, areas = _levels(triangles)
    if not len(heights) or areas.max() < 2:
        raise InputError("has no level floor of 2 m² or more; it must be in metres, and upright")
    large = heights[areas >= 0.5 * areas.max()]
    return float(large[large < large.min() + 0.35].max())  # a slab has an underside too


def ceiling_level(triangles: np.ndarray, floor_area: float) -> float | None:
    """The lowest level surface overhead that spans most of the floor, which is at z = 0."""
    heights, areas = _levels(triangles)
    found = heights[(heights >= LOWEST_CEILING) & (areas >= 0.6 * floor_area)]
    return float(found.min()) if len(found) else None


class Survey:
    """Maps a room from above, with its floor at z = 0."""

    def __init__(self, triangles: np.ndarray) -> None:
        self._triangles = triangles
        self._low, self._high = triangles[..., 2].min(axis=1), triangles[..., 2].max(axis=1)
        ground = triangles[(self._low > -STEP) & (self._high < STEP)]
        self._origin = ground.min(axis=(0, 1))[:2] - 2 * CELL
        span = ground.max(axis=(0, 1))[:2] - self._origin
        if span.max() > MAX_SPAN:
            raise InputError(f"its floor spans {span.max():.0f} m, over {MAX_SPAN:.0f}; it must be in metres")
        self._shape = np.ceil(span[::-1] / CELL).astype(int) + 3
        self._ground = self._drawn(ground)

    def floor_without(self, low: float, high: float) -> shapely.Geometry:
        """The floor, less what lies between two heights."""
        within = self._triangles[(self._high > low) & (self._low < high)]
        return self._traced(self._ground & ~self._drawn(within))

    def _drawn(self, triangles: np.ndarray) -> np.ndarray:
        mask = np.zeros(self._shape, np.uint8)
        cells = np.clip(np.rint((triangles[..., :2] - self._origin) / CELL), -30_000, 30_000).astype(np.int32)
        small = np.ptp(cells, axis=1).max(axis=1, initial=0) <= 2
        cv2.polylines(mask, cells, True, (255,))  # all that shows of upright and tiny ones
        for corners in cells[~small]:
            cv2.fillConvexPoly(mask, corners, (255,))
        return mask

    def _traced(self, mask: np.ndarray) -> shapely.Geometry:
        # Runs of cells, as rectangles.
        row, column = np.nonzero(np.diff(mask > 0, axis=1, prepend=False, append=False))
        cells = shapely.union_all(shapely.box(column[::2], row[::2], column[1::2], row[::2] + 1)).simplify(0.5)
        return shapely.transform(cells, lambda points: (points - 0.5) * CELL + self._origin)


def _levels(triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The heights, a centimetre apart or more, at which there are level triangles, and their area at each."""
    level = triangles[np.ptp(triangles[..., 2], axis=1) < 0.01].astype(float)
    areas = np.abs(np.cross(level[:, 1] - level[:, 0], level[:, 2] - level[:, 0])[:, 2]) / 2 + 1e-12
    bins = np.unique(level[:, 0, 2].round(2), return_inverse=True)[1]
    totals = np.bincount(bins, areas)
    return np.bincount(bins, areas * level[:, 0, 2]) / totals, totals
