"""Windows, curtains, doors and ceiling lights: what a room has before it is furnished."""

import numpy as np
import shapely

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material, join
from omniflow.rooms.floor_plan import WALL_THICKNESS, FloorPlan, Opening
from omniflow.rooms.furnishing import Furnishing
from omniflow.rooms.furniture.cloth import pleats
from omniflow.rooms.furniture.electrics import shade
from omniflow.rooms.pieces import Builder, Kind, build
from omniflow.rooms.shell import CASING
from omniflow.rooms.space import HEADROOM, compose, moved, rows, standing_room
from omniflow.rooms.spots import HANGING_GAP
from omniflow.rooms.style import Style, textured
from omniflow.rooms.template import Template
from omniflow.rooms.textures import pictures
from omniflow.rooms.textures.fields import pick

WINDOW_FLOOR = (1.7, 1.6)  # kept free before the first window
DOOR_FLOOR = 1.0
SILL_THINGS = ("small_plant", "vase", "photo_frame", "bottle", "vase", "jars")


def fit_out(room: Furnishing, plan: FloorPlan, template: Template, style: Style, rng: np.random.Generator) -> None:
    curtained, frame = rng.random() < template.curtains, pick(rng, (style.white, style.white, style.white, style.wood))
    for opening in plan.windows:
        first = opening is plan.windows[0]
        b = Builder(style, rng)
        _window(b, opening, frame, first, blind=not curtained and not first)
        window = room.put(b.finish(Kind("window", "window")), opening.pose, exact=True)
        room.keep_clear(moved(rows(0, 0.3, opening.width / 2, 0.3, 0, 1.15, opening.top), opening.pose), window)
        if first:
            room.keep_clear(moved(standing_room((0, WINDOW_FLOOR[1] / 2), *WINDOW_FLOOR), opening.pose))
        else:
            radiator = build("radiator", style, rng)
            room.put(radiator, compose(opening.pose, (0, HANGING_GAP, 0, 0)))
            for _ in range(rng.integers(1, 5)):
                room.leave_on(window, build(pick(rng, SILL_THINGS), style, rng), rng)
        if curtained and opening.spare > 0.4:
            b = Builder(style, rng)
            _curtains(b, opening, plan.height)
            room.put(b.finish(Kind("curtains", "curtain")), opening.pose, exact=True)
    leaf = pick(rng, (style.white, style.wood, style.other_wood))
    for opening in plan.doors:
        b = Builder(style, rng)
        swing = moved(standing_room((0, DOOR_FLOOR / 2), opening.width + 0.1, DOOR_FLOOR), opening.pose)
        may_open = opening is plan.doors[0] and opening.outer and plan.outline.area > 16 and room.is_vacant(swing)
        _door(b, opening, leaf, stands_open=may_open and b.chance(0.55))
        room.put(b.finish(Kind("door", "door")), opening.pose, exact=True)
        room.keep_clear(swing)
        switch = build("switch", style, rng)
        beside = rows(rng.permutation([-1, 1]) * (opening.width / 2 + 0.2), HANGING_GAP, 0, 0)
        room.put_first(switch, compose(opening.pose, beside))
    hang_ceiling_lights(room, pick(rng, template.ceiling_lights), style, rng)


def hang_ceiling_lights(room: Furnishing, design: str, style: Style, rng: np.random.Generator) -> None:
    """Spread two or four over the floor, leaving its middle to the camera."""
    b = Builder(style, rng)
    if design == "panel":
        _light_panel(b)
    elif design == "drum" and room.height > HEADROOM + 0.45:
        _drum(b)
    else:
        _dome(b)
    light = b.finish(Kind("ceiling_light", "lamp"))
    for x, y in spread_over(room.outline.buffer(-0.62, join_style="mitre"), 4 if room.outline.area > 42 else 2):
        room.put(light, rows(x, y, room.height, 0))


def spread_over(floor: shapely.Geometry, count: int) -> list[np.ndarray]:
    """Points on the floor, by halving it across its longer side again and again."""
    left, near, right, far = floor.bounds
    points = np.mgrid[left:right:40j, near:far:40j][:, 1:-1, 1:-1].reshape(2, -1).T
    groups = [points[shapely.contains_xy(floor, *points.T)]]
    extent = np.ptp(points, axis=0)
    while len(groups) < count and extent.max() > 2.6:
        axis = extent.argmax()
        extent[axis] /= 2
        groups = [half for g in groups for half in np.array_split(g[g[:, axis].argsort(kind="stable")], 2)]
    middle = np.concatenate(groups).mean(axis=0)
    wishes = [middle + 1.35 * (group.mean(axis=0) - middle) for group in groups]
    return [g[np.linalg.norm(g - wish, axis=1).argmin()] for g, wish in zip(groups, wishes, strict=True)]


def _light_panel(b: Builder) -> None:
    width, depth = b.pick((0.6, 0.6), (1.2, 0.3))
    diffuser = Material((0.8, 0.8, 0.8))
    b.box((width, depth, 0.035), b.style.white, (0, 0, -0.035))
    b.box((width - 0.04, depth - 0.04, 0.012), diffuser, (0, 0, -0.047), 0)
    b.source("ceiling", diffuser, (0, 0, -0.055), [(0, depth, 0), (width, 0, 0)])


