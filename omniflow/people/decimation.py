"""Reduces a closed mesh to a subset of its vertices, so that blend shapes and skinning weights carry over exactly."""

import numpy as np

from omniflow.motion.rotations import unit

_SHAPE_WEIGHT = 30.0  # of the distance from the original surface, against an edge's length
_SHARE_A_PASS = 0.12


def decimate(points: np.ndarray, faces: np.ndarray, edge_lengths: np.ndarray, face_count: int) -> np.ndarray:
    """At most `face_count` faces, whose edges are in proportion to the `edge_lengths` wanted at each vertex."""
    normals = _normals(points[faces])
    planes = np.c_[normals, -(normals * points[faces[:, 0]]).sum(1)]
    quadrics = np.zeros((len(points), 4, 4))
    np.add.at(quadrics, faces, (planes[:, :, None] * planes[:, None])[:, None])
    share = _SHARE_A_PASS
    while len(faces) > face_count:
        gone, kept = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
        target, both = np.c_[points[kept], np.ones(len(kept))], quadrics[gone] + quadrics[kept]
        error = np.einsum("ei,eij,ej->e", target, both, target) / np.einsum("eii->e", both[:, :3, :3])
        length = ((points[gone] - points[kept]) ** 2).sum(1)
        cost = (length + _SHAPE_WEIGHT * error) / np.minimum(edge_lengths[gone], 2 * edge_lengths[kept]) ** 2
        cheapest = np.argsort(cost, kind="stable")[: int(share * len(cost))]
        moves = _collapses(points, faces, np.c_[gone, kept][cheapest], (len(faces) - face_count + 1) // 2)
        if len(moves) == 0:
            if share >= 1:
                raise ValueError(f"this mesh cannot be reduced to {face_count} faces")
            share *= 2
        quadrics[moves[:, 1]] += quadrics[moves[:, 0]]
        becomes = np.arange(len(points))
        becomes[moves[:, 0]] = moves[:, 1]
        faces = becomes[faces]
        faces = faces[(faces != np.roll(faces, 1, axis=1)).all(1)]
    return faces


def _collapses(points: np.ndarray, faces: np.ndarray, edges: np.ndarray, most: int) -> np.ndarray:
    """The first (gone, kept) edges that lie apart and whose collapse neither pinches nor folds the surface."""
    fans: list[dict[int, int]] = [{} for _ in points]  # each neighbour, and the next one counter-clockwise
    for a, b, c in faces.tolist():
        fans[a][b], fans[b][c], fans[c][a] = c, a, b
    touched: set[int] = set()
    moves: list[tuple[int, int]] = []
    for gone, kept in edges.tolist():
        if gone in touched or kept in touched or len(fans[gone].keys() & fans[kept].keys()) != 2:
            continue
        rim = [pair for pair in fans[gone].items() if kept not in pair]
        before, after = _normals(points[[[(apex, *pair) for pair in rim] for apex in (gone, kept)]])
        if (before * after).sum(1).min() > 0.4:
            moves.append((gone, kept))
            touched.update(fans[gone], [gone])
            if len(moves) == most:
                break
    return np.array(moves, dtype=int).reshape(-1, 2)


def _normals(triangles: np.ndarray) -> np.ndarray:
    return unit(np.cross(triangles[..., 1, :] - triangles[..., 0, :], triangles[..., 2, :] - triangles[..., 0, :]))
