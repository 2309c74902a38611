"""Where cloth lies: it bridges the body's hollows, hangs from its widest parts, and ripples."""

import numpy as np
from scipy.ndimage import map_coordinates

from omniflow.motion.rotations import ramp
from omniflow.people.bodies import Body, body_model
from omniflow.people.template import CROTCH, ELBOW, WRIST, smooth_normals, template
from omniflow.people.wardrobe import LowerGarment, UpperGarment

_LEVELS, _SIDES = 24, 24
_ANGLES = np.arange(_SIDES) * (2 * np.pi / _SIDES)


class Envelope:
    """A convex tube round the Z axis that holds some points. It narrows by at most `fall` a metre on the way down."""

    def __init__(self, points: np.ndarray, fall: float, rise: float, lowest: float | None = None) -> None:
        self._levels = np.linspace(points[:, 2].min() if lowest is None else lowest, points[:, 2].max(), _LEVELS)
        reach = (points[:, :2] @ np.array([np.cos(_ANGLES), np.sin(_ANGLES)])).T.astype(np.float32)
        above = (points[:, 2] - self._levels[:, None]).astype(np.float32)
        support = (reach - np.maximum(fall * above, -rise * above)[:, None]).max(2)
        cosines = np.maximum(np.cos(_ANGLES - _ANGLES[:, None]), 1e-6)
        self._radii = (np.maximum(support, 1e-3)[:, None] / cosines).min(2)

    def radius(self, z: np.ndarray, angle: np.ndarray) -> np.ndarray:
        level = np.interp(z, self._levels, np.arange(_LEVELS))
        return map_coordinates(self._radii, [level, angle * _SIDES / (2 * np.pi)], order=1, mode="grid-wrap")

    def push(self, points: np.ndarray) -> np.ndarray:
        """The offsets that take points out to the tube."""
        growth = self.radius(points[:, 2], np.arctan2(points[:, 1], points[:, 0])) / np.hypot(*points[:, :2].T)
        return points * (1, 1, 0) * np.maximum(growth - 1, 0)[:, None]


class Draper:
    """Gives a garment's position for every vertex of the body. Cutting decides later which of them are used."""

    def __init__(self, body: Body, rng: np.random.Generator) -> None:
        self._body, self._rng, self._template = body, rng, template()
        self._heights = self._template.body.vertices[:, 2]
        self._normals = smooth_normals(body.vertices, self._template.neighbour_mean, rounds=3)
        self._taut = self._bridged(body.vertices)

    def upper(self, garment: UpperGarment) -> np.ndarray:
        z, arm, along = self._heights, self._template.arm_share, self._template.along_arm
        trunk = (arm < 0.3) & (z > 0.8) & (z < 1.34)
        centred = self._taut[trunk] - (0, self._taut[trunk, 1].mean(), 0)
        tucked = garment.hem > 0.95
        hang = ramp(z, 1.34, 1.24) * ramp(arm, 0.3, 0.05) * ramp(z + (not tucked), 0.92, 1.06)
        points = self._taut.copy()
        points[trunk] += Envelope(centred, fall=0.22 - 6 * garment.ease, rise=0.25).push(centred) * hang[trunk, None]

        cuff = 0.9 if garment.sleeve > ELBOW else 1.5
        sleeve = np.interp(along, (0, 0.12, ELBOW, WRIST - 0.09, WRIST), (0.7, 0.9, cuff, 1.1, 0.7))
        ease = garment.ease * ((1 - arm) * np.interp(z, (1.2, 1.38), (1, 0.55)) + arm * sleeve)
        return self._rippled(points, ease, depth=0.3 * ease * ramp(z, 1.38, 1.2))

    def lower(self, garment: LowerGarment) -> np.ndarray:
        z, points = self._heights, self._taut.copy()
        if garment.kind == "skirt":  # the slip under it
            return points
        legs = (z > 0.06) & (z < CROTCH - 0.02)
        bones = body_model().bones
        ankle, hip = (self._body.joints[bones.index(name)] for name in ("LeftFoot", "LeftUpLeg"))
        side = np.c_[np.sign(points[legs, 0]), np.ones((legs.sum(), 2))]
        centred = points[legs] * side
        centred[:, :2] -= (ankle + np.outer((centred[:, 2] - ankle[2]) / (hip - ankle)[2], hip - ankle))[:, :2]
        tube = Envelope(centred[z[legs] > 0.11], fall=0.13 - 0.085 * garment.looseness, rise=0.15)
        points[legs] += tube.push(centred) * side * ramp(z[legs], CROTCH - 0.02, CROTCH - 0.14)[:, None]
        ease = 0.004 + 0.004 * garment.looseness * ramp(z, 0.9, 0.7)
        return self._rippled(points, ease, depth=0.004 * garment.looseness * ramp(z, 0.85, 0.6))

    def _bridged(self, skin: np.ndarray) -> np.ndarray:
        """A membrane over the skin: small bumps are flattened and hollows are spanned."""
        mean, normals = self._template.neighbour_mean, self._normals
        chest = ramp(np.abs(self._heights - 1.24), 0.1, 0.05) * (self._template.arm_share < 0.1)
        floor, lift = -0.004 * chest, np.zeros(len(skin))
        for _ in range(10):
            lift = np.maximum(np.einsum("vi,vi->v", mean @ (skin + lift[:, None] * normals) - skin, normals), floor)
        return skin + (np.minimum(lift, 0.02) * ramp(self._heights, 1.41, 1.34))[:, None] * normals

    def _rippled(self, points: np.ndarray, ease: np.ndarray, depth: np.ndarray) -> np.ndarray:
        waves = self._rng.normal(0, (42, 42, 22), (6, 3))
        ripple = np.sin((points @ waves.T + self._rng.uniform(0, 2 * np.pi, 6)).astype(np.float32)).sum(1) / 2
        return points + (ease + depth * ripple)[:, None] * self._normals
