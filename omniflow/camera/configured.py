"""The camera that a configuration asks for."""

import numpy as np

from omniflow.camera.camera import Camera, fit_sides
from omniflow.camera.lens import Lens
from omniflow.camera.models import IDEAL_MODELS
from omniflow.config.generate import Config
from omniflow.config.lens import LensSettings
from omniflow.errors import InputError


def make_camera(config: Config) -> Camera:
    """The calibration file's camera or else the ideal lens's, at the configured size and with no pose."""
    return _ideal_camera(config.lens, config.size)


def _ideal_camera(settings: LensSettings, size: int) -> Camera:
    name = settings.model.strip().lower()
    if name not in IDEAL_MODELS:
        raise InputError(f"lens.model: {settings.model!r} is not one of {', '.join(IDEAL_MODELS)}")
    model = IDEAL_MODELS[name]
    max_angle = np.radians(settings.fov or 180) / 2
    if max_angle > model.reach:
        raise InputError(f"lens.fov: the {name} model ends at {2 * np.degrees(model.reach):.0f} degrees")
    width, height = fit_sides(settings.aspect, size)
    centre = np.array([width, height]) * (0.5 + np.array(settings.offset)) - 0.5
    focal = settings.circle * min(width, height) / 2 / model.radius(max_angle)
    return Camera(Lens(name, centre, focal * np.eye(2), max_angle).cropped(width, height), width, height)
