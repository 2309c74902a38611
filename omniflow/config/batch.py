"""The `batch` section: how a run treats its workers. None of it changes the data."""

from pydantic import Field

from omniflow.config.base import Settings


class BatchSettings(Settings):
    retries: int = Field(2, ge=0, le=100)
    # Seconds after which a worker counts as hung. Each retry of a clip doubles both.
    idle_timeout: float = Field(60.0, gt=0)  # without using any CPU
    frame_timeout: float | None = Field(None, gt=0)  # without finishing a frame. None: by image size
    clips_per_worker: int = Field(64, ge=1)  # then, between two rooms, a fresh process takes over
