"""World points as a posed camera sees them."""

import numpy as np

from omniflow.camera import Camera
from omniflow.geometry.raycast import Caster


def in_view(camera: Camera, obstacles: Caster, points: np.ndarray) -> np.ndarray:
    """Which world points (N, 3) the camera sees."""
    eye = camera.pose[:3, 3]
    return camera.sees(camera.from_world(points)) & ~obstacles.blocked(eye, points - eye)
