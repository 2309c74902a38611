"""Quick, exact inverses of rising functions that have no closed-form inverse."""

from collections.abc import Callable

import numpy as np

Function = Callable[[np.ndarray], np.ndarray]

_CELLS = 4096
_SETTLED_STEP = 1e-6  # after a Newton step this short, the error is about its square


def invert(function: Function, slope: Function, end: float) -> Function:
    """The inverse of a function that rises from f(0) = 0 to f(end), for flat arrays of values in that range."""
    top = float(function(np.array([end]))[0])
    nodes = _bisect(function, np.linspace(0, top, _CELLS + 1), np.zeros(_CELLS + 1), np.full(_CELLS + 1, end))
    nodes[0], nodes[-1] = 0.0, end
    widths = np.diff(nodes)

    def inverse(values: np.ndarray) -> np.ndarray:
        place = values * (_CELLS / top)
        cell = np.fmin(place, _CELLS - 1).astype(np.intp)
        guess = nodes[cell] + (place - cell) * widths[cell]
        with np.errstate(divide="ignore", invalid="ignore"):
            step = (function(guess) - values) / slope(guess)
        step[values >= top] = 0  # where it may be level
        guess -= step
        # Where the function is nearly flat, Newton's method is slow or leaves the cell.
        flat = np.flatnonzero(~(np.abs(step) < _SETTLED_STEP) & np.isfinite(values))
        if flat.size:
            guess[flat] = _bisect(function, values[flat], nodes[cell[flat]], nodes[cell[flat] + 1])
        return guess

    return inverse


def _bisect(function: Function, values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    width = high - low
    while width.max() > 1e-14:
        width = width / 2
        low = low + width * (function(low + width) <= values)
    return low
