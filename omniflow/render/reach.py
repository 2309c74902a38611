"""Which points of a light reach each pixel's surface. Rays start on a coarse grid, and then only where in doubt."""

import numba
import numpy as np

from omniflow.geometry.raycast import Caster
from omniflow.render.light_points import EVERYWHERE, LightPoints, rays_to

_ALL_POINTS = np.uint32(2**32 - 1)
_BATCH = 4096
_ALIKE = 0.9  # the cosine between two normals of one surface
_FLAT = 2e-3  # m


def reaching(
    source: LightPoints, solid: Caster, lit: np.ndarray, positions: np.ndarray, normals: np.ndarray, stride: int
) -> np.ndarray:
    """(H * W,) uint32, with a bit for each point. `lit` is (H, W), and `stride` a power of two."""
    bits = np.zeros(lit.size, np.uint32)
    rows, columns = np.nonzero(lit[::stride, ::stride])
    pixels = (rows * lit.shape[1] + columns) * stride
    doubts = np.full(len(pixels), _ALL_POINTS)
    while True:
        for start in range(0, len(pixels), _BATCH):
            batch, asked = pixels[start : start + _BATCH], doubts[start : start + _BATCH]
            rays = rays_to(source, positions.take(batch, 0), normals.take(batch, 0), asked, EVERYWHERE)
            clear = ~solid.blocked(rays.origins, rays.directions)
            found = np.bincount(rays.receivers, np.ldexp(clear.astype(float), rays.points), len(batch))
            bits[batch] |= found.astype(np.uint32)
        if stride == 1:
            return bits
        stride //= 2
        pixels, doubts = _inherit(bits, lit, positions, normals, stride)


@numba.njit(cache=True, fastmath=True)
def _inherit(
    bits: np.ndarray, lit: np.ndarray, positions: np.ndarray, normals: np.ndarray, step: int
) -> tuple[np.ndarray, np.ndarray]:
    """Give the pixels halfway between known ones the bits on which those agree, if all show one surface.

    Returns the pixels that have bits in doubt, and those bits.
    """
    height, width = lit.shape
    most = (height // step + 1) * (width // step + 1)
    pixels, doubts, count = np.empty(most, np.int64), np.empty(most, np.uint32), 0
    for y in range(0, height, step):
        for x in range(0, width, step):
            down, across, pixel = y & step, x & step, y * width + x
            if not (down or across) or not lit[y, x]:
                continue
            sure, possible = _ALL_POINTS, np.uint32(0)
            for row, column in (
                (y - down, x - across),
                (y - down, x + across),
                (y + down, x - across),
                (y + down, x + across),
            ):
                known = row * width + column
                if row < height and column < width and _one_surface(positions, normals, pixel, known):
                    sure, possible = sure & bits[known], possible | bits[known]
                else:
                    sure, possible = np.uint32(0), _ALL_POINTS
            bits[pixel] = sure
            if sure != possible:
                pixels[count], doubts[count] = pixel, sure ^ possible
                count += 1
    return pixels[:count], doubts[:count]


@numba.njit(cache=True, fastmath=True, inline="always")
def _one_surface(positions: np.ndarray, normals: np.ndarray, a: int, b: int) -> bool:
    cosine = rise = np.float32(0)
    for c in range(3):
        cosine += normals[a, c] * normals[b, c]
        rise += (positions[b, c] - positions[a, c]) * normals[a, c]
    return bool(cosine > _ALIKE and abs(rise) < _FLAT)
