"""What the engines ask of a path tracer. All of it pickles, so the tracer may live in another process."""

import hashlib
import io
import pickle
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from omniflow.geometry.lights import Light
from omniflow.geometry.mesh import Mesh
from omniflow.geometry.mover import Mover
from omniflow.render.cycles_lens import Box, CyclesLens
from omniflow.render.quality import Sampling


@dataclass(frozen=True, eq=False)
class Stage:
    """All that stays still. Copies are equal, so a tracer knows a room again, whoever sends it."""

    mesh: Mesh
    lights: tuple[Light, ...]
    lens: CyclesLens
    pose: np.ndarray

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stage) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    @cached_property
    def _digest(self) -> bytes:
        contents = io.BytesIO()
        pickler = pickle.Pickler(contents)
        pickler.fast = True  # by value alone: which of the objects are one and the same differs between copies
        pickler.dump((self.mesh, self.lights, self.lens, self.pose))
        return hashlib.sha256(contents.getbuffer()).digest()


class Shot(NamedTuple):
    frame: int
    box: Box  # in the pixels of the stage's lens
    shutter: float  # frames


class Tracer(Protocol):
    device: str

    def plate(self, stage: Stage, boxes: tuple[Box, ...], sampling: Sampling) -> list[np.ndarray]:
        """(h, w, 6) for each box: the empty room, and the indirect light on it, as a white surface's radiance."""

    def shots(
        self, stage: Stage, movers: tuple[Mover, ...], shots: list[Shot], sampling: Sampling, movers_only: bool
    ) -> list[np.ndarray]:
        """(h, w, 4) premultiplied linear RGBA for each shot."""

    def blend_file(
        self, stage: Stage, movers: tuple[Mover, ...], sampling: Sampling, fps: float, shutter: float, gain: float
    ) -> bytes:
        """The animated clip, as the contents of a .blend file."""
