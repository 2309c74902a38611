"""The `placement` section."""

from omniflow.config.base import Settings


class PlacementSettings(Settings):
    pass
