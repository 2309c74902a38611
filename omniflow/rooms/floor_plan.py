"""A room's outline, and where its windows and doors are."""

from dataclasses import dataclass, field

import numpy as np
import shapely

from omniflow.config.rooms import RoomSize
from omniflow.rooms.space import compose, footprint, moved, rows
from omniflow.rooms.template import Template
from omniflow.rooms.textures.fields import pick

WALL_THICKNESS = 0.24
SKIRTING = 0.016  # its thickness
DOOR_HEIGHT = 2.02


@dataclass(frozen=True, eq=False)
class Opening:
    pose: np.ndarray  # on the floor under its middle, with +Y into the room
    along: float  # from the wall's start to its middle
    width: float
    bottom: float
    top: float
    spare: float  # free wall kept on each side
    outer: bool  # no other wing of the room lies behind it


@dataclass(frozen=True, eq=False)
class Wall:
    pose: np.ndarray  # at its start, with +X along it and +Y into the room
    length: float
    outer: bool
    openings: list[Opening] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class FloorPlan:
    outline: shapely.Polygon
    height: float
    walls: list[Wall]
    masonry: np.ndarray  # boxes that fill all that is outside
    windows: list[Opening]  # the first is the one to stand at
    doors: list[Opening]


def draw_floor_plan(template: Template, size: RoomSize | None, extra: float, rng: np.random.Generator) -> FloorPlan:
    """`extra` metres are added to a drawn width and length."""
    notches = np.empty((0, 7))
    if size:
        width, length, height = size.width, size.length, size.height
    else:
        width, length = rng.uniform(*template.width) + extra, rng.uniform(*template.length) + extra
        height = rng.uniform(*template.height)
        if rng.random() < template.l_shaped:
            cut = np.minimum(rng.uniform((1.3, 1.5), (2.0, 2.4)), (0.4 * width, 0.4 * length))
            width, length = width + 0.4 * cut[0], length + 0.25 * cut[1]
            notches = rows(width * rng.integers(2), length * rng.integers(2), *cut, 0, -1, 99)[None]
    rectangle = shapely.box(0, 0, width, length)
    outline = shapely.orient_polygons(rectangle - footprint(notches) if len(notches) else rectangle)
    points = shapely.get_coordinates(outline)
    walls = [
        Wall(rows(x, y, 0, np.arctan2(dy, dx)), np.hypot(dx, dy), rectangle.exterior.distance(middle) < 1e-6)
        for (x, y), (dx, dy), middle in zip(
            points[:-1], np.diff(points, axis=0), shapely.points((points[1:] + points[:-1]) / 2), strict=True
        )
    ]
    outside = [moved(rows(0, -50, 100, 50, 0, -1, 99), wall.pose) for wall in walls if wall.outer]
    windows = _cut_windows(walls, height, rng.integers(*template.windows, endpoint=True), rng)
    doors = _cut_doors(walls, rng.integers(*template.doors, endpoint=True), rng)
    return FloorPlan(outline, height, walls, np.vstack([*outside, notches]), windows, doors)


def _cut_windows(walls: list[Wall], height: float, count: int, rng: np.random.Generator) -> list[Opening]:
    longest = max(wall.length for wall in walls)
    first = pick(rng, [wall for wall in walls if wall.outer and wall.length >= min(3.5, longest)])
    # Windows are in one wall or round one corner, which leaves whole walls for furniture.
    neighbour = walls[(walls.index(first) + pick(rng, (-1, 1))) % len(walls)]
    bottom, top = rng.uniform(0.82, 0.9), min(rng.uniform(2.12, 2.3), height - 0.1)
    width = min(rng.uniform(1.72, 2.1), first.length - 0.3)
    windows = [_cut(first, width, bottom, top, min(0.45, (first.length - width) / 2 - 0.01), rng)]
    for _ in range(count - 1):
        width = rng.uniform(0.9, 1.4)
        window = _cut(first, width, bottom, top, 0.42, rng)
        windows.append(window or (_cut(neighbour, width, bottom, top, 0.6, rng) if neighbour.outer else None))
    return [window for window in windows if window]


def _cut_doors(walls: list[Wall], count: int, rng: np.random.Generator) -> list[Opening]:
    doors: list[Opening] = []
    for wall in sorted(walls, key=lambda wall: len(wall.openings) + rng.random()):
        if len(doors) < count and (door := _cut(wall, rng.uniform(0.82, 0.96), 0, DOOR_HEIGHT, 0.25, rng)):
            doors.append(door)
    return doors


def _cut(wall: Wall, width: float, bottom: float, top: float, spare: float, rng: np.random.Generator) -> Opening | None:
    reach = width / 2 + spare
    places = np.arange(reach, wall.length - reach, 0.05)
    for other in wall.openings:
        places = places[np.abs(places - other.along) > reach + other.width / 2 + other.spare]
    if not len(places):
        return None
    share = rng.random() if bottom else rng.beta(0.4, 0.4)  # doors are mostly near corners
    along = places[int(share * (len(places) - 1))]
    wall.openings.append(Opening(compose(wall.pose, (along, 0, 0, 0)), along, width, bottom, top, spare, wall.outer))
    return wall.openings[-1]
