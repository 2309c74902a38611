"""Rays against triangles, through Embree."""

from functools import cache
from typing import NamedTuple

import numpy as np
from embreex import mesh_construction, rtcore, rtcore_scene


class Hits(NamedTuple):
    face: np.ndarray  # -1 where the ray hits nothing
    distance: np.ndarray  # in lengths of the ray's direction; the ray's reach where it hits nothing
    u: np.ndarray  # the weights of the face's second and third corner
    v: np.ndarray


class Caster:
    """Origins are (N, 3) or one point; directions are (N, 3); `reach` is in lengths of the direction."""

    def __init__(self, vertices: np.ndarray, faces: np.ndarray) -> None:
        self._scene = rtcore_scene.EmbreeScene(_device())
        mesh_construction.TriangleMesh(self._scene, np.asarray(vertices, np.float32), np.asarray(faces, np.int32))

    def first_hits(self, origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float = 1e30) -> Hits:
        found = self._scene.run(*_rays(origins, directions, reach), output=True)
        return Hits(found["primID"], found["tfar"], found["u"], found["v"])

    def blocked(self, origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float = 1.0) -> np.ndarray:
        return self._scene.run(*_rays(origins, directions, reach), query="OCCLUDED") >= 0


def _rays(origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float) -> tuple[np.ndarray, ...]:
    limits = np.empty(len(directions), np.float32)  # embreex writes into it
    limits[:] = reach
    starts = np.asarray(origins, np.float32)
    return starts if starts.ndim == 2 else np.tile(starts, (len(limits), 1)), np.asarray(directions, np.float32), limits


@cache
def _device() -> rtcore.EmbreeDevice:
    return rtcore.EmbreeDevice()
