"""The camera that a configuration asks for."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from omniflow.camera.camera import Camera, fit_sides
from omniflow.camera.lens import Lens
from omniflow.camera.models import IDEAL_MODELS
from omniflow.config.base import fold, suggest
from omniflow.config.generate import Config
from omniflow.config.lens import LensSettings
from omniflow.errors import InputError


def make_camera(config: Config) -> Camera:
    """The calibration file's camera or else the ideal lens's, at the configured size and with no pose."""
    if config.camera is None:
        return _ideal_camera(config.lens, config.size)
    return _calibrated_camera(config.camera, config.lens).resized(config.size)


def _calibrated_camera(path: Path, settings: LensSettings) -> Camera:
    for name in ("model", "aspect", "circle", "offset"):
        if getattr(settings, name) != LensSettings.model_fields[name].default:
            raise InputError(f"lens.{name} describes an ideal lens, and {path} already fixes it; drop one of them")
    camera = Camera.from_file(path, settings.kalibr_camera, settings.resolution)
    max_angle = min(camera.lens.max_angle, np.radians(settings.fov or 360) / 2)
    return replace(camera, lens=replace(camera.lens, max_angle=max_angle))


def _ideal_camera(settings: LensSettings, size: int) -> Camera:
    name = fold(settings.model)
    if name not in IDEAL_MODELS:
        raise InputError(f"lens.model: unknown lens {settings.model!r}; {suggest(name, IDEAL_MODELS)}")
    model = IDEAL_MODELS[name]
    max_angle = np.radians(settings.fov or 180) / 2
    if max_angle > model.reach:
        raise InputError(f"lens.fov: the {name} model ends at {2 * np.degrees(model.reach):.0f} degrees")
    width, height = fit_sides(settings.aspect, size)
    centre = np.array([width, height]) * (0.5 + np.array(settings.offset)) - 0.5
    focal = settings.circle * min(width, height) / 2 / model.radius(max_angle)
    return Camera(Lens(name, centre, focal * np.eye(2), max_angle).cropped(width, height), width, height)
