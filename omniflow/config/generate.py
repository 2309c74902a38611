"""The settings of `omniflow generate`."""

import re
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from omniflow.config.avatars import AvatarSettings
from omniflow.config.base import Settings, fold
from omniflow.config.batch import BatchSettings
from omniflow.config.lens import LensSettings
from omniflow.config.mocap import MocapSettings
from omniflow.config.placement import PlacementSettings
from omniflow.config.render import RenderSettings
from omniflow.config.rooms import RoomSettings
from omniflow.config.sensor import SensorSettings
from omniflow.config.storage import StorageSettings
from omniflow.conventions import MODALITIES, Device, Modality, Split

NAMED_MOTION = ("builtin", "cmu")  # any other source is a path
Background = Literal["bare", "cluttered", "people"]
_MOST_AMONG_CLUTTER = 96  # clips in a room, whose clutter must leave space for them all


class Config(Settings):
    out: Path = Path("out")
    clips: int = Field(16, ge=1, le=1_000_000)
    clips_per_room: int = Field(8, ge=1, le=1_000_000)
    splits: tuple[Split, ...] = Field(  # the rooms' splits, repeating
        ("train", "test", "train", "val", "train", "train", "test", "train", "train", "train"), min_length=1
    )
    frames: int = Field(60, ge=1, le=10_000)
    fps: float = Field(24.0, ge=1, le=240)
    frame_step: int = Field(1, ge=1, le=100)  # keep every n-th frame: the stored rate is fps / frame_step
    size: int = Field(512, ge=16, le=4096)
    seed: int = Field(0, ge=0, lt=2**64)
    actions: tuple[str, ...] | None = None  # None: those that the motion sources hold
    people: int = Field(1, ge=1, le=8)
    backgrounds: tuple[Background, ...] | None = Field(None, min_length=1)  # each performance is shown in each
    modalities: tuple[Modality, ...] = Field(MODALITIES, min_length=1)
    motion: tuple[str, ...] = Field(("builtin",), min_length=1)
    camera: Path | None = None
    mount: Literal["ceiling", "wall", "free"] = "ceiling"
    quality: Literal["draft", "standard", "high"] = "standard"
    engine: Literal["layered", "full"] = "layered"
    device: Device = "auto"
    workers: int | None = Field(None, ge=1, le=1024)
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
    batch: BatchSettings = BatchSettings()

    @field_validator("actions")
    @classmethod
    def _split_actions(cls, actions: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if actions is None:
            return None
        names = tuple(dict.fromkeys(fold(name) for name in ",".join(actions).split(",") if name.strip()))
        if not names:
            raise ValueError("should name at least one action")
        return names

    @field_validator("modalities")
    @classmethod
    def _order_modalities(cls, modalities: tuple[Modality, ...]) -> tuple[Modality, ...]:
        return tuple(modality for modality in MODALITIES if modality in modalities)

    @field_validator("motion")
    @classmethod
    def _spell_motion(cls, sources: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(fold(source) if fold(source) in NAMED_MOTION else source for source in sources))

    @field_validator("shard")
    @classmethod
    def _check_shard(cls, shard: str | None) -> str | None:
        if shard is not None:
            match = re.fullmatch(r" *([0-9]{1,7}) */ *([0-9]{1,7}) *", shard)
            if not match or int(match[1]) >= int(match[2]):
                raise ValueError(f"should be I/N with I from 0 to N-1, such as 0/4, not {shard[:60]!r}")
        return shard

    @model_validator(mode="after")
    def _rooms_hold_whole_performances(self) -> Self:
        if shown := self.backgrounds:
            if len(set(shown)) < len(shown):
                raise ValueError("backgrounds: name each only once")
            if self.clips_per_room % len(shown) or self.clips_per_room > _MOST_AMONG_CLUTTER:
                raise ValueError(
                    f"clips_per_room: with {len(shown)} backgrounds, "
                    f"it should be a multiple of {len(shown)} up to {_MOST_AMONG_CLUTTER}"
                )
        return self
