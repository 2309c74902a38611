"""The `mocap` section."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from omniflow.config.base import Settings
from omniflow.conventions import SPLITS, Split

# fmt: off
JointRole = Literal[
    "head", "left_shoulder", "left_elbow", "left_wrist", "left_hip", "left_knee", "left_ankle",
    "right_shoulder", "right_elbow", "right_wrist", "right_hip", "right_knee", "right_ankle",
]
# fmt: on
Speed = Annotated[float, Field(ge=0.25, le=4)]
CMU_MIRROR = "https://raw.githubusercontent.com/una-dinosauria/cmu-mocap/5d98bb6b62b4735d89ff5f53e96899de2b92d8b4/data"


class MocapSettings(Settings):
    mirrored: float = Field(default=0.5, ge=0, le=1)  # the share of clips that swap left and right
    speed: tuple[Speed, Speed] = (0.85, 1.15)  # falls vary a third as much
    proxies: bool = False  # also use CMU spans that only resemble their action, or hold half of it
    builtin_splits: tuple[Split, ...] = SPLITS  # where `builtin` is mixed with takes; elsewhere it only fills in
    joints: dict[JointRole, str] = Field(default_factory=dict)  # joint names, for a rig that is not recognised
    up_axis: Literal["+x", "+y", "+z", "-x", "-y", "-z"] | None = None  # None: found from the motion
    performers: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # name: patterns such as "*/anna_*.bvh"
    performer_splits: dict[str, Split] = Field(default_factory=dict)
    mirror: str = CMU_MIRROR  # where `motion: cmu` downloads from
    cache: Path | None = None  # and to; None: "cmu" in OmniFlow's cache folder

    @model_validator(mode="after")
    def _speeds_ascend(self) -> Self:
        if self.speed[0] > self.speed[1]:
            raise ValueError("speed is the lowest and then the highest factor")
        return self
