"""The `lens` section."""

from typing import Annotated

from pydantic import Field

from omniflow.config.base import Settings

MAX_CALIBRATED_SIDE = 32768

Offset = Annotated[float, Field(ge=-0.5, le=0.5)]
Side = Annotated[int, Field(ge=1, le=MAX_CALIBRATED_SIDE)]


class LensSettings(Settings):
    # Degrees across the image circle. None: 180 for an ideal lens, and all that a calibration covers.
    fov: float | None = Field(default=None, ge=10, le=360)

    # An ideal lens, used when no calibration file is given.
    model: str = "equidistant"
    aspect: float = Field(default=1.0, ge=0.25, le=4)  # the image's width over its height
    circle: float = Field(default=1.0, ge=0.25, le=8)  # the circle's diameter over the image's shorter side
    offset: tuple[Offset, Offset] = (0.0, 0.0)  # of the circle's centre, right and down, over width and height

    # A calibration file.
    kalibr_camera: str = "cam0"
    resolution: tuple[Side, Side] | None = None  # width and height, for a file that does not state them
