"""The `rooms` section."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from omniflow.config.base import Settings

Lighting = Literal["daylight", "sun", "ceiling", "lamps", "mixed", "night", "infrared"]


class RoomSize(Settings):
    width: float = Field(ge=2, le=30, description="Along x, in metres.")
    length: float = Field(ge=2, le=30, description="Along y, in metres.")
    height: float = Field(ge=2.2, le=8, description="Floor to ceiling, in metres.")


class RoomSettings(Settings):
    templates: tuple[str, ...] = Field(
        ("living_room", "bedroom", "kitchen", "office", "care_room"),
        min_length=1,
        max_length=1000,
        description="What to draw each room from: template names, template files, and .blend, .glb or .gltf rooms.",
    )
    lighting: tuple[Lighting, ...] | None = Field(
        None, min_length=1, description="What to draw each room's light from. By default all, mostly the bright ones."
    )
    size: RoomSize | None = Field(None, description="A fixed rectangular size, to match a site.")
    textures: Path | None = Field(None, description="A folder of your own textures.")
    texture_share: float = Field(0.5, ge=0, le=1, description="How often a surface takes one of your own textures.")
