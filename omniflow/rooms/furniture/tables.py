"""Tables and desks."""

import shapely

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material
from omniflow.rooms.furniture.cloth import drape
from omniflow.rooms.furniture.storage import fronts
from omniflow.rooms.pieces import Builder, kind


def table_top(b: Builder, width: float, depth: float, height: float, material: Material) -> None:
    if b.chance(0.35):
        rounded = shapely.box(-width / 2, -depth / 2, width / 2, depth / 2).buffer(-0.06).buffer(0.06, quad_segs=4)
        b.add(shapes.prism(rounded, 0.03, material, height - 0.03))
    else:
        b.box((width, depth, 0.03), material, (0, 0, height - 0.03), 0.006)


def _round_top(b: Builder, radius: float, height: float, material: Material) -> None:
    rim = [(0, -0.028), (radius - 0.01, -0.028), (radius, -0.005), (radius - 0.004, -0.001), (radius - 0.01, 0), (0, 0)]
    b.lathe(rim, material, (0, 0, height), 32)
    b.top(1.45 * radius, 1.45 * radius, (0, 0, height))


def _pedestal(b: Builder, radius: float, height: float, material: Material) -> None:
    b.lathe([(0, 0), (radius, 0), (radius, 0.015), (radius / 6, 0.05), (radius / 7, height - 0.02)], material, sides=18)


@kind("table")
def dining_table(b: Builder) -> None:
    width, depth, wood = b.between(1.1, 1.65), b.between(0.75, 0.9), b.pick(b.style.wood, b.style.other_wood)
    frame = b.pick(wood, wood, b.style.lacquer)
    b.legs(width - 0.08, depth - 0.08, 0.725, frame, 0.06)
    b.box((width - 0.12, depth - 0.12, 0.05), frame, (0, 0, 0.675))
    table_top(b, width, depth, 0.75, wood)
    cloth, laid = b.pick(b.style.pattern, b.style.linen)(), b.rng.random()
    if laid < 0.5:
        half = depth / 2 + 0.1 if laid < 0.25 else 0.18
        b.add(drape(b, width, depth, (-width / 2 - 0.12, width / 2 + 0.12), (-half, half), cloth, 0), (0, 0, 0.748))
    b.top(width - 0.06, depth - 0.06, (0, 0, 0.7515 if laid < 0.5 else 0.75))


@kind("table")
def round_table(b: Builder) -> None:
    _pedestal(b, 0.25, 0.74, b.pick(b.style.metal, b.style.lacquer))
    _round_top(b, b.between(0.42, 0.55), 0.74, b.pick(b.style.wood, b.style.white))


@kind("table")
def coffee_table(b: Builder) -> None:
    height, wood = b.between(0.38, 0.46), b.pick(b.style.wood, b.style.other_wood, b.style.lacquer)
    frame = b.pick(wood, b.style.metal)
    if b.chance(0.25):
        radius = b.between(0.32, 0.4)
        b.legs(1.2 * radius, 1.2 * radius, height - 0.02, frame, 0.035)
        _round_top(b, radius, height, wood)
        return
    width, depth = b.between(0.85, 1.15), b.between(0.48, 0.6)
    b.legs(width - 0.05, depth - 0.05, height - 0.02, frame, 0.045)
    b.box((width - 0.08, depth - 0.08, 0.018), wood, (0, 0, 0.13))
    table_top(b, width, depth, height, wood)
    b.top(width - 0.04, depth - 0.04, (0, 0, height))


@kind("table")
def side_table(b: Builder) -> None:
    size, height, wood = b.between(0.38, 0.48), b.between(0.48, 0.6), b.pick(b.style.wood, b.style.lacquer)
    if b.chance(0.5):
        _pedestal(b, 0.15, height, b.style.metal)
        _round_top(b, size / 2, height, wood)
    else:
        b.legs(size - 0.04, size - 0.04, height - 0.02, wood, 0.035)
        table_top(b, size, size, height, wood)
        b.top(size - 0.03, size - 0.03, (0, 0, height))


@kind("table", clear=0.7)
def desk(b: Builder) -> None:
    width, depth, style = b.between(1.2, 1.65), b.between(0.62, 0.78), b.style
    table_top(b, width, depth, 0.74, b.pick(style.wood, style.wood, style.white))
    b.top(width - 0.04, depth - 0.04, (0, 0, 0.74))
    if b.chance(0.5):
        b.legs(width - 0.06, depth - 0.06, 0.715, style.metal, 0.04)
    else:
        for side in (-1, 1):
            b.box((0.025, depth - 0.08, 0.715), style.carcass, (side * (width / 2 - 0.04), 0, 0))
        b.box((width - 0.09, 0.018, 0.4), style.carcass, (0, 0.08 - depth / 2, 0.3))
    if width > 1.4:
        x = b.pick(-1, 1) * (width / 2 - 0.27)
        b.box((0.38, depth - 0.16, 0.62), style.carcass, (x, 0.02, 0))
        fronts(b, (0.38, 0.57), (x, depth / 2 - 0.06, 0.04), 1, 3, style.carcass)


@kind("table")
def meeting_table(b: Builder) -> None:
    width, depth = b.between(1.8, 2.6), b.between(0.8, 1.1)
    table_top(b, width, depth, 0.74, b.pick(b.style.wood, b.style.wood, b.style.white))
    b.top(width - 0.06, depth - 0.06, (0, 0, 0.74))
    b.legs(width - 0.08, depth - 0.08, 0.715, b.style.metal, 0.05)
