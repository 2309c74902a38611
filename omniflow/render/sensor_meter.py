"""What a camera measures of the empty room: its brightness, the colour of its light, and where the light is."""

from dataclasses import dataclass

import cv2
import numpy as np

LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
_CELLS = 128  # along the longer side
_DARKEST = 1e-6


@dataclass(frozen=True, eq=False)
class Reading:
    thumbnail: np.ndarray  # (h, w, 3) float32 linear; black outside the circle
    inside: np.ndarray  # (h, w) bool
    brightness: float
    log_cast: np.ndarray  # (3,) the logarithm of the light's colour, with green at 0


def luminance(colours: np.ndarray) -> np.ndarray:
    return colours @ LUMINANCE


def read_plate(plate: np.ndarray, valid: np.ndarray) -> Reading:
    height, width = valid.shape
    scale = min(1, _CELLS / max(height, width))
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    mask = valid.view(np.uint8)
    thumbnail = cv2.resize(cv2.copyTo(plate, mask), size, interpolation=cv2.INTER_AREA)
    thumbnail = np.nan_to_num(thumbnail, posinf=0).clip(min=0)
    cover = cv2.resize(mask * np.float32(1), size, interpolation=cv2.INTER_AREA)
    inside = cover >= 0.99 * cover.max()
    colours = thumbnail[inside].astype(np.float64) + _DARKEST
    levels = luminance(colours)
    light, glowing = np.quantile(levels, [0.55, 0.95])
    # Between the mean, which one window would rule, and the geometric mean, which one dark corner would.
    brightness = np.sqrt(np.minimum(levels, glowing)).mean() ** 2
    pale = colours[(levels >= light) & (levels <= glowing)]
    return Reading(thumbnail, inside, float(brightness), _likely_cast(pale if len(pale) else colours))


def _likely_cast(pale: np.ndarray) -> np.ndarray:
    """The palest surfaces show the light's colour. Lamps and sky run from orange to blue: green is mostly paint."""
    red, green, blue = np.log(pale.mean(axis=0))
    warmth = np.clip(red - blue, -0.6, 2.6)
    lamps_magenta = -0.1 * warmth**2  # near that of a black body, from 2500 to 10000 K
    magenta = lamps_magenta + 0.4 * np.clip(red + blue - 2 * green - lamps_magenta, -0.6, 0.6)
    return np.array([magenta + warmth, 0, magenta - warmth]) / 2
