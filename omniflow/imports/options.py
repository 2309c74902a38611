"""What the import commands can be told."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from pydantic import Field

from omniflow.config.base import Settings, fold, suggest
from omniflow.conventions import Split
from omniflow.errors import InputError

MIN_SIDE = 32  # px
MAX_SIDE = 8192


class ImportOptions(Settings):
    camera: Path | None = None
    train: tuple[str, ...] = ()  # performers; all others are in the test split
    val: tuple[str, ...] = ()
    workers: int | None = Field(None, ge=1, le=1024)

    def splits(self, performers: Collection[str]) -> dict[str, Split]:
        splits: dict[str, Split] = dict.fromkeys(sorted(performers), "test")
        named: dict[Split, tuple[str, ...]] = {"train": self.train, "val": self.val}
        for split, names in named.items():
            for name in map(fold, names):
                if name not in splits:
                    raise InputError(f"--{split}: no performer is named {name!r}; {suggest(name, splits)}")
                if splits[name] not in ("test", split):
                    raise InputError(f"--train and --val both name {name!r}")
                splits[name] = split
        return splits


class FootageOptions(ImportOptions):
    annotations: Path | None = None
    size: int | None = Field(None, ge=MIN_SIDE, le=MAX_SIDE)
    fps: float = Field(24, gt=0, le=1000)  # of folders of pictures; a video states its own
    frame_step: int = Field(1, ge=1)
    height: float = Field(2.5, gt=0, le=100)


class SkeletonOptions(ImportOptions):
    up: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None
    level: bool = False
    scale: float | None = Field(None, gt=0)  # metres in one unit of the files
    source_fps: float | None = Field(None, gt=0, le=10_000)
    fps: float = Field(24, ge=1, le=240)
    size: int = Field(512, ge=MIN_SIDE, le=4096)
    height: float | None = Field(None, ge=2, le=100)
    views: int = Field(1, ge=1, le=1000)
    seed: int = 0
