"""What a mesh's faces mean for light."""

from dataclasses import replace

import cv2
import numba
import numpy as np

from omniflow.geometry.mesh import Material, Mesh


def group_by_place(centres: np.ndarray, areas: np.ndarray, side: float) -> np.ndarray:
    """(N,) group numbers from 0, equal for discs in one cube that face the same way."""
    axis = np.abs(areas).argmax(1)
    facing = 2 * axis + (areas[np.arange(len(axis)), axis] > 0)
    cubes = np.floor(centres / side).astype(np.int64) @ (2**43, 2**23, 2**3)
    return np.unique(cubes + facing, return_inverse=True)[1]


@numba.njit(cache=True)
def face_areas(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """(F, 3): each face's area as a vector along its normal."""
    areas = np.empty((len(faces), 3))
    for n, (a, b, c) in enumerate(faces):
        for k, i, j in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            areas[n, k] = 0.5 * (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
            areas[n, k] -= 0.5 * (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
    return areas


def face_albedos(mesh: Mesh) -> np.ndarray:
    return np.array([_mean_albedo(material) for material in mesh.materials])[mesh.face_materials]


def in_plain_colors(mesh: Mesh) -> Mesh:
    """The mesh as diffuse bounces see it: each material matte, in its mean color. Metal only shines, so it is dark."""
    plain = (Material(tuple(_mean_albedo(m) * (1 - m.metallic)), glow=m.glow) for m in mesh.materials)
    return replace(mesh, materials=tuple(plain))


def _mean_albedo(material: Material) -> np.ndarray:
    if material.texture is None:
        return np.array(material.color)
    return np.multiply(material.color, cv2.mean(cv2.pow(material.texture[::2, ::2] / np.float32(255), 2.2))[:3])
