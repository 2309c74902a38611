"""A data set is a sequence of clips, and a clip a sequence of frames. Nothing is read before it is asked for."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, overload

from omniflow.camera import Camera
from omniflow.conventions import Modality, Split
from omniflow.dataset.frame import Frame
from omniflow.dataset.header import ClipHeader, read_header
from omniflow.dataset.layout import clip_folder, finished_clips
from omniflow.dataset.manifest import read_manifest
from omniflow.dataset.store import ClipStore
from omniflow.home import expanded
from omniflow.records import PersonRecord

Item = TypeVar("Item")


class _LazySequence(Sequence[Item]):
    def _item(self, position: int) -> Item:
        raise NotImplementedError

    @overload
    def __getitem__(self, position: int) -> Item: ...
    @overload
    def __getitem__(self, position: slice) -> list[Item]: ...
    def __getitem__(self, position: int | slice) -> Item | list[Item]:
        try:
            chosen = range(len(self))[position]
        except IndexError:
            raise IndexError(f"{self!r} has no item {position}") from None
        return [self._item(each) for each in chosen] if isinstance(chosen, range) else self._item(chosen)

    def __iter__(self) -> Iterator[Item]:
        return map(self._item, range(len(self)))


class Clip(_LazySequence[Frame]):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name

    @cached_property
    def header(self) -> ClipHeader:
        """All of clip.json."""
        return read_header(self.folder)

    @cached_property
    def store(self) -> ClipStore:
        """The clip as it is stored: the room once, and each frame's mover pixels."""
        return ClipStore(self.folder, self.header)

    @property
    def index(self) -> int:  # type: ignore[override]
        return self.header.index

    @property
    def action(self) -> str:
        return self.header.action

    @property
    def split(self) -> Split:
        return self.header.split

    @property
    def fps(self) -> float:
        return self.header.fps

    @property
    def seed(self) -> int | None:
        return self.header.seed

    @property
    def room(self) -> int:
        return self.header.room

    @property
    def people(self) -> tuple[PersonRecord, ...]:
        return self.header.people

    @property
    def modalities(self) -> tuple[Modality, ...]:
        return self.header.modalities

    @property
    def details(self) -> dict[str, Any]:
        return self.header.details

    @property
    def camera(self) -> Camera:
        return self.store.camera

    def __len__(self) -> int:
        return self.header.frames

    def _item(self, position: int) -> Frame:
        return Frame(self.store, position)

    def __repr__(self) -> str:
        return f"Clip({str(self.folder)!r})"


class Dataset(_LazySequence[Clip]):
    """The clips that were finished when it was opened, in the order of their indices."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = expanded(root).absolute()
        self.manifest = read_manifest(expanded(root))
        self.indices = finished_clips(self.root)

    def __len__(self) -> int:
        return len(self.indices)

    def _item(self, position: int) -> Clip:
        return Clip(clip_folder(self.root, self.indices[position]))

    def __repr__(self) -> str:
        return f"Dataset({str(self.root)!r}, {len(self)} clips)"
