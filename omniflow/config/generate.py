"""The settings of `omniflow generate`."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from omniflow.config.avatars import AvatarSettings
from omniflow.config.base import Settings
from omniflow.config.lens import LensSettings
from omniflow.config.mocap import MocapSettings
from omniflow.config.placement import PlacementSettings
from omniflow.config.render import RenderSettings
from omniflow.config.rooms import RoomSettings
from omniflow.config.sensor import SensorSettings
from omniflow.config.storage import StorageSettings
from omniflow.conventions import MODALITIES, Modality


class Config(Settings):
    out: Path = Path("out")
    clips: int = Field(16, ge=1)
    clips_per_room: int = Field(8, ge=1)
    frames: int = Field(60, ge=1)
    fps: float = Field(24.0, gt=0)
    frame_step: int = Field(1, ge=1)  # keep every n-th frame: the stored rate is fps / frame_step
    size: int = Field(512, ge=16)
    seed: int = Field(0, ge=0)
    actions: tuple[str, ...] | None = None  # None: those that the motion sources hold
    people: int = Field(1, ge=1, le=8)
    modalities: tuple[Modality, ...] = MODALITIES
    motion: tuple[str, ...] = ("builtin",)
    camera: Path | None = None
    mount: Literal["ceiling", "wall", "free"] = "ceiling"
    quality: Literal["draft", "standard", "high"] = "standard"
    engine: Literal["layered", "full"] = "layered"
    device: Literal["auto", "cpu", "gpu"] = "auto"
    workers: int | None = None
    shard: str | None = None
    ray: str | None = None
    save_blend: bool = False

    mocap: MocapSettings = MocapSettings()
    avatars: AvatarSettings = AvatarSettings()
    rooms: RoomSettings = RoomSettings()
    lens: LensSettings = LensSettings()
    placement: PlacementSettings = PlacementSettings()
    render: RenderSettings = RenderSettings()
    sensor: SensorSettings = SensorSettings()
    storage: StorageSettings = StorageSettings()
