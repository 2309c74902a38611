"""Triangle meshes and what they are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

Color = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Material:
    """An opaque surface. Its albedo is `color` (linear) times `texture` (sRGB, tiled, row 0 at v = 0)."""

    color: Color = (1.0, 1.0, 1.0)
    texture: np.ndarray | None = None  # (h, w, 3) uint8
    roughness: float = 0.8
    specular: float = 0.0  # Blender's scale: 0 is matte and quickest, 0.5 is plastic or varnish
    metallic: float = 0.0
    # Above 0, the camera sees a radiance of albedo * glow, and light passes through. For lamp shades, screens
    # and the view from a window: only `Light`s illuminate, so that every shadow can be cast exactly.
    glow: float = 0.0


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles, counter-clockwise from outside. Shading is smooth across shared vertices: split them for a crease."""

    vertices: np.ndarray  # (V, 3) float32, metres
    faces: np.ndarray  # (F, 3) int32
    uv: np.ndarray  # (F, 3, 2) float32, in texture repeats
    face_materials: np.ndarray  # (F,) int32, into `materials`
    materials: tuple[Material, ...]

    @property
    def glows(self) -> np.ndarray:
        """(F,) bool: the faces that only the camera sees."""
        return np.array([material.glow > 0 for material in self.materials])[self.face_materials]

    def transformed(self, matrix: np.ndarray) -> "Mesh":
        return replace(self, vertices=transform_points(matrix, self.vertices).astype(np.float32))


@dataclass(frozen=True, eq=False)
class Item:
    """One still thing in a room. It gets one instance id."""

    name: str
    category: str  # one of conventions.CLASSES
    mesh: Mesh


def join(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh with the faces of all, in order. A material object that they share stands once."""
    materials = tuple(dict.fromkeys(material for mesh in meshes for material in mesh.materials))
    slot = {material: index for index, material in enumerate(materials)}
    offsets = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    return Mesh(
        vertices=np.concatenate([mesh.vertices for mesh in meshes], dtype=np.float32),
        faces=np.concatenate([mesh.faces + offsets[i] for i, mesh in enumerate(meshes)], dtype=np.int32),
        uv=np.concatenate([mesh.uv for mesh in meshes], dtype=np.float32),
        face_materials=np.concatenate(
            [np.array([slot[m] for m in mesh.materials])[mesh.face_materials] for mesh in meshes], dtype=np.int32
        ),
        materials=materials,
    )


def face_samples(corners: np.ndarray, spacing: float) -> tuple[np.ndarray, np.ndarray]:
    """Points on (F, 3, 3) triangles, one or more on each and under `spacing` apart: faces (N,), weights (N, 3)."""
    longest = np.abs(corners - corners[:, [1, 2, 0]]).reshape(-1, 9).max(1)
    counts = np.ceil(2 * longest / spacing + 1e-6).astype(int) ** 2
    faces = np.repeat(np.arange(len(counts)), counts)
    # An even sequence over the unit square, folded onto the triangle.
    u, v = (np.arange(len(faces))[:, None] * (0.7548776662, 0.5698402910) % 1).T
    u, v = np.where(u + v > 1, (1 - u, 1 - v), (u, v))
    return faces, np.c_[1 - u - v, u, v]


def surface_samples(mesh: Mesh, spacing: float) -> tuple[np.ndarray, np.ndarray]:
    """Like `face_samples`, but just one point in each cube of side `spacing` that the surface meets."""
    corners = mesh.vertices[mesh.faces]
    faces, blend = face_samples(corners, spacing)
    cubes = np.floor(np.einsum("nk,nkc->nc", blend, corners[faces]) / spacing).astype(np.int64)
    first = np.unique(cubes @ (2**40, 2**20, 1), return_index=True)[1]
    return faces[first], blend[first]


def transform_points(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def placement(x: float = 0.0, y: float = 0.0, z: float = 0.0, heading: float = 0.0) -> np.ndarray:
    """The (4, 4) matrix that turns by `heading` radians about Z, then moves to (x, y, z)."""
    cos, sin = np.cos(heading), np.sin(heading)
    return np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, z], [0, 0, 0, 1]], dtype=np.float64)
