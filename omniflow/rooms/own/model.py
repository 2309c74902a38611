"""Turn a user's model into a room, ready to be lit."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import shapely

from omniflow.conventions import CLASSES, WORD
from omniflow.errors import InputError
from omniflow.geometry import shapes
from omniflow.geometry.mesh import Item, Material, join, placement, transform_points
from omniflow.rooms.fittings import spread_over
from omniflow.rooms.furnishing import MAX_PIECES
from omniflow.rooms.open_floor import camera_floor, largest_part, walkable
from omniflow.rooms.own.blend import converted, stamp
from omniflow.rooms.own.gltf import Body, read_gltf
from omniflow.rooms.own.survey import LOWEST_CEILING, STEP, Survey, ceiling_level, floor_level
from omniflow.rooms.pieces import Source
from omniflow.rooms.room import Room, Window
from omniflow.rooms.space import HEADROOM

SYNONYMS = {
    "sofa": "couch settee",
    "chair": "armchair stool seat bench",
    "table": "desk",
    "storage": "wardrobe cabinet cupboard shelf shelves bookshelf dresser sideboard nightstand",
    "appliance": "fridge oven stove radiator",
    "screen": "tv television monitor",
    "rug": "carpet",
    "picture": "painting poster",
    "lamp": "light",
}
CATEGORY_OF_WORD = {
    word: name for name in CLASSES if name not in ("void", "person") for word in (name, *SYNONYMS.get(name, "").split())
}


def own_room(path: Path) -> tuple[Room, list[Source], list[Path]]:
    """The unlit room, what can shine in it, and the other files that it uses."""
    gltf, linked = converted(path) if path.suffix.lower() == ".blend" else (path, [])
    room, sources, assets, assets_stamp = _load(gltf, path, stamp(gltf))
    if assets_stamp != stamp(*assets):
        _load.cache_clear()
        return own_room(path)
    return room, sources, linked + assets


@lru_cache(maxsize=2)
def _load(gltf: Path, shown: Path, _version: str) -> tuple[Room, list[Source], list[Path], str]:
    bodies, assets = read_gltf(gltf, shown)
    try:
        return *_room(bodies), assets, stamp(*assets)
    except InputError as error:
        raise InputError(f"{shown}: {error}") from None


def category(names: tuple[str, ...]) -> str:
    """By the last telling word of the nearest name that has one: `TableLamp.001` is a lamp."""
    for name in names:
        for word in reversed(WORD.findall(name)):
            if found := CATEGORY_OF_WORD.get(word.lower()) or CATEGORY_OF_WORD.get(word.lower().removesuffix("s")):
                return found
    return "other"


def _triangles(bodies: list[Body]) -> np.ndarray:
    return np.concatenate([part for body in bodies for part in (body.mesh.vertices[body.mesh.faces], body.glass)])


def _room(bodies: list[Body]) -> tuple[Room, list[Source]]:
    floors = [body for body in bodies if category(body.names) == "floor"]
    down = placement(z=-floor_level(_triangles(floors or bodies)))
    bodies = [Body(b.names, b.mesh.transformed(down), transform_points(down, b.glass)) for b in bodies]
    triangles = _triangles(bodies)
    survey = Survey(triangles)
    free = walkable(survey.floor_without(STEP, min(HEADROOM, LOWEST_CEILING - 0.05)))
    if free.area < 1:
        raise InputError("has no free floor for a person to stand on")
    ceiling = ceiling_level(triangles, free.area)
    height = ceiling or max(float(triangles[..., 2].max()), 2.4)
    if height > 20:
        raise InputError(f"is {height:.0f} m high; it must be in metres")
    free = walkable(free & survey.floor_without(STEP, min(HEADROOM, height - 0.05)))
    # Just under the ceiling, walls part the rooms and furniture does not. Doorways may still join their floors.
    spaces = shapely.get_parts(survey.floor_without(height - 0.06, height - 0.05))
    space = max(spaces, key=lambda part: (part & free).area, default=free)
    outline = shapely.Polygon(space.exterior)
    free = largest_part(free & outline)
    overhead = camera_floor(outline, free, outline - survey.floor_without(1.6, height - 0.02))

    items = _items(bodies)
    if ceiling is None:
        lid = shapes.flat(outline.buffer(0.1, join_style="mitre"), Material((0.8, 0.8, 0.8)), height)
        items.append(Item("ceiling", "ceiling", shapes.inside_out(lid)))
    # The outside, all round: no ray escapes, whatever holes the model has.
    sky, low, high = Material((0.8, 0.82, 0.85), glow=0.02), triangles.min((0, 1)) - 1, triangles.max((0, 1)) + 4
    around = shapes.box(high - low, sky, (*(low + high)[:2] / 2, low[2]), bevel=0)
    items.append(Item("outside", "window", shapes.inside_out(around)))

    sources, windows = _windows(bodies, outline, free, sky)
    unseen, edges = Material(), np.array([(0, 0.5, 0), (0.5, 0, 0)])
    for x, y in spread_over(walkable(free), 4 if free.area > 30 else 2):
        sources.append(Source("ceiling", unseen, np.array([x, y, height - 0.04]), edges))
    return Room("", "", height, outline, free, overhead, tuple(windows), tuple(items), ()), sources


def _items(bodies: list[Body]) -> list[Item]:
    """Past the limit on items, the smallest of each class share one."""
    items = [Item(body.names[0], category(body.names), body.mesh) for body in bodies if len(body.mesh.faces)]
    if len(items) > MAX_PIECES:
        items.sort(key=lambda item: -np.ptp(item.mesh.vertices, axis=0).sum())
        items, rest = items[:MAX_PIECES], items[MAX_PIECES:]
        for name in dict.fromkeys(item.category for item in rest):
            items.append(Item(name, name, join([item.mesh for item in rest if item.category == name])))
    return items


def _windows(
    bodies: list[Body], outline: shapely.Polygon, free: shapely.Geometry, sky: Material
) -> tuple[list[Source], list[Window]]:
    """A light for each window in the room's walls, and those that a person can stand at; the widest first."""
    parts = [_triangles([body]).reshape(-1, 3) for body in bodies if category(body.names) == "window"]
    feet = [shapely.multipoints(points[:, :2]).convex_hull.buffer(0.02) for points in parts]
    sources, windows = [], []
    for foot in sorted(shapely.get_parts(shapely.union_all(feet)), key=lambda foot: -foot.length):  # frames and panes
        points = np.concatenate([points for points, own in zip(parts, feet, strict=True) if own.intersects(foot)])
        corners = shapely.get_coordinates(shapely.oriented_envelope(foot))
        along = max(np.diff(corners[:3], axis=0), key=np.linalg.norm)
        for heading in np.arctan2(along[1], along[0]) + np.array([0, np.pi]):
            low, high = np.percentile(transform_points(placement(heading=-heading), points), (0, 100), axis=0)
            frame = placement(heading=heading) @ placement((low[0] + high[0]) / 2, high[1])
            width, _, tall = high - low
            standing = shapely.Point(transform_points(frame, np.array([0, 0.6, 0]))[:2])
            if min(width, tall) > 0.3 and outline.contains(standing):
                pane = Source("window", sky, np.array([0, 0.01, low[2] + tall / 2]), np.diag([-width, 0, tall])[::2])
                sources.append(pane.transformed(frame))
                if free.contains(standing.buffer(0.3)):
                    windows.append(Window(frame, float(width)))
                break
    return sources, windows
