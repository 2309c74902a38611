"""Collars and hoods, swept along a garment's neckline."""

import numpy as np

from omniflow.geometry.mesh import Material
from omniflow.motion.rotations import ramp, unit
from omniflow.people.fabrics import collar_uv
from omniflow.people.piece import Piece, bone_weights, make_mesh
from omniflow.people.wardrobe import Collar

# Sections as (outward, up) from the neckline: at the throat, then at the nape.
_SECTIONS: dict[Collar, np.ndarray] = {
    "folded": np.array([[(0, 0), (0.003, 0.016), (0.034, -0.024)], [(0, 0), (0, 0.026), (0.024, -0.01)]]),
    "standing": np.array([[(0, 0), (0.006, 0.02), (0.014, -0.008)], [(0, 0), (0.002, 0.036), (0.014, -0.004)]]),
    "hood": np.array(
        [
            [(0, 0), (0.002, 0.012), (0.016, 0.012), (0.024, -0.004), (0.02, -0.025)],
            [(0, 0), (0.012, 0.03), (0.06, 0.012), (0.088, -0.07), (0.05, -0.14)],
        ]
    ),
}


def collar(
    kind: Collar, neckline: np.ndarray, points: np.ndarray, places: np.ndarray, weights: np.ndarray, material: Material
) -> Piece:
    """`neckline` is (E, 2) edges into the other arrays."""
    if kind == "folded":  # open at the throat
        middles = places[neckline].mean(1)
        neckline = neckline[(np.abs(middles[:, 0]) > 0.014) | (middles[:, 1] > 0)]
    vertices, edges = np.unique(neckline, return_inverse=True)
    outward = unit((places[vertices] - (0, -0.015, 0)) * (1, 1, 0))
    throat, nape = _SECTIONS[kind]
    behind = ramp(outward[:, 1], *((-0.5, 1) if kind == "hood" else (-1, -0.2)))
    sections = throat + behind[:, None, None] * (nape - throat)
    offsets = sections[..., :1] * outward[:, None] + sections[..., 1:] * (0, 0, 1)
    steps = len(throat)
    corners = (
        edges.reshape(-1, 1, 2)[..., [1, 0, 0, 1, 0, 1]] * steps + np.arange(steps - 1)[:, None] + [0, 0, 1, 0, 1, 1]
    )
    faces = corners.reshape(-1, 3)[:, ::-1]
    uv = collar_uv(np.repeat(np.arccos(outward[:, 1]) / np.pi, steps), np.tile(np.linspace(0, 1, steps), len(vertices)))
    mesh = make_mesh(
        (points[vertices, None] + offsets).reshape(-1, 3), faces, uv[faces], np.zeros(len(faces)), (material,)
    )
    # Away from the neckline it rests on the back, and no longer turns with the head.
    resting = ramp(np.linalg.norm(offsets, axis=2), 0.02, 0.08).reshape(-1, 1)
    weights = (1 - resting) * np.repeat(weights[vertices], steps, axis=0) + resting * bone_weights(1, Spine1=1)
    return Piece(mesh, weights, (places[vertices, None] + offsets).reshape(-1, 3))
