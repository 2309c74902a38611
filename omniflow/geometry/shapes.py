"""Simple solids to build furniture and props from. UVs are in metres, and `at` is the middle of a solid's underside."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from math import cos, sin

import numpy as np
import shapely
from numpy.typing import ArrayLike

from omniflow.geometry.mesh import Material, Mesh, join

Vector = Sequence[float] | np.ndarray
ORIGIN = (0.0, 0.0, 0.0)
CREASE = np.cos(np.radians(50))  # a lathe's profile is not smoothed across a sharper turn


def box(size: Vector, material: Material, at: Vector = ORIGIN, bevel: float = 0.004) -> Mesh:
    """A box with chamfered edges. A texture's rows (wood grain) run along the longer side of each face."""
    half = np.array(size) / 2
    signs, insets, faces, axes = _box_topology(bevel > 0)
    vertices = signs * half - insets * min(bevel, min(size) / 2.5) + (at[0], at[1], at[2] + half[2])
    x, y, z = size
    uv_axes = np.array([(1, 2) if y >= z else (2, 1), (0, 2) if x >= z else (2, 0), (0, 1) if x >= y else (1, 0)])
    return _mesh(vertices, faces, vertices[faces[:, :, None], uv_axes[axes][:, None]], material)


def cushion(size: Vector, material: Material, at: Vector = ORIGIN, radius: float = 0.04, puff: float = 0.0) -> Mesh:
    """A smooth box with round edges. It thins toward its rim by the share `puff`: 0.2 for a seat, 0.8 for a pillow."""
    half = np.array(size) / 2
    radius = min(radius, half.min() * 0.95)
    lattice, faces, uv_axes = _cushion_topology()
    core = np.array([-1, -1, -1, -0.5, 0.5, 1, 1, 1])[lattice] * (half - radius)
    outward = np.array([-1, -0.42, 0, 0, 0, 0, 0.42, 1])[lattice]
    vertices = core + radius * outward / np.linalg.norm(outward, axis=1, keepdims=True)
    uv = vertices[faces[:, :, None], uv_axes[:, None]]
    if puff:
        thin = int(half.argmin())
        fullness = np.delete(1 - np.minimum((vertices / half) ** 2, 1), thin, axis=1).prod(axis=1) ** 0.6
        vertices[:, thin] *= 1 - puff * (1 - fullness / fullness.max())
    return _mesh(vertices + np.array([at[0], at[1], at[2] + half[2]]), faces, uv, material)


def lathe(profile: ArrayLike, material: Material, at: Vector = ORIGIN, sides: int = 16) -> Mesh:
    """A profile of (radius, z) points turned about Z. Go up the outside, then down the inside; radius 0 closes it."""
    points = np.array(profile, dtype=float)
    steps = np.diff(points, axis=0)
    lengths = np.hypot(*steps.T)
    creased = (steps[1:] * steps[:-1]).sum(axis=1) < CREASE * lengths[1:] * lengths[:-1]
    rows = np.repeat(np.arange(len(points)), [1, *(1 + creased), 1])
    radius, height = points[rows].T
    angles = np.arange(sides + 1) * (2 * np.pi / sides)
    vertices = np.empty((len(rows), sides, 3))
    vertices[..., 0] = np.outer(radius, np.cos(angles[:-1]))
    vertices[..., 1] = np.outer(radius, np.sin(angles[:-1]))
    vertices[..., 2] = height[:, None]
    faces, corners = grid_topology(len(rows), sides, True)
    # Of each quad's two triangles, the one with an edge on the axis has no area.
    has_area = np.stack([radius[:-1] > 0, radius[1:] > 0], axis=1) & (rows[1:] != rows[:-1])[:, None]
    keep = np.repeat(has_area, sides, axis=0).ravel()
    uv = _grid_uv(angles * radius.max(), np.concatenate([[0], lengths.cumsum()])[rows])[corners]
    vertices = vertices.reshape(-1, 3) + at
    level = np.repeat(height[1:] == height[:-1], 2 * sides)
    uv[level] = vertices[faces[level], :2]
    return _mesh(vertices, faces[keep], uv[keep], material)


def cylinder(
    radius: float, height: float, material: Material, at: Vector = ORIGIN, top: float | None = None, sides: int = 16
) -> Mesh:
    """A closed cylinder, or a cone's stump if the `top` radius differs."""
    return lathe([(0, 0), (radius, 0), (radius if top is None else top, height), (0, height)], material, at, sides)


