"""What the flow commands can be told."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from omniflow.config.base import Settings
from omniflow.conventions import Device, Split

Model = Literal["small", "large"]
Pairs = Annotated[int, Field(ge=1, le=1_000_000)]


class NetworkOptions(Settings):
    weights: Path | None = None
    model: Model | None = None  # a weights file says which it is; without one, small
    zoom: float | None = Field(None, ge=0.01, le=8)
    device: Device = "auto"


class EstimatorOptions(NetworkOptions):
    updates: int = Field(12, ge=1, le=100)
    whole_frame: bool = False
    tta: bool = False
    turns: int = Field(4, ge=1, le=36)


class Recipe(Settings):
    """What is None depends on the device."""

    steps: int | None = Field(None, ge=1, le=10_000_000)
    batch: int | None = Field(None, ge=1, le=1024)
    crop: int | None = Field(None, ge=128, le=1024, multiple_of=8)
    learning_rate: float | None = Field(None, gt=0, le=0.01)
    seed: int = 0


class FinetuneOptions(NetworkOptions, Recipe):
    pairs: Pairs = 1000


class EvalOptions(EstimatorOptions):
    split: Split | None = None
    pairs: Pairs = 200


class EstimateOptions(EstimatorOptions):
    camera: Path | None = None
    format: Literal["flo", "kitti"] = "flo"
    fps: float = Field(24, gt=0, le=1000)  # of a folder of pictures; a video states its own
    frame_step: int = Field(1, ge=1)
    pairs: int | None = Field(None, ge=1)


class StudyOptions(NetworkOptions, Recipe):
    pairs: tuple[Pairs, ...] = Field((10, 30, 100, 300, 1000), min_length=1, max_length=20)
    split: Split | None = None
    eval_pairs: Pairs = 200
    footage: tuple[Path, ...] = ()
    workers: int = Field(1, ge=1, le=64)
