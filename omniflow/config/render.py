"""The `render` section."""

from pydantic import Field

from omniflow.config.base import Settings


class RenderSettings(Settings):
    samples: int | None = Field(None, ge=1, le=65536)  # on people, or on whole frames; None: as `quality` says
    shutter: float = Field(0.0, ge=0, le=1)  # the share of a frame interval that is exposed; above 0 blurs motion
    keep_sharp: bool = False
