"""A picture's image circle, and its contents as a small square with no black around them."""

import cv2
import numpy as np

SIDE = 64  # of a square
_SEARCH_SIDE = 256
_BRIGHTEST_BLACK = 20  # of 255
_LIT = 0.15  # of the way from black to the picture's middle
_CAPTION_STROKE = np.ones((7, 7), np.uint8)
_RIM = np.ones((5, 5), np.uint8)


def find_circle(rgb: np.ndarray) -> np.ndarray:
    """(H, W) bool: the outline of the largest lit patch, so a circle may be cut off, oval or absent.

    Captions, such as a clock in a corner, are left out. All False for a black picture.
    """
    red, green, blue = cv2.split(rgb)
    light = cv2.max(red, cv2.max(green, blue))
    small = cv2.resize(light, (_SEARCH_SIDE, _SEARCH_SIDE))
    black = min(float(np.percentile(small, 2)), _BRIGHTEST_BLACK)
    quarter = _SEARCH_SIDE // 4
    level = black + max(2, _LIT * (float(np.median(small[quarter:-quarter, quarter:-quarter])) - black))
    rough = _largest_hull(cv2.morphologyEx((small > level).view(np.uint8), cv2.MORPH_OPEN, _CAPTION_STROKE))
    near = cv2.resize(cv2.dilate(rough, _RIM), light.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return _largest_hull(cv2.bitwise_and(near, (light > level).view(np.uint8))).view(bool)


def _largest_hull(lit: np.ndarray) -> np.ndarray:
    outlines, _ = cv2.findContours(lit, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    inside = np.zeros_like(lit)
    if outlines:
        cv2.fillConvexPoly(inside, cv2.convexHull(max(outlines, key=cv2.contourArea)), [1])
    return inside


def bounds(valid: np.ndarray) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(valid.view(np.uint8))
    return slice(top, top + height), slice(left, left + width)


def square(rgb: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """(SIDE, SIDE, 3) float32: the circle's bounding box, with the colours at its rim carried on into the corners."""
    box = bounds(valid)
    small, cover = (_shrunk(each[box]) for each in (rgb, valid.view(np.uint8) * np.uint8(255)))
    # A real rim is soft, so stay clear of it.
    known = cv2.erode((cover == 255).astype(np.float32), _RIM)
    weight = cv2.merge([known if known.any() else cover.astype(np.float32) / 255] * 3)
    return _filled(small * weight, weight)


def _shrunk(picture: np.ndarray) -> np.ndarray:
    # Averaging is several times quicker at a whole factor.
    side = SIDE * max(1, min(round(max(picture.shape[:2]) / SIDE), 8))
    return cv2.resize(cv2.resize(picture, (side, side)), (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _filled(weighted: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """What is unknown comes from the same picture at half the size."""
    if len(weight) == 1:
        return weighted / weight
    coarse = _filled(cv2.pyrDown(weighted), cv2.pyrDown(weight))
    return weighted + (1 - weight) * cv2.pyrUp(coarse)
