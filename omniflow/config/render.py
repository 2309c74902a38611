"""The `render` section."""

from omniflow.config.base import Settings


class RenderSettings(Settings):
    pass
