"""Directions round the template's head. Azimuth is 0 at the nose and grows toward the left ear; angles are degrees."""

from functools import cache

import numpy as np

from omniflow.geometry.raycast import Caster
from omniflow.people.bodies import body_model
from omniflow.people.template import template

CENTRE = np.array([0, -0.055, 1.56])
NECK = 1.40  # the height at which the head's texture begins


def direction(azimuth: np.ndarray, elevation: np.ndarray) -> np.ndarray:
    around, up = np.broadcast_arrays(np.radians(azimuth), np.radians(elevation))
    return np.stack([np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up)], axis=-1)


def angles(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The size of the azimuth, and the elevation."""
    x, y, z = (points - CENTRE).T
    return np.degrees(np.arctan2(np.abs(x), -y)), np.degrees(np.arctan2(z, np.hypot(x, y)))


def skull_radius(directions: np.ndarray) -> np.ndarray:
    """How far the scalp is from the centre."""
    return _caster().first_hits(CENTRE, directions.reshape(-1, 3), 0.13).distance.reshape(directions.shape[:-1])


def outer_points(directions: np.ndarray) -> np.ndarray:
    """The head's outermost point in each of the (N, 3) directions."""
    return (
        CENTRE
        + directions * (0.2 - _caster().first_hits(CENTRE + 0.2 * directions, -directions, 0.2).distance)[:, None]
    )


@cache
def _caster() -> Caster:
    vertices, faces = template().body.vertices, body_model().faces
    return Caster(vertices, faces[(vertices[faces, 2] > NECK).all(1)])
