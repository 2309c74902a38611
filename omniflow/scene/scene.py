"""One planned clip."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from omniflow.geometry.mover import Mover
from omniflow.geometry.raycast import Caster
from omniflow.people.actor import Actor
from omniflow.records import ClipRecord
from omniflow.scene.site import Site


@dataclass(frozen=True, eq=False)
class Moment:
    """All movers at one time, as one mesh."""

    vertices: np.ndarray
    faces: np.ndarray

    @cached_property
    def caster(self) -> Caster:
        return Caster(self.vertices, self.faces)


def movers_of(actors: tuple[Actor, ...]) -> tuple[Mover, ...]:
    """People, then props: a mover's instance id is its position plus 1."""
    return (*(actor.body for actor in actors), *(prop for actor in actors for prop in actor.props))


@dataclass(frozen=True, eq=False)
class Scene:
    site: Site
    actors: tuple[Actor, ...]
    record: ClipRecord

    @cached_property
    def movers(self) -> tuple[Mover, ...]:
        return movers_of(self.actors)

    @cached_property
    def faces(self) -> np.ndarray:
        offsets = np.cumsum([0, *(len(mover.mesh.vertices) for mover in self.movers)])
        return np.concatenate([mover.mesh.faces + offsets[i] for i, mover in enumerate(self.movers)], dtype=np.int32)

    @cached_property
    def face_instances(self) -> np.ndarray:
        ids = np.arange(1, len(self.movers) + 1, dtype=np.uint16)
        return np.repeat(ids, [len(mover.mesh.faces) for mover in self.movers])

    @cached_property
    def at(self) -> Callable[[float], Moment]:
        """The movers at a frame, whole or fractional. The last few are kept, as flow and shadows share their BVH."""
        return lru_cache(maxsize=12)(partial(_moment, self.movers, self.faces))


def _moment(movers: tuple[Mover, ...], faces: np.ndarray, time: float) -> Moment:
    return Moment(np.concatenate([mover.vertices(time) for mover in movers]), faces)
