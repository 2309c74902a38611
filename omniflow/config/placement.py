"""The `placement` section: where the camera hangs and where people go."""

from pydantic import Field

from omniflow.config.base import Settings


class PlacementSettings(Settings):
    # What is not given is drawn for each room, to suit the mount.
    position: tuple[float, float, float] | None = None  # of the lens centre, in metres
    tilt: float | None = Field(None, ge=0, le=180)  # degrees from straight down; 90 is level
    heading: float | None = Field(None, ge=-360, le=360)  # degrees counter-clockwise; at 0 the image's top is +Y
    roll: float | None = Field(None, ge=-360, le=360)  # degrees about the optical axis
    even_flow: bool = False
