"""A planned room."""

from dataclasses import dataclass

import numpy as np
from shapely.geometry.base import BaseGeometry

from omniflow.geometry.lights import Light
from omniflow.geometry.mesh import Item


@dataclass(frozen=True, eq=False)
class Window:
    # (4, 4), with its origin on the floor under the window's middle, in the plane that a wiping hand touches,
    # and +Y pointing into the room.
    frame: np.ndarray
    width: float


@dataclass(frozen=True, eq=False)
class Room:
    template: str
    lighting: str  # daylight, sun, ceiling, lamps, mixed, night or infrared
    height: float
    outline: BaseGeometry  # the floor inside the walls
    free_floor: BaseGeometry  # where a person may be: the outline less all that stands on it or hangs below 2.1 m
    camera_floor: BaseGeometry  # above this a ceiling camera hangs clear of walls, lamps and tall furniture
    windows: tuple[Window, ...]  # those that can be reached from the free floor; the best one first
    items: tuple[Item, ...]  # floor, walls and ceiling too
    lights: tuple[Light, ...]  # without the camera's own infrared lamp
