"""Light sources. The camera does not see them: a fixture is an item with a glowing material."""

from dataclasses import dataclass

import numpy as np

from omniflow.geometry.mesh import Color


@dataclass(frozen=True, eq=False)
class Panel:
    """A rectangle that shines evenly toward cross(edge_u, edge_v): a window, a ceiling panel, a shade's opening."""

    centre: np.ndarray
    edge_u: np.ndarray  # whole edges, at right angles
    edge_v: np.ndarray
    radiance: Color


@dataclass(frozen=True, eq=False)
class Bulb:
    """A sphere that shines in all directions. Irradiance at distance d is intensity / d²."""

    centre: np.ndarray
    radius: float
    intensity: Color


@dataclass(frozen=True, eq=False)
class Sun:
    direction: np.ndarray  # unit vector toward the sun
    irradiance: Color
    angle: float = 0.015  # angular diameter, radians


Light = Panel | Bulb | Sun
