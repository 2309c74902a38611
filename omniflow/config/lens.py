"""The `lens` section."""

from omniflow.config.base import Settings


class LensSettings(Settings):
    pass
