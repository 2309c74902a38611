"""What the engines ask of a path tracer. All of it pickles, so the tracer may live in another process."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from omniflow.geometry.lights import Light
from omniflow.geometry.mesh import Mesh
from omniflow.geometry.mover import Mover
from omniflow.render.cycles_lens import Box, CyclesLens
from omniflow.render.quality import Sampling


@dataclass(frozen=True, eq=False)
class Stage:
    """All that stays still."""

    mesh: Mesh
    lights: tuple[Light, ...]
    lens: CyclesLens
    pose: np.ndarray


class Shot(NamedTuple):
    frame: int
    box: Box  # in the pixels of the stage's lens
    shutter: float  # frames


class Tracer(Protocol):
    device: str

    def plate(self, stage: Stage, box: Box, sampling: Sampling) -> np.ndarray:
        """(h, w, 6): the empty room, and the indirect light that falls on it, as a white surface's radiance."""

    def shots(
        self, stage: Stage, movers: tuple[Mover, ...], shots: list[Shot], sampling: Sampling, movers_only: bool
    ) -> list[np.ndarray]:
        """(h, w, 4) premultiplied linear RGBA for each shot."""

    def blend_file(
        self, stage: Stage, movers: tuple[Mover, ...], sampling: Sampling, fps: float, shutter: float, gain: float
    ) -> bytes:
        """The animated clip, as the contents of a .blend file."""
