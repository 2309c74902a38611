"""A part of an avatar: its clothed skin, hair, a shoe."""

from dataclasses import dataclass

import numpy as np

from omniflow.geometry.mesh import Material, Mesh
from omniflow.geometry.shapes import grid_topology
from omniflow.people.bodies import Body, body_model
from omniflow.people.template import template


@dataclass(frozen=True, eq=False)
class Piece:
    mesh: Mesh  # on the avatar at rest
    weights: np.ndarray  # (V, J)
    places: np.ndarray  # (V, 3): where each vertex belongs on the template


def rings(points: np.ndarray, levels: np.ndarray, material: Material) -> Mesh:
    """A sleeve through (rings, N, 3) points that go up and counter-clockwise. u goes once round; v is `levels`."""
    rows, columns = points.shape[:2]
    faces, corners = grid_topology(rows, columns, True)
    column = corners % (columns + 1)
    uv = np.stack([column / columns, np.broadcast_to(levels.reshape(rows, -1), (rows, columns)).ravel()[faces]], -1)
    return make_mesh(points.reshape(-1, 3), faces, uv, np.zeros(len(faces)), (material,))


def make_mesh(
    vertices: np.ndarray, faces: np.ndarray, uv: np.ndarray, slots: np.ndarray, materials: tuple[Material, ...]
) -> Mesh:
    return Mesh(vertices.astype("f4"), faces.astype("i4"), uv.astype("f4"), slots.astype("i4"), materials)


def fitted(points: np.ndarray, body: Body) -> np.ndarray:
    """Points near the template's skin, moved as that skin is on `body`."""
    neutral = template()
    return points + neutral.nearest(points) @ (body.vertices - neutral.body.vertices)


def stretched(points: np.ndarray, body: Body, part: np.ndarray) -> np.ndarray:
    """Points moved by the one affine map that best takes the template's vertices `part` to those of `body`."""
    before = template().body.vertices[part]
    matrix = np.linalg.lstsq(np.c_[before, np.ones(len(before))], body.vertices[part], rcond=None)[0]
    return points @ matrix[:3] + matrix[3]


def bone_weights(count: int, **shares: np.ndarray | float) -> np.ndarray:
    bones = body_model().bones
    weights = np.zeros((count, len(bones)), np.float32)
    for name, share in shares.items():
        weights[:, bones.index(name)] = share
    return weights
