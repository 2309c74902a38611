"""Sensor noise that is new in every frame. Random bytes and a table stand in for drawing normals."""

from statistics import NormalDist

import cv2
import numba
import numpy as np

from omniflow.render.sensor_effects import Noise

_ZERO, _UNIT = 128, 32  # the mean and one standard deviation, in the 8-bit fields
_LEVEL = 16  # one grey level, in the table of strengths
_BLOTCH = 4  # pixels: cameras smooth colour noise far more than grain
_NORMALS = _UNIT * np.array([NormalDist().inv_cdf((byte + 0.5) / 256) for byte in range(256)])
# Noise is strongest in the shadows, where the tone curve is steep, and gone where the sensor saturates.
_BY_LEVEL = np.interp(np.arange(256), [0, 25, 118, 235, 255], [0.7, 1.4, 1, 0.55, 0])


def add_noise(levels: np.ndarray, noise: Noise, frame_index: int) -> np.ndarray:
    source = np.random.SFC64([noise.seed, frame_index])
    height, width = levels.shape[:2]
    grain = _normals(source, (height, width), 1)
    blotches = _normals(source, (-(-height // _BLOTCH), -(-width // _BLOTCH), 3), noise.colour)
    blotches = cv2.resize(blotches, (width, height))
    by_level = np.rint(noise.sigma * _LEVEL * _BY_LEVEL).clip(max=255).astype(np.uint8)
    strength = cv2.LUT(cv2.cvtColor(levels, cv2.COLOR_RGB2GRAY), by_level)
    return _disturbed(levels.ravel(), grain.ravel(), blotches.ravel(), strength.ravel()).reshape(levels.shape)


def _normals(source: np.random.BitGenerator, shape: tuple[int, ...], scale: float) -> np.ndarray:
    count = int(np.prod(shape))
    uniform = np.asarray(source.random_raw(count // 8 + 1)).view(np.uint8)[:count].reshape(shape)
    return cv2.LUT(uniform, np.rint(_ZERO + _NORMALS * scale).astype(np.uint8))


@numba.njit(cache=True)
def _disturbed(levels: np.ndarray, grain: np.ndarray, blotches: np.ndarray, strength: np.ndarray) -> np.ndarray:
    noisy = np.empty_like(levels)
    for pixel in range(len(grain)):
        for channel in range(3):
            place = 3 * pixel + channel
            normal = np.int32(grain[pixel]) + np.int32(blotches[place]) - 2 * _ZERO
            step = np.int32((normal * np.int32(strength[pixel]) + _UNIT * _LEVEL // 2) // (_UNIT * _LEVEL))
            noisy[place] = min(max(np.int32(levels[place]) + step, 0), 255)
    return noisy
