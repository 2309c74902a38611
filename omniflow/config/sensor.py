"""The `sensor` section."""

from omniflow.config.base import Settings


class SensorSettings(Settings):
    pass
