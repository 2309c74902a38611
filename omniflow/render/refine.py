"""Filling an image from few evaluations: coarse first, then finer wherever neighbours disagree."""

from collections.abc import Callable

import numba
import numpy as np


def coarse_stride(image: np.ndarray, points: int) -> int:
    """The power of two that leaves about this many points along the image's longer side."""
    return 2 ** max(0, round(np.log2(max(image.shape[:2]) / points)))


def refined(
    evaluate: Callable[[np.ndarray], np.ndarray], importance: np.ndarray, channels: int, stride: int, tolerance: float
) -> np.ndarray:
    """(H, W, channels) from `evaluate(flat pixel indices)`, starting on a grid whose stride is a power of two.

    A pixel is interpolated where its neighbours' spread, times its importance, is under the tolerance. Pixels of
    no importance are 0.
    """
    values = np.zeros((*importance.shape, channels), np.float32)
    rows, columns = np.nonzero(importance[::stride, ::stride])
    wanted = (rows * importance.shape[1] + columns) * stride
    while True:
        values.reshape(-1, channels)[wanted] = evaluate(wanted).reshape(-1, channels)
        if stride == 1:
            return values
        stride //= 2
        wanted = _interpolate(values, importance, stride, tolerance)


@numba.njit(cache=True, fastmath=True)
def _interpolate(values: np.ndarray, importance: np.ndarray, step: int, tolerance: float) -> np.ndarray:
    """Fill the points halfway between the known ones, and list those that need evaluating instead."""
    height, width, channels = values.shape
    wanted = np.empty((height // step + 2) * (width // step + 2) * 2, np.int64)
    count = 0
    for top in range(0, height, 2 * step):
        for left in range(0, width, 2 * step):
            bottom, right = top + 2 * step, left + 2 * step
            whole = bottom < height and right < width
            whole = (
                whole
                and min(
                    importance[top, left], importance[top, right], importance[bottom, left], importance[bottom, right]
                )
                > 0
            )
            spread, largest = 1.0, 1.0
            if whole:
                spread = largest = 0.0
                for c in range(channels):
                    a, b, d, e = (
                        values[top, left, c],
                        values[top, right, c],
                        values[bottom, left, c],
                        values[bottom, right, c],
                    )
                    spread = max(spread, max(a, b, d, e) - min(a, b, d, e))
                    largest = max(largest, abs(a))
                if spread == 0 and largest == 0:
                    continue
            for down, across in ((0, 1), (1, 0), (1, 1)):
                y, x = top + down * step, left + across * step
                if y >= height or x >= width or importance[y, x] == 0:
                    continue
                if not whole or spread * importance[y, x] > tolerance:
                    wanted[count] = y * width + x
                    count += 1
                    continue
                y1, x1 = top + 2 * down * step, left + 2 * across * step
                for c in range(channels):
                    values[y, x, c] = 0.25 * (
                        values[top, left, c] + values[top, x1, c] + values[y1, left, c] + values[y1, x1, c]
                    )
    return wanted[:count]
