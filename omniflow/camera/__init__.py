"""Fisheye lenses, calibration files and the camera that holds them."""

from omniflow.camera.camera import Camera
from omniflow.camera.configured import make_camera
from omniflow.camera.lens import Lens

__all__ = ["Camera", "Lens", "make_camera"]
