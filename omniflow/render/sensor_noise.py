"""Sensor noise that is new in every frame. Random bytes and a table stand in for drawing normals."""

from statistics import NormalDist

import cv2
import numpy as np

from omniflow.render.sensor_effects import Noise

_UNIT = 24  # one standard deviation, in the 8-bit fields
_LEVEL = 8  # one grey level, in the table of strengths
_BLOTCH = 4  # pixels: cameras smooth colour noise far more than grain
_NORMALS = _UNIT * np.array([NormalDist().inv_cdf((byte + 0.5) / 256) for byte in range(256)])
# Noise is strongest in the shadows, where the tone curve is steep, and gone where the sensor saturates.
_BY_LEVEL = np.interp(np.arange(256), [0, 25, 118, 235, 255], [0.7, 1.4, 1, 0.55, 0])


def add_noise(levels: np.ndarray, noise: Noise, frame_index: int) -> np.ndarray:
    """`levels` is (H, W) or (H, W, 3) uint8."""
    source = np.random.SFC64([noise.seed, frame_index])
    height, width = levels.shape[:2]
    field = _normals(source, (height, width), 1)
    grey = levels if levels.ndim == 2 else cv2.cvtColor(levels, cv2.COLOR_RGB2GRAY)
    strength = cv2.LUT(grey, np.rint(noise.sigma * _LEVEL * _BY_LEVEL).clip(max=127).astype(np.int8))
    if levels.ndim == 3:
        rows, columns = -(-height // _BLOTCH), -(-width // _BLOTCH)
        blotches = _normals(source, (rows, columns, 3), noise.colour)
        blotches = cv2.resize(blotches.view(np.uint8) ^ 128, None, fx=_BLOTCH, fy=_BLOTCH)  # it takes no int8
        field = cv2.add(_tripled(field), (blotches.view(np.uint8) ^ 128).view(np.int8)[:height, :width])
        strength = _tripled(strength)
    return cv2.add(levels, cv2.multiply(field, strength, scale=1 / (_UNIT * _LEVEL)), dtype=cv2.CV_8U)


def _normals(source: np.random.BitGenerator, shape: tuple[int, ...], scale: float) -> np.ndarray:
    count = int(np.prod(shape))
    uniform = np.asarray(source.random_raw(count // 8 + 1)).view(np.uint8)[:count].reshape(shape)
    return cv2.LUT(uniform, np.rint(_NORMALS * scale).astype(np.int8))


def _tripled(field: np.ndarray) -> np.ndarray:
    return cv2.merge([field] * 3)
