"""The camera's electronics: from rendered light to the frames that a surveillance camera would store."""

from dataclasses import asdict
from typing import Any

import cv2
import numpy as np

from omniflow.camera import Camera
from omniflow.config.sensor import SensorSettings
from omniflow.render.sensor_effects import Effects, draw_effects
from omniflow.render.sensor_meter import read_plate
from omniflow.render.sensor_noise import add_noise
from omniflow.render.sensor_picture import Picture


class Sensor:
    def __init__(self, effects: Effects, picture: Picture, valid: np.ndarray, details: dict[str, Any]) -> None:
        self.details = details
        self._effects, self._picture, self._inside = effects, picture, valid.view(np.uint8)

    def develop(self, linear: np.ndarray, frame_index: int) -> np.ndarray:
        """(H, W, 3) uint8 RGB."""
        levels = self._picture.expose(linear)
        noise, quality = self._effects.noise, self._effects.compression.quality
        if noise.sigma:
            levels = add_noise(levels, noise, frame_index)
        if quality is not None:
            levels = _compressed(levels, quality)
        return cv2.copyTo(levels, self._inside)


def draw_sensor(
    settings: SensorSettings, camera: Camera, plate: np.ndarray, infrared: bool, rng: np.random.Generator
) -> Sensor:
    """One clip's sensor. It meters the empty room, (H, W, 3) float32 linear, so people never make it flicker."""
    reading = read_plate(plate, camera.valid)
    effects = draw_effects(settings, reading, max(camera.width, camera.height), infrared, rng)
    details = {name: values if getattr(settings, name) else None for name, values in asdict(effects).items()}
    picture = Picture(effects, camera, reading, infrared)
    return Sensor(effects, picture, camera.valid, {"infrared": infrared, **details})


def _compressed(levels: np.ndarray, quality: int) -> np.ndarray:
    encoded = cv2.imencode(".jpg", cv2.cvtColor(levels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB)
