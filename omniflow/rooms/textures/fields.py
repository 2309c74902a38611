"""Tiling noise, and turning it into colour."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np

Option = TypeVar("Option")


def pick(rng: np.random.Generator, options: Sequence[Option]) -> Option:
    return options[rng.integers(len(options))]


def rgb(colour: str) -> np.ndarray:
    """Six hex digits as sRGB values from 0 to 255."""
    return np.array(list(bytes.fromhex(colour)), np.float32)


def ink(colour: str) -> list[float]:
    """A colour as OpenCV's drawing functions take it."""
    return rgb(colour).tolist()


def linear(srgb: np.ndarray) -> np.ndarray:
    share = srgb / 255
    return np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)


def noise(rng: np.random.Generator, size: int, rows: int, columns: int | None = None) -> np.ndarray:
    """A smooth square field of about unit spread, with so many bumps down and across. Its edges meet."""
    grid = rng.standard_normal((rows, columns or rows), np.float32)
    top, left = (round(2 * size / count) for count in grid.shape)
    field = cv2.resize(np.pad(grid, 2, "wrap"), (size + 2 * left, size + 2 * top), interpolation=cv2.INTER_CUBIC)
    return field[top : top + size, left : left + size]


def clouds(rng: np.random.Generator, size: int, coarsest: int = 4, fade: float = 0.6) -> np.ndarray:
    """Noise with detail at every scale."""
    field: np.ndarray = rng.standard_normal((coarsest, coarsest), np.float32)
    weight = 1.0
    while len(field) < size:
        weight *= fade
        finer = cv2.pyrUp(np.pad(field, 2, "wrap"))[4:-4, 4:-4]
        field = finer + (rng.random(finer.shape, np.float32) - 0.5) * (3.5 * weight)
    return field / field.std()


def shaded(colour: np.ndarray, brightness: np.ndarray) -> np.ndarray:
    """An image of one colour, or an image, times a field around 1."""
    if colour.ndim == 1:
        return cv2.merge([cv2.convertScaleAbs(brightness, alpha=float(channel)) for channel in colour])
    return cv2.convertScaleAbs(colour * brightness[..., None])


def canvas(colour: str, height: int, width: int | None = None) -> np.ndarray:
    return np.tile(rgb(colour).astype(np.uint8), (height, width or height, 1))
