"""The `rooms` section."""

from omniflow.config.base import Settings


class RoomSettings(Settings):
    pass
