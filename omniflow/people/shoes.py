"""Shoes, which stand in for the feet."""

from dataclasses import replace

import numpy as np

from omniflow.geometry.mesh import Material
from omniflow.geometry.shapes import inside_out
from omniflow.motion.rotations import ramp
from omniflow.people.bodies import Body, body_model
from omniflow.people.physique import SOLE
from omniflow.people.piece import Piece, bone_weights, rings, stretched
from omniflow.people.template import template

_SIDES = 16
# Level outlines of the template's left shoe: z, y of the toe, y of the heel, half the width, x of the middle.
_OUTLINES = np.array(
    [
        (-SOLE, -0.07, -0.07, 0, 0.222),
        (-SOLE, -0.202, 0.052, 0.047, 0.222),
        (0.008, -0.208, 0.056, 0.05, 0.222),
        (0.028, -0.196, 0.056, 0.048, 0.222),
        (0.044, -0.135, 0.055, 0.045, 0.221),
        (0.064, -0.088, 0.052, 0.041, 0.219),
        (0.084, -0.06, 0.046, 0.037, 0.217),
        (0.074, -0.01, -0.01, 0, 0.217),
    ]
)


def shoes(body: Body, color: np.ndarray, rng: np.random.Generator) -> list[Piece]:
    z, toe, heel, width, middle = _OUTLINES.T[..., None]
    angles = np.arange(_SIDES) * (2 * np.pi / _SIDES)
    across, along = (np.sign(wave) * np.abs(wave) ** 0.75 for wave in (np.cos(angles), np.sin(angles)))
    y = (toe + heel) / 2 + along * (heel - toe) / 2
    x = middle + across * width * np.interp(y, (-0.21, -0.13, -0.03, 0.06), (0.88, 1.08, 0.95, 0.85))
    outline = np.stack([x, y, np.broadcast_to(z, x.shape)], axis=-1)
    left = rings(outline, (np.arange(len(z)) + 0.5) / len(z), _leather(color, rng))

    neutral, pieces = template(), []
    for side, sign, mesh in (("Left", 1, left), ("Right", -1, inside_out(left))):
        places = mesh.vertices * (sign, 1, 1)
        foot = (neutral.body.vertices[:, 2] < 0.1) & (neutral.body.vertices[:, 0] * sign > 0)
        vertices = stretched(places, body, foot)
        vertices[: 2 * _SIDES, 2] = 0
        toes, ankle = ramp(places[:, 1], -0.1, -0.15), ramp(places[:, 2:], 0.04, 0.08)
        weights = bone_weights(len(places), **{f"{side}Foot": 1 - toes, f"{side}ToeBase": toes})
        weights = (1 - ankle) * weights + ankle * (neutral.nearest(places) @ body_model().weights)
        pieces.append(Piece(replace(mesh, vertices=vertices.astype(np.float32)), weights, places))
    return pieces


def _leather(color: np.ndarray, rng: np.random.Generator) -> Material:
    """Eight rows a ring, from the sole up. The laces are three quarters of the way round."""
    texture = np.tile(color, (64, 64, 1))
    trainers = rng.random() < 0.55
    texture[:20] = (212, 210, 202) if trainers else 0.45 * color + 12
    texture[:12] *= 0.6
    texture[20] *= 0.6
    texture[35:52, 45:51] *= 0.7
    texture[36:52:4, 45:51] = (215, 213, 208) if trainers else 0.4 * color
    texture[53:] *= 0.5
    return Material(texture=texture.astype(np.uint8))
