"""Lens models: how far from the centre a ray lands, in focal lengths, by its angle to the axis.

To add a lens, add a row to `IDEAL_MODELS`, or to `FITTED_MODELS` if it has coefficients.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.polynomial import polynomial

from omniflow.camera.inverse import Function, invert

# Twelve focal lengths out, even a stereographic lens is 161 degrees off its axis.
_FARTHEST_RADIUS = 12.0


@dataclass(frozen=True)
class Model:
    radius: Function
    angle: Function
    reach: float  # the angle up to which both functions hold, and rise


def _opencv_fisheye(coefficients: tuple[float, ...]) -> Model:
    """Kannala and Brandt: radius = theta (1 + k1 theta^2 + k2 theta^4 + ...)."""
    factor = np.array([1.0, *coefficients])
    rate = factor * (2 * np.arange(len(factor)) + 1)
    reach = np.sqrt(_first_root(rate, np.pi**2))

    def radius(theta: np.ndarray) -> np.ndarray:
        return theta * _evaluate(factor, theta * theta)

    return Model(radius, invert(radius, lambda theta: _evaluate(rate, theta * theta), reach), float(reach))


def _ocamcalib(coefficients: tuple[float, ...]) -> Model:
    """Scaramuzza: the ray at radius r is (r, 1 + b1 r + b2 r^2 + ...)."""
    forward = np.array([1.0, *coefficients])
    turning = forward * (1 - np.arange(len(forward)))  # z - r z', which has the sign of the angle's slope
    end = _first_root(turning, _FARTHEST_RADIUS)

    def angle(radius: np.ndarray) -> np.ndarray:
        return np.arctan2(radius, _evaluate(forward, radius))

    def slope(radius: np.ndarray) -> np.ndarray:
        return _evaluate(turning, radius) / (radius**2 + _evaluate(forward, radius) ** 2)

    return Model(invert(angle, slope, end), angle, float(angle(np.array([end]))[0]))


IDEAL_MODELS = {
    "equidistant": Model(lambda theta: theta, lambda radius: radius, np.pi),
    "equisolid": Model(lambda theta: 2 * np.sin(theta / 2), lambda radius: 2 * np.arcsin(radius / 2), np.pi),
    "stereographic": Model(
        lambda theta: 2 * np.tan(theta / 2), lambda radius: 2 * np.arctan(radius / 2), float(np.radians(160))
    ),
    "orthographic": Model(np.sin, np.arcsin, np.pi / 2),
}
FITTED_MODELS: dict[str, Callable[[tuple[float, ...]], Model]] = {
    "opencv_fisheye": _opencv_fisheye,
    "ocamcalib": _ocamcalib,
}


@lru_cache(maxsize=16)
def find_model(name: str, coefficients: tuple[float, ...]) -> Model:
    return FITTED_MODELS[name](coefficients) if name in FITTED_MODELS else IDEAL_MODELS[name]


def _evaluate(coefficients: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Horner's rule in place, which is twice as quick as `polyval`."""
    total = np.full(x.shape, coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total *= x
        total += coefficient
    return total


def _first_root(coefficients: np.ndarray, end: float) -> float:
    """The polynomial's first root in (0, end), or `end`. It is 1 at 0."""
    roots = polynomial.polyroots(polynomial.polytrim(coefficients, 1e-30))
    real = roots[np.isreal(roots)].real
    return float(np.min(real[real > 0], initial=end))
