"""The `avatars` section."""

from omniflow.config.base import Settings


class AvatarSettings(Settings):
    pass
