"""The `storage` section."""

from typing import Literal

from pydantic import Field

from omniflow.config.base import Settings


class StorageSettings(Settings):
    rgb: Literal["jpeg", "png"] = Field("jpeg", description="How pictures are stored. PNG is lossless, and larger.")
    jpeg_quality: int = Field(95, ge=1, le=100, description="JPEG quality. Colour is never subsampled.")
