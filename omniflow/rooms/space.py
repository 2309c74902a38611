"""Upright boxes, and whether they overlap.

A box is a row of 7: its middle (x, y), half width, half depth, heading, bottom and top.
A pose is a row of 4: x, y, z and heading. All functions broadcast over leading axes.
"""

import numpy as np
import shapely
from numpy.typing import ArrayLike

FLAT = 0.01  # people and furniture stand on anything thinner
HEADROOM = 2.1
TOUCH = 1e-6  # boxes that share less than this only touch


def rows(*columns: ArrayLike) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*columns), axis=-1).astype(float)


def upright_boxes(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    boxes = np.zeros((*low.shape[:-1], 7))
    boxes[..., :2], boxes[..., 2:4] = (low + high)[..., :2] / 2, (high - low)[..., :2] / 2
    boxes[..., 5], boxes[..., 6] = low[..., 2], high[..., 2]
    return boxes


def standing_room(middle: ArrayLike, width: ArrayLike, depth: ArrayLike, heading: ArrayLike = 0) -> np.ndarray:
    """The box over a patch of floor that a person needs."""
    return rows(*np.transpose(middle)[:2], np.divide(width, 2), np.divide(depth, 2), heading, FLAT, HEADROOM)


def compose(poses: np.ndarray, local: ArrayLike) -> np.ndarray:
    """The poses that `local` has within `poses`."""
    local = np.asarray(local, float)
    result = poses + local
    cos, sin = np.cos(poses[..., 3]), np.sin(poses[..., 3])
    result[..., 0] = poses[..., 0] + cos * local[..., 0] - sin * local[..., 1]
    result[..., 1] = poses[..., 1] + sin * local[..., 0] + cos * local[..., 1]
    return result


def moved(boxes: np.ndarray, poses: np.ndarray) -> np.ndarray:
    middle = compose(poses, boxes[..., [0, 1, 5, 4]])
    result = np.empty((*middle.shape[:-1], 7))
    result[..., [0, 1, 5, 4]] = middle
    result[..., 2:4] = boxes[..., 2:4]
    result[..., 6] = boxes[..., 6] + poses[..., 2]
    return result


def overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(K, N) bool for K and N boxes, by separating axes."""
    ax, ay, aw, ad, aturn, alow, ahigh = first.T[..., None]
    bx, by, bw, bd, bturn, blow, bhigh = np.ascontiguousarray(second.T)
    acos, asin, bcos, bsin = np.cos(aturn), np.sin(aturn), np.cos(bturn), np.sin(bturn)
    dx, dy = bx - ax, by - ay
    cos, sin = np.abs(acos * bcos + asin * bsin), np.abs(asin * bcos - acos * bsin)
    return (
        (alow < bhigh - TOUCH)
        & (blow < ahigh - TOUCH)
        & (np.abs(dx * acos + dy * asin) < aw - TOUCH + bw * cos + bd * sin)
        & (np.abs(dy * acos - dx * asin) < ad - TOUCH + bw * sin + bd * cos)
        & (np.abs(dx * bcos + dy * bsin) < bw - TOUCH + aw * cos + ad * sin)
        & (np.abs(dy * bcos - dx * bsin) < bd - TOUCH + aw * sin + ad * cos)
    )


def clear_of(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return ~overlaps(boxes, others).any(axis=1)


def box_corners(boxes: np.ndarray) -> np.ndarray:
    """(N, 4, 2), the two at the back first."""
    offsets = boxes[:, None, 2:4] * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return compose(boxes[:, None, [0, 1, 5, 4]], np.concatenate([offsets, 0 * offsets], axis=-1))[..., :2]


def footprint(boxes: np.ndarray) -> shapely.Geometry:
    return shapely.union_all(shapely.polygons(box_corners(boxes)))
