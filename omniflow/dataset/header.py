"""What clip.json holds."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from omniflow.conventions import Modality, Split
from omniflow.dataset.files import read_json
from omniflow.dataset.layout import HEADER
from omniflow.errors import InputError
from omniflow.records import PersonRecord

FRAME_STEPS = {"forward": 1, "backward": -1}
MAX_FRAMES = 1_000_000
PER_PIXEL = frozenset({"flow", "mask", "depth"})


class ClipHeader(BaseModel, frozen=True):
    """Unknown keys are ignored, so later releases can add some without a new format version."""

    index: int
    split: Split
    action: str
    origin: Literal["synthetic", "real"]
    seed: int | None
    room: int
    fps: float = Field(gt=0, allow_inf_nan=False)
    frames: int = Field(ge=1, le=MAX_FRAMES)
    modalities: tuple[Modality, ...]
    picture_suffix: Literal["jpg", "png"]
    sharp: bool  # each blurred picture has a sharp one beside it
    flow_step: float = Field(gt=0)
    depth_step: float = Field(gt=0)
    people: tuple[PersonRecord, ...] = Field(min_length=1)
    instance_classes: tuple[int, ...]
    camera: dict[str, Any]
    details: dict[str, Any]

    @property
    def has_movers(self) -> bool:
        """Whether each frame lists the pixels that differ from the empty room."""
        return self.origin == "synthetic" and not PER_PIXEL.isdisjoint(self.modalities)

    def has_flow(self, direction: str, frame: int) -> bool:
        in_clip = 0 <= frame + FRAME_STEPS[direction] < self.frames
        return "flow" in self.modalities and in_clip and (direction == "forward" or self.origin == "synthetic")


def read_header(folder: Path) -> ClipHeader:
    path = folder / HEADER
    try:
        return ClipHeader.model_validate(read_json(path))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
