"""Finds what appears in more than one split."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from omniflow.conventions import SPLITS
from omniflow.dataset.header import ClipHeader

KINDS = ("room", "avatar", "performer", "take")


class Leak(NamedTuple):
    kind: str
    name: str
    clips: dict[str, int]  # the first clip that has it in each split

    def __str__(self) -> str:
        places = " and ".join(f"{split} (clip {index})" for split, index in self.clips.items())
        return f"{self.kind} {self.name} is in {places}"


def _identities(header: ClipHeader) -> Iterator[tuple[str, str]]:
    if header.origin == "synthetic":  # a recorded set may well have a single room
        yield "room", str(header.room)
    for person in header.people:
        yield from (("avatar", person.avatar), ("performer", person.performer), ("take", person.take))


class LeakFinder:
    def __init__(self) -> None:
        self._first: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)

    def add(self, header: ClipHeader) -> None:
        for kind, name in _identities(header):
            if name:
                self._first[kind, name].setdefault(header.split, header.index)

    def leaks(self) -> list[Leak]:
        return [Leak(kind, name, clips) for (kind, name), clips in self._first.items() if len(clips) > 1]

    def counts(self) -> dict[str, dict[str, int]]:
        """How many of each kind each split has."""
        counts: dict[str, dict[str, int]] = {kind: dict.fromkeys(SPLITS, 0) for kind in KINDS}
        for (kind, _), clips in self._first.items():
            for split in clips:
                counts[kind][split] += 1
        return counts