def _dome(b: Builder) -> None:
    radius, glass = b.between(0.17, 0.23), Material((0.8, 0.8, 0.78))
    b.cylinder(radius, 0.02, b.style.white, (0, 0, -0.02), 20)
    b.lathe([(0, -0.085), (0.6 * radius, -0.075), (0.9 * radius, -0.05), (radius - 0.01, -0.02)], glass, sides=20)
    b.source("ceiling", glass, (0, 0, -0.09), [(0, 1.7 * radius, 0), (1.7 * radius, 0, 0)])


def _drum(b: Builder) -> None:
    b.cylinder(0.05, 0.025, b.style.white, (0, 0, -0.025))
    b.cylinder(0.004, 0.16, b.style.white, (0, 0, -0.18), 6)
    b.source("ceiling", shade(b, b.between(0.18, 0.22), 0.22, -0.4), (0, 0, -0.32), 0.13)


def _window(b: Builder, opening: Opening, frame: Material, reachable: bool, blind: bool) -> None:
    width, bottom, top = opening.width, opening.bottom + 0.02, opening.top
    height, recess, sill = top - bottom, 0.03 if reachable else 0.1, 0.018 if reachable else 0.17
    view = textured(pictures.outside(b.rng))
    b.front(width + 0.02, height + 0.06, view, (0, 0.004 - WALL_THICKNESS, bottom - 0.04))
    panes = max(1, round(width / b.between(0.6, 0.95)))
    for index in range(panes + 1):
        bar = 0.07 if index in (0, panes) else 0.1
        b.box((bar, 0.06, height), frame, ((index / panes - 0.5) * (width - 0.07), -recess - 0.03, bottom))
        if index % 2:
            b.box((0.018, 0.02, 0.12), b.style.steel, ((index / panes - 0.5) * (width - 0.07), 0.008 - recess, 1.4))
    for z in (bottom, top - 0.07, *[top - 0.4] * b.chance(0.3)):
        b.box((width - 0.01, 0.054, 0.07), frame, (0, -recess - 0.03, z))
    b.box((width - 0.002, recess + 0.06 + sill, 0.035), b.style.white, (0, (sill - recess - 0.06) / 2, bottom - 0.035))
    b.top(width - 0.1, sill, (0, sill / 2, bottom))
    if blind:
        drawn = b.between(0.15, 0.5)
        b.box((width - 0.02, 0.006, drawn), b.style.linen(), (0, -0.04, top - drawn), 0)
        b.box((width - 0.01, 0.02, 0.025), b.style.grey, (0, -0.04, top - drawn - 0.02))
        height -= drawn + 0.02
    edges = [(0.1 - width, 0, 0), (0, 0, height - 0.1)]
    b.source("window", view, (0, 0.022 - recess, bottom + height / 2), edges)


def _curtains(b: Builder, opening: Opening, ceiling: float) -> None:
    rod, reach = min(opening.top + 0.13, ceiling - 0.04), opening.width / 2 + 0.4
    path = [(-reach, 0.001, rod), (-reach, 0.08, rod), (reach, 0.08, rod), (reach, 0.001, rod)]
    b.tube(path, 0.011, b.style.metal, 0.02)
    for side in (-1, 1):
        cloth = pleats(b, 0.37, rod - 0.04, 0.12, b.style.curtain, b.between(0.85, 1))
        b.add(cloth, (side * (reach - 0.2), 0.025, rod))


def _door(b: Builder, opening: Opening, material: Material, stands_open: bool) -> None:
    width, height = opening.width, opening.top
    trim, hinge = b.pick(material, material, b.style.white), -1 if opening.along < 1.5 else 1
    for side in (-1, 1):
        b.box((CASING + 0.01, 0.16, height), trim, (side * (width + CASING - 0.01) / 2, -0.058, 0))
    b.box((width + 2 * CASING, 0.164, CASING + 0.01), trim, (0, -0.058, height - 0.01))
    b.box((width, 0.14, 0.008), b.style.wood, (0, -0.07, -0.004), 0)
    x = -hinge * width / 2
    leaf = [shapes.box((width - 0.01, 0.04, height), material, (x, 0, 0))]
    for z, tall in b.pick((), ((0.2, 0.65), (1.02, 0.82))):
        leaf.append(shapes.box((width - 0.28, 0.056, tall), material, (x, 0, z), 0.012))
    grip = -hinge * (width - 0.08)
    lever = [
        (grip + hinge * 0.12, 0.06, 1.03),
        (grip, 0.06, 1.03),
        (grip, -0.06, 1.03),
        (grip + hinge * 0.12, -0.06, 1.03),
    ]
    leaf.append(shapes.tube(lever, 0.01, b.style.steel, bend=0.015))
    leaf.append(shapes.box((0.04, 0.048, 0.2), b.style.steel, (grip, 0, 0.9)))
    swing = -hinge * b.between(1.4, 1.58) * stands_open
    b.add(join(leaf), (hinge * (width / 2 - 0.03 * stands_open), 0.01 if stands_open else -0.05, 0), z=swing)
    # The passage behind it is a closed box, so that the room stays light-tight.
    for size, at, paint in (
        ((3, 0.05, 2.4), (0, -1.3, 0), b.style.paint("dedbd2")),
        ((0.05, 1.3, 2.4), (-1.5, -0.66, 0), b.style.paint("dedbd2")),
        ((0.05, 1.3, 2.4), (1.5, -0.66, 0), b.style.paint("dedbd2")),
        ((3, 1.3, 0.05), (0, -0.66, 2.15), b.style.paint("dedbd2")),
        ((3, 1.3, 0.05), (0, -0.66, -0.05), b.style.other_wood),
    )[: 5 * stands_open]:
        b.box(size, paint, at, 0)
