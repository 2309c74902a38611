"""What prediction can be told."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from omniflow.config.base import Settings
from omniflow.conventions import Device
from omniflow.imports.options import MAX_SIDE, MIN_SIDE

Side = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]


class PredictOptions(Settings):
    keypoints: Path | None = None
    clip: str | None = None
    camera: Path | None = None
    size: tuple[Side, Side] | None = None
    fps: float | None = Field(None, ge=0.5, le=1000)
    threshold: float = Field(0.5, ge=0, le=1)
    merge: dict[str, tuple[str, ...]] | None = None  # in place of the model's groups
    detector: Path | None = None
    overlay: Path | None = None
    device: Device = "auto"

    @field_validator("size", mode="before")
    @classmethod
    def _as_typed(cls, size: Any) -> Any:
        """`1200` or `1920x1080`."""
        if not isinstance(size, str | int):
            return size
        sides = re.split(r"\s*[xX×,]\s*", str(size).strip())
        return sides * 2 if len(sides) == 1 else sides
