"""A skirt round both legs. The legs inside it wear a slip of the same fabric, so a long stride shows no skin."""

import numpy as np

from omniflow.geometry.mesh import Material
from omniflow.motion.rotations import ramp
from omniflow.people.bodies import body_model
from omniflow.people.draping import Envelope
from omniflow.people.fabrics import LOWER_HEIGHT
from omniflow.people.piece import Piece, rings
from omniflow.people.template import CROTCH, template
from omniflow.people.wardrobe import LowerGarment

_RINGS, _SIDES = 10, 36


def skirt(garment: LowerGarment, waist: float, slip: np.ndarray, material: Material, rng: np.random.Generator) -> Piece:
    """It comes out from under the top, whose hem is at the template's height `waist`."""
    neutral = template()
    place_x, _, place_z = neutral.body.vertices.T
    levels = np.linspace(garment.hem - 0.004, waist + 0.01, _RINGS)
    near_level = np.exp(-(((place_z - levels[:, None]) / 0.025) ** 2)) * (neutral.arm_share == 0)
    near_level /= near_level.sum(1, keepdims=True)
    angles = np.arange(_SIDES) * (2 * np.pi / _SIDES)
    inside = (place_z > garment.hem - 0.03) & (place_z < waist + 0.03) & (neutral.arm_share == 0)

    def tube(points: np.ndarray, flare: np.ndarray) -> np.ndarray:
        centre = np.array([0, points[inside, 1].mean(), 0])
        z, angle = np.meshgrid(near_level @ points[:, 2], angles, indexing="ij")
        radius = Envelope(points[inside] - centre, fall=0.04, rise=0.6).radius(z, angle) + flare
        return np.stack([radius * np.cos(angle), radius * np.sin(angle), z], axis=-1) + centre

    drop = np.maximum(min(waist, 0.9) - levels, 0)[:, None]
    pleats = np.sin(angles * rng.integers(8, 13) + 1.5 * np.sin(3 * angles + rng.uniform(0, 6)))
    flare = drop * (0.03 + 0.07 * garment.looseness) * (0.7 + np.cos(angles) ** 2 + 0.4 * pleats)
    points = tube(slip, flare + np.interp(levels, levels[-2:], (0.006, 0))[:, None])
    places = tube(neutral.body.vertices, np.zeros(1)).reshape(-1, 3)

    # At the hips it moves with the skin. Lower down each half follows its leg, and the middle stretches.
    weights = body_model().weights
    left, right = (np.repeat(2 * (near_level * (side * place_x > 0)) @ weights, _SIDES, axis=0) for side in (1, -1))
    on_legs = right + ramp(places[:, :1], -0.12, 0.12) * (left - right)
    on_hips = neutral.nearest(places) @ weights
    blend = on_legs + ramp(places[:, 2:], CROTCH - 0.04, CROTCH + 0.08) * (on_hips - on_legs)
    return Piece(rings(points, levels / LOWER_HEIGHT, material), blend, places)
