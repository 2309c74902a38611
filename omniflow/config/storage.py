"""The `storage` section."""

from omniflow.config.base import Settings


class StorageSettings(Settings):
    pass
