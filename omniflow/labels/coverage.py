"""The pixels that movers may cover, so that rays are cast and samples spent only there."""

import numba
import numpy as np

from omniflow.camera import Camera
from omniflow.scene.scene import Moment


def candidate_pixels(camera: Camera, moment: Moment) -> np.ndarray:
    """Ascending flat indices of the pixels in the circle within half a pixel of some triangle's box."""
    pixels, angles = camera.lens.project(camera.from_world(moment.vertices))
    focal = np.linalg.svd(camera.lens.matrix, compute_uv=False).min()
    return _mark_boxes(pixels, angles, moment.faces, camera.valid, focal, camera.lens.max_angle)


@numba.njit(cache=True)
def _mark_boxes(
    pixels: np.ndarray, angles: np.ndarray, faces: np.ndarray, valid: np.ndarray, focal: float, max_angle: float
) -> np.ndarray:
    height, width = valid.shape
    marked = np.zeros((height, width), np.bool_)
    first, last = np.full(height, width), np.zeros(height, np.int64)
    for a, b, c in faces:
        x0, x1 = min(pixels[a, 0], pixels[b, 0], pixels[c, 0]), max(pixels[a, 0], pixels[b, 0], pixels[c, 0])
        y0, y1 = min(pixels[a, 1], pixels[b, 1], pixels[c, 1]), max(pixels[a, 1], pixels[b, 1], pixels[c, 1])
        if min(angles[a], angles[b], angles[c]) > max_angle + 0.5 and max(x1 - x0, y1 - y0) < focal:
            continue
        # A straight edge bends in a fisheye: this is above the sagitta of every lens up to its rim.
        pad = 0.5 + ((x1 - x0) ** 2 + (y1 - y0) ** 2) / (4 * focal)
        left, right = max(0, int(np.ceil(x0 - pad))), min(width, int(np.floor(x1 + pad)) + 1)
        for y in range(max(0, int(np.ceil(y0 - pad))), min(height, int(np.floor(y1 + pad)) + 1)):
            first[y], last[y] = min(first[y], left), max(last[y], right)
            for x in range(left, right):
                marked[y, x] = True
    found = np.empty(np.maximum(last - first, 0).sum(), np.int64)
    count = 0
    for y in range(height):
        for x in range(first[y], last[y]):
            if marked[y, x] and valid[y, x]:
                found[count] = y * width + x
                count += 1
    return found[:count]