def ball(radius: float, material: Material, at: Vector = ORIGIN, squash: float = 1.0, sides: int = 10) -> Mesh:
    """A sphere, whose height is `squash` times its width."""
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    return lathe(radius * np.stack([np.sin(angles).round(9), squash * (1 - np.cos(angles))], 1), material, at, sides)


def tube(path: ArrayLike, radius: ArrayLike, material: Material, sides: int = 6, bend: float = 0.0) -> Mesh:
    """A closed pipe along (N, 3) points, with one radius or one for each point. `bend` rounds the path's corners."""
    points = np.array(path, dtype=float)
    points = np.column_stack([points, np.broadcast_to(radius, len(points))])
    if bend and len(points) > 2:
        points = _rounded_path(points, bend)
    steps = np.diff(points[:, :3], axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    steps /= lengths[:, None]
    tangents = np.concatenate([steps[:1], steps[1:] + steps[:-1], steps[-1:]])
    tangents /= np.linalg.norm(tangents, axis=1, keepdims=True)
    frames, side = [], np.eye(3)[np.abs(tangents[0]).argmin()]
    for tangent in tangents:  # carry the section along without twisting it
        side = side - tangent * (side @ tangent)
        side /= np.sqrt(side @ side)
        frames.append((side, tangent[[1, 2, 0]] * side[[2, 0, 1]] - tangent[[2, 0, 1]] * side[[1, 2, 0]]))
    angles = np.arange(sides + 1) * (2 * np.pi / sides)
    circle = np.stack([np.cos(angles[:-1]), np.sin(angles[:-1])], axis=1)
    rings = points[:, None, :3] + points[:, 3, None, None] * (circle @ np.array(frames))
    faces, corners = grid_topology(len(points), sides, True)
    uv = _grid_uv(angles * points[:, 3].max(), np.concatenate([[0], lengths.cumsum()]))[corners][..., ::-1]
    fan = np.array([(0, i, i + 1) for i in range(1, sides - 1)]) + len(points) * sides
    vertices = np.concatenate([rings.reshape(-1, 3), rings[0, ::-1], rings[-1]])
    caps = np.concatenate([fan, fan + sides])
    return _mesh(vertices, np.concatenate([faces, caps]), np.concatenate([uv, vertices[caps, :2]]), material)


def sheet(points: np.ndarray, material: Material) -> Mesh:
    """A smooth open surface through (rows, columns, 3) points. It faces you if columns run right and rows run up."""
    rows, columns = points.shape[:2]
    faces, corners = grid_topology(rows, columns, False)
    u = np.linalg.norm(np.diff(points[rows // 2], axis=0, prepend=points[rows // 2, :1]), axis=1).cumsum()
    v = np.linalg.norm(np.diff(points[:, columns // 2], axis=0, prepend=points[:1, columns // 2]), axis=1).cumsum()
    return _mesh(points.reshape(-1, 3), faces, _grid_uv(u, v)[corners], material)


def picture(corner: Vector, across: Vector, up: Vector, material: Material) -> Mesh:
    """A rectangle that faces cross(across, up) and shows its texture exactly once."""
    square = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
    faces = np.array([(0, 1, 2), (0, 2, 3)])
    return _mesh(square @ np.array([across, up]) + corner, faces, square[faces], material)


def flat(outline: shapely.Geometry, material: Material, z: float = 0.0) -> Mesh:
    """A level polygon that faces up. It may be concave and have holes."""
    triangles = shapely.orient_polygons(shapely.constrained_delaunay_triangles(outline))
    uv = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    vertices = np.column_stack([uv.reshape(-1, 2), np.full(3 * len(uv), z)])
    return _mesh(vertices, np.arange(len(vertices)).reshape(-1, 3), uv, material)


def prism(outline: shapely.Polygon, height: float, material: Material, z: float = 0.0) -> Mesh:
    """A polygon drawn upward from `z`, with flat sides."""
    parts = [flat(outline, material, z + height), inside_out(flat(outline, material, z))]
    for ring in shapely.get_rings(shapely.orient_polygons(outline)):
        points = shapely.get_coordinates(ring)
        along = np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1).cumsum()
        corner = (np.arange(len(points) - 1)[:, None] + [0, 1, 1, 0]).ravel()
        vertices = np.column_stack([points[corner], np.tile([z, z, z + height, z + height], len(points) - 1)])
        faces = (np.arange(0, len(corner), 4)[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
        parts.append(_mesh(vertices, faces, np.column_stack([along[corner], vertices[:, 2]])[faces], material))
    return join(parts)


def posed(mesh: Mesh, at: Vector = ORIGIN, *, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Mesh:
    """Turned about the X, then Y, then Z axis (radians), then moved by `at`."""
    cx, sx, cy, sy, cz, sz = cos(x), sin(x), cos(y), sin(y), cos(z), sin(z)
    turn = [
        (cz * cy, sz * cy, -sy),
        (cz * sy * sx - sz * cx, sz * sy * sx + cz * cx, cy * sx),
        (cz * sy * cx + sz * sx, sz * sy * cx - cz * sx, cy * cx),
    ]
    vertices = (mesh.vertices @ np.array(turn) + at).astype(np.float32)
    return Mesh(vertices, mesh.faces, mesh.uv, mesh.face_materials, mesh.materials)


def inside_out(mesh: Mesh) -> Mesh:
    return replace(mesh, faces=mesh.faces[:, ::-1].copy(), uv=mesh.uv[:, ::-1].copy())


def _mesh(vertices: np.ndarray, faces: np.ndarray, uv: np.ndarray, material: Material) -> Mesh:
    slots = np.zeros(len(faces), np.int32)
    return Mesh(vertices.astype(np.float32), faces.astype(np.int32), uv.astype(np.float32), slots, (material,))


def _rounded_path(points: np.ndarray, bend: float) -> np.ndarray:
    corners = points[1:-1]
    back, forth = (
        step * np.minimum(bend / np.linalg.norm(step[:, :3], axis=1, keepdims=True), 0.45)
        for step in (points[:-2] - corners, points[2:] - corners)
    )
    arcs = np.stack([corners + back, corners + (back + forth) / 4, corners + forth], axis=1)
    return np.concatenate([points[:1], arcs.reshape(-1, 4), points[-1:]])


def _grid_uv(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    uv = np.empty((len(v), len(u), 2))
    uv[..., 0], uv[..., 1] = u, v[:, None]
    return uv.reshape(-1, 2)


@cache
def grid_topology(rows: int, columns: int, wrapped: bool) -> tuple[np.ndarray, np.ndarray]:
    """Faces, and their corners' places in a grid of UVs, which has one column more if the surface wraps round."""
    width = columns + wrapped
    first = np.arange(rows * width).reshape(rows, width)[:-1, :-1].reshape(-1, 1)
    corners = (first + np.array([0, 1, width + 1, 0, width + 1, width])).reshape(-1, 3)
    return corners // width * columns + corners % width % columns, corners


@cache
def _box_topology(bevelled: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each vertex's corner and its inset by the bevel, the faces, and the axis that each face looks along."""
    corners = [np.array(signs) for signs in product((-1, 1), repeat=3)]
    signs: list[np.ndarray] = []
    insets: list[np.ndarray] = []
    faces: list[list[int]] = []
    axes: list[int] = []
    # A side, an edge's chamfer and a corner's chamfer look along one, two and three axes.
    for normal in map(np.array, product((-1, 0, 1), repeat=3)):
        looks = np.flatnonzero(normal)
        if not 1 <= len(looks) <= (3 if bevelled else 1):
            continue
        polygon = [(c, c * (1 - np.eye(3)[axis])) for c in corners if c @ normal == len(looks) for axis in looks]
        offsets = np.array([corner - inset / 4 for corner, inset in polygon])
        offsets -= offsets.mean(axis=0)
        order = np.argsort(np.arctan2(offsets @ np.cross(normal, offsets[0]), offsets @ offsets[0]))
        faces += [[len(signs), len(signs) + i, len(signs) + i + 1] for i in range(1, len(polygon) - 1)]
        axes += [int(looks[-1])] * (len(polygon) - 2)
        signs += [polygon[i][0] for i in order]
        insets += [polygon[i][1] for i in order]
    return np.array(signs), np.array(insets), np.array(faces), np.array(axes)


@cache
def _cushion_topology(points: int = 8) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The skin of a lattice cube: each vertex's (i, j, k), the faces, and each face's two UV axes."""
    grid = grid_topology(points, points, False)[0]
    corners, uv_axes = [], []
    for (u, v), end in product(combinations(range(3), 2), (0, points - 1)):
        side = np.full((*grid.shape, 3), end)
        side[..., u], side[..., v] = grid % points, grid // points
        corners.append(side if (end > 0) == (v - u == 1) else side[:, ::-1])
        uv_axes += [(u, v)] * len(grid)
    lattice, faces = np.unique(np.reshape(corners, (-1, 3)), axis=0, return_inverse=True)
    return lattice, faces.reshape(-1, 3), np.array(uv_axes)
