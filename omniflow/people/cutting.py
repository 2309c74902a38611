"""Cuts a mesh along smooth lines, so that hems do not follow its triangles."""

import numpy as np

_SNAP = 0.0015  # a line that passes this near a vertex goes through it, which avoids slivers


def cut(values: np.ndarray, faces: np.ndarray, column: int) -> tuple[np.ndarray, np.ndarray]:
    """Splits faces where `values[:, column]` is 0. New vertices get interpolated rows in the (V, D) `values`."""
    field = values[:, column]
    field[np.abs(field) < _SNAP] = 0
    signs = np.sign(field)[faces]
    crosses = signs * np.roll(signs, -1, axis=1) < 0  # for the edge from each corner to the next
    split = crosses.any(1)
    if not split.any():
        return values, faces
    # Turn each face so that edge ab is crossed and edge ca is not.
    first = (crosses[split] & ~np.roll(crosses[split], 1, axis=1)).argmax(1)
    a, b, c = np.take_along_axis(faces[split], (first[:, None] + np.arange(3)) % 3, axis=1).T
    twice = crosses[split].sum(1) == 2
    edges = np.sort(np.concatenate([np.c_[a, b], np.c_[b, c][twice]]), axis=1).astype(np.int64)
    keys, added = np.unique(edges[:, 0] * len(values) + edges[:, 1], return_inverse=True)
    start, end = np.divmod(keys, len(values))
    rows = values[start] + (field[start] / (field[start] - field[end]))[:, None] * (values[end] - values[start])
    rows[:, column] = 0
    ab, bc = np.split(len(values) + added, [len(a)])
    parts = [np.c_[a, ab, c], np.c_[ab, b, c][~twice], np.c_[ab[twice], b[twice], bc], np.c_[ab[twice], bc, c[twice]]]
    return np.concatenate([values, rows]), np.concatenate([faces[~split], *parts])


def borders(faces: np.ndarray, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each edge between faces of different rank: the higher face, the edge's first corner in it, the lower face."""
    start, end = faces.ravel().astype(np.int64), np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(start, end) * (faces.max() + 1) + np.maximum(start, end)
    order = np.argsort(keys * (ranks.max() + 1) + np.repeat(ranks, 3))
    lower, higher = order[:-1], order[1:]
    found = (keys[lower] == keys[higher]) & (ranks[lower // 3] != ranks[higher // 3])
    return higher[found] // 3, higher[found] % 3, lower[found] // 3
