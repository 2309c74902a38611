"""What the clips of one room share: the room, its light and its camera."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from omniflow.camera import Camera
from omniflow.geometry.lights import Light, Panel
from omniflow.geometry.mesh import Mesh, join
from omniflow.geometry.raycast import Caster
from omniflow.rooms.room import Room
from omniflow.scene.floor import FloorMap


@dataclass(frozen=True, eq=False)
class Furnished:
    """A room, with the forms of it that planning and ray casting need."""

    room: Room

    @cached_property
    def mesh(self) -> Mesh:
        return join([item.mesh for item in self.room.items])

    @cached_property
    def face_items(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.room.items)), [len(item.mesh.faces) for item in self.room.items])

    @cached_property
    def caster(self) -> Caster:
        return Caster(self.mesh.vertices, self.mesh.faces)

    @cached_property
    def floor(self) -> FloorMap:
        return FloorMap(self.room.free_floor)


@dataclass(frozen=True, eq=False)
class Site:
    number: int
    furnished: Furnished
    camera: Camera
    aim: np.ndarray | None = None  # the point that people keep near, for the free mount

    @property
    def infrared(self) -> bool:
        return self.furnished.room.lighting == "infrared"

    @cached_property
    def lights(self) -> tuple[Light, ...]:
        lights = self.furnished.room.lights
        if not self.infrared:
            return lights
        right, down, _, eye = self.camera.pose[:3].T
        return (*lights, Panel(eye, 0.1 * right, 0.1 * down, (600.0, 600.0, 600.0)))
