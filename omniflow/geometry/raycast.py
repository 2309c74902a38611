"""Rays against triangles, through Embree."""

from functools import cache
from typing import NamedTuple

import numba
import numpy as np
from embreex import mesh_construction, rtcore, rtcore_scene

_ROUNDING = 1e-4  # m: far above what Embree's single precision loses


class Hits(NamedTuple):
    face: np.ndarray  # -1 where the ray hits nothing
    distance: np.ndarray  # in lengths of the ray's direction; the ray's reach where it hits nothing
    u: np.ndarray  # the weights of the face's second and third corner
    v: np.ndarray


class Caster:
    """Origins are (N, 3) or one point; directions are (N, 3); `reach` is in lengths of the direction."""

    def __init__(self, vertices: np.ndarray, faces: np.ndarray) -> None:
        self._scene = rtcore_scene.EmbreeScene(_device())
        # embreex copies number by number through Python, which is twice as quick with 64 bits.
        mesh_construction.TriangleMesh(self._scene, np.asarray(vertices, np.float64), np.asarray(faces, np.int64))

    def first_hits(self, origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float = 1e30) -> Hits:
        found = self._scene.run(*_rays(origins, directions, reach), output=True)
        return Hits(found["primID"], found["tfar"], found["u"], found["v"])

    def blocked(self, origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float = 1.0) -> np.ndarray:
        return self._scene.run(*_rays(origins, directions, reach), query="OCCLUDED") >= 0


def few_first_hits(vertices: np.ndarray, faces: np.ndarray, origin: np.ndarray, directions: np.ndarray) -> Hits:
    """A `Caster`'s hits within the directions' lengths, without the cost of building it from all the faces."""
    across = np.cross(directions, np.eye(3)[np.abs(directions).argmin(1)])
    planes = np.stack([across, np.cross(directions, across)], 1)
    near = _straddling(vertices - origin, faces, planes / (np.linalg.norm(planes, axis=2, keepdims=True) + 1e-30))
    corners = vertices[faces[near].ravel()]
    hits = Caster(corners, np.arange(len(corners)).reshape(-1, 3)).first_hits(origin, directions, 1.0)
    return hits._replace(face=np.append(near, -1)[hits.face])


@numba.njit(cache=True, fastmath=True)
def _straddling(points: np.ndarray, faces: np.ndarray, planes: np.ndarray) -> np.ndarray:
    """The faces that touch both planes of some pair. `planes` is (N, 2, 3): unit normals at the origin."""
    x, y, z = points[:, 0].copy(), points[:, 1].copy(), points[:, 2].copy()
    touched = np.zeros(len(faces), np.bool_)
    for first in range(0, len(planes), 32):
        sides = np.zeros((4, len(points)), np.uint32)  # a bit for each pair: wholly above or below either plane
        pairs = planes[first : first + 32]
        for bit in range(len(pairs)):
            for side in range(4):
                a, b, c = pairs[bit, side // 2] * (-1) ** side
                for n in range(len(points)):
                    sides[side, n] |= np.uint32(a * x[n] + b * y[n] + c * z[n] > _ROUNDING) << bit
        for n in range(len(faces)):
            missed = 0
            for side in range(4):
                missed |= sides[side, faces[n, 0]] & sides[side, faces[n, 1]] & sides[side, faces[n, 2]]
            touched[n] |= missed != (1 << len(pairs)) - 1
    return np.flatnonzero(touched)


def _rays(origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float) -> tuple[np.ndarray, ...]:
    limits = np.empty(len(directions), np.float32)  # embreex writes into it
    limits[:] = reach
    starts = np.asarray(origins, np.float32)
    return starts if starts.ndim == 2 else np.tile(starts, (len(limits), 1)), np.asarray(directions, np.float32), limits


@cache
def _device() -> rtcore.EmbreeDevice:
    return rtcore.EmbreeDevice()
