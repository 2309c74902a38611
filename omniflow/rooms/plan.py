"""Plan one room from the settings and a random stream."""

from pathlib import Path

import numpy as np
import shapely

from omniflow.config.rooms import RoomSettings
from omniflow.geometry.lights import Panel
from omniflow.geometry.mesh import Item, Material, placement
from omniflow.geometry.shapes import box, cushion, flat, inside_out, picture
from omniflow.rooms.room import Room, Window


def room_files(settings: RoomSettings) -> tuple[Path, ...]:
    return ()


def plan_room(settings: RoomSettings, rng: np.random.Generator, people: int) -> Room:
    w, d, h = rng.uniform(5, 6), rng.uniform(4.5, 5.5), rng.uniform(2.5, 2.9)
    outline = shapely.box(0, 0, w, d)
    paint = Material((0.75, 0.72, 0.66))
    boards = Material((0.5, 0.3, 0.16), rng.integers(170, 255, (12, 2, 1), np.uint8).repeat(3, 2), 0.5, 0.3)
    walls = [
        ((w, 0.2, h), (w / 2, d + 0.1, 0)),
        ((0.2, d, h), (-0.1, d / 2, 0)),
        ((0.2, d, h), (w + 0.1, d / 2, 0)),
        ((w, 0.2, 0.9), (w / 2, -0.1, 0)),
        ((w, 0.2, h - 2.1), (w / 2, -0.1, 2.1)),
        ((w / 2 - 0.8, 0.2, 1.2), (w / 4 - 0.4, -0.1, 0.9)),
        ((w / 2 - 0.8, 0.2, 1.2), (w * 0.75 + 0.4, -0.1, 0.9)),
    ]
    view = picture((w / 2 + 0.8, -0.19, 0.9), (-1.6, 0, 0), (0, 0, 1.2), Material((0.8, 0.9, 1.0), glow=4))
    items = [
        Item("floor", "floor", flat(outline, boards)),
        Item("ceiling", "ceiling", inside_out(flat(outline, paint, h))),
        *(Item("wall", "wall", box(size, paint, at, 0)) for size, at in walls),
        Item("view", "window", view),
        Item("sofa", "sofa", cushion((2, 0.9, 0.6), Material((0.1, 0.15, 0.25)), (w / 2, d - 0.5, 0))),
        Item("cabinet", "storage", box((0.5, 1.2, 1.8), boards, (0.26, d - 0.7, 0))),
    ]
    lights = (
        Panel(np.array([w / 2, 0.01, 1.5]), np.array([-1.6, 0, 0]), np.array([0, 0, 1.2]), (5.0, 5.5, 6.0)),
        Panel(np.array([w / 2, d / 2, h - 0.05]), np.array([0, 0.6, 0]), np.array([0.6, 0, 0]), (22.0, 20.0, 17.0)),
    )
    free = outline - shapely.box(w / 2 - 1, d - 1, w / 2 + 1, d) - shapely.box(0, d - 1.3, 0.52, d)
    window = Window(placement(w / 2), 1.6)
    return Room("living_room", "mixed", h, outline, free, outline.buffer(-1.2), (window,), tuple(items), lights)
