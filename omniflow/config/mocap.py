"""The `mocap` section."""

from omniflow.config.base import Settings


class MocapSettings(Settings):
    pass
