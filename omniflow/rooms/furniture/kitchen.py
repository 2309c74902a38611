"""Kitchen units, appliances and what stands on them."""

import numpy as np
import shapely

from omniflow.geometry import shapes
from omniflow.rooms.furniture.cloth import pleats
from omniflow.rooms.furniture.storage import fronts
from omniflow.rooms.pieces import Builder, corners, kind
from omniflow.rooms.textures import pictures

UNIT = 0.6
WORKTOP = 0.9


@kind("storage", clear=0.9)
def kitchen_units(b: Builder) -> None:
    """A run with a sink, a cooker and wall cupboards."""
    units = ["doors", "sink", "drawers", "cooker", "doors"] + ["drawers"] * b.chance(0.3)
    units = units[b.count(0, 1) :][:: b.pick(1, -1)]
    _base_units(b, units)
    _wall_units(b, units)


@kind("storage", clear=0.8)
def counter(b: Builder) -> None:
    units = [b.pick("doors", "drawers") for _ in range(b.count(2, 3))]
    _base_units(b, units)
    if b.chance(0.6):
        _wall_units(b, units)


@kind("storage", clear=0.7)
def island(b: Builder) -> None:
    _base_units(b, [b.pick("doors", "drawers") for _ in range(b.count(2, 3))], overhang=0.22)


def _places(units: list[str]) -> list[tuple[str, float]]:
    return [(unit, (index + 0.5 - len(units) / 2) * UNIT) for index, unit in enumerate(units)]


def _base_units(b: Builder, units: list[str], overhang: float = 0.0) -> None:
    style, width = b.style, UNIT * len(units)
    b.box((width - 0.02, 0.5, 0.1), style.grey, (0, -0.04, 0), 0)
    slab = shapely.box(-width / 2 - 0.005, -0.3 - overhang, width / 2 + 0.005, 0.31)
    for unit, x in _places(units):
        b.box((UNIT, 0.57, 0.62 if unit == "sink" else 0.765), style.kitchen_front, (x, -0.01, 0.1), 0)
        if unit == "cooker":
            _cooker(b, x)
            continue
        fronts(b, (UNIT, 0.76), (x, 0.275, 0.1), 1, 3 if unit == "drawers" else 1, style.kitchen_front)
        if unit == "sink":
            slab -= _sink(b, x)
        else:
            b.top(UNIT - 0.02, 0.54 + overhang, (x, 0.01 - overhang / 2, WORKTOP))
    b.add(shapes.prism(slab, 0.035, style.worktop, WORKTOP - 0.035))


def _sink(b: Builder, x: float) -> shapely.Polygon:
    """Returns the hole that it needs in the worktop."""
    steel, bowl = b.style.steel, shapely.box(x - 0.16, -0.11, x + 0.16, 0.17).buffer(0.06, quad_segs=3)
    b.add(shapes.prism(bowl.buffer(0.025) - bowl, 0.16, steel, WORKTOP - 0.156))
    b.add(shapes.flat(bowl, steel, WORKTOP - 0.15))
    b.cylinder(0.035, 0.003, b.style.black, (x, 0.03, WORKTOP - 0.15))
    for side in (-1, 1):
        b.box((0.016, 0.57, 0.145), b.style.kitchen_front, (x + side * 0.292, -0.01, 0.72), 0)
    b.tube([(x, -0.23, WORKTOP), (x, -0.23, 1.2), (x, -0.04, 1.2), (x, -0.04, 1.12)], 0.012, steel, 0.08)
    return bowl.buffer(0.01)


def _cooker(b: Builder, x: float) -> None:
    style = b.style
    b.box((0.59, 0.02, 0.75), style.steel, (x, 0.287, 0.105))
    b.front(0.5, 0.4, style.black, (x, 0.298, 0.26))
    b.box((0.48, 0.035, 0.018), style.steel, (x, 0.315, 0.69))
    b.box((0.56, 0.5, 0.008), b.pick(style.black, style.black, style.steel), (x, 0.01, WORKTOP), 0.002)
    for dx, dy in corners(0.14, 0.12):
        b.cylinder(b.pick(0.07, 0.09), 0.004, style.matte("48484a"), (x + dx, dy + 0.01, WORKTOP + 0.008), 16)
        if b.chance(0.3):
            _pan(b, (x + dx, dy + 0.01, WORKTOP + 0.012))
    if b.chance(0.5):
        b.add(pleats(b, 0.2, 0.35, 0.012, style.pattern()), (x + 0.1, 0.333, 0.71))


def _wall_units(b: Builder, units: list[str]) -> None:
    style, height = b.style, b.between(0.6, 0.7)
    b.box((UNIT * len(units), 0.024, 0.55), style.wall_tiles, (0, -0.288, WORKTOP), 0)
    for unit, x in _places(units):
        if unit == "cooker":
            b.box((0.59, 0.48, 0.06), style.steel, (x, -0.06, 1.55), 0.01)
            b.box((0.26, 0.26, height - 0.16), style.steel, (x, -0.17, 1.61))
        else:
            b.box((UNIT, 0.33, height), style.kitchen_front, (x, -0.135, 1.45), 0.002)
            fronts(b, (UNIT, height), (x, 0.03, 1.45), b.count(1, 2), 1, style.kitchen_front)


@kind("appliance", clear=0.7)
def fridge(b: Builder) -> None:
    height, shell = b.between(1.5, 1.95), b.pick(b.style.white, b.style.white, b.style.steel)
    b.box((0.6, 0.56, height), shell, bevel=0.01)
    for low, high, grip in ((0.05, 0.65, 0.36), (0.665, height, 0.8)):
        b.box((0.6, 0.055, high - low), shell, (0, 0.312, low), 0.014)
        b.box((0.02, 0.035, 0.26), b.style.grey, (0.25, 0.355, grip))
    for note in range(b.count(1, 6)):
        at = (b.between(-0.2, 0.12), 0.3402 + 0.0004 * note, b.between(0.95, height - 0.22))
        b.front(b.between(0.08, 0.15), b.between(0.1, 0.2), b.style.shown(b.pick(pictures.page, pictures.snapshot)), at)
    b.top(0.54, 0.5, (0, 0, height))


@kind("appliance", clear=0.6)
def washing_machine(b: Builder) -> None:
    b.box((0.6, 0.58, 0.85), b.style.white, bevel=0.014)
    b.add(shapes.lathe([(0.22, 0), (0.21, 0.03), (0.16, 0.035)], b.style.grey, sides=20), (0, 0.29, 0.42), x=-np.pi / 2)
    b.add(shapes.cylinder(0.165, 0.03, b.style.black, sides=20), (0, 0.29, 0.42), x=-np.pi / 2)
    b.front(0.22, 0.05, b.style.black, (-0.12, 0.291, 0.75))
    b.top(0.54, 0.52, (0, 0, 0.85))


@kind("appliance", stance="back")
def microwave(b: Builder) -> None:
    b.box((0.46, 0.33, 0.27), b.pick(b.style.white, b.style.steel), bevel=0.008)
    b.front(0.31, 0.2, b.style.black, (0.05, 0.166, 0.035))
    b.front(0.07, 0.04, b.style.black, (-0.17, 0.166, 0.19))


@kind("appliance", stance="back")
def coffee_maker(b: Builder) -> None:
    b.box((0.19, 0.26, 0.03), b.style.black, bevel=0.008)
    b.box((0.18, 0.1, 0.23), b.style.black, (0, -0.075, 0.025), 0.008)
    b.box((0.19, 0.24, 0.08), b.style.metal, (0, -0.01, 0.25), 0.015)
    b.lathe([(0.06, 0), (0.07, 0.06), (0.05, 0.14), (0, 0.145)], b.style.plastic("3a2a20"), (0, 0.05, 0.03))


@kind("appliance")
def kettle(b: Builder) -> None:
    b.lathe(
        [(0, 0), (0.08, 0), (0.075, 0.1), (0.06, 0.19), (0.03, 0.21), (0, 0.21)], b.pick(b.style.steel, b.style.white)
    )
    b.tube([(0.05, 0, 0.19), (0.125, 0, 0.18), (0.12, 0, 0.05), (0.07, 0, 0.04)], 0.011, b.style.black, 0.03)
    b.tube([(-0.05, 0, 0.15), (-0.09, 0, 0.19)], (0.022, 0.012), b.style.steel)


@kind("appliance", stance="back")
def toaster(b: Builder) -> None:
    b.box((0.27, 0.16, 0.18), b.pick(b.style.steel, b.style.white, b.style.plastic("8f2a26")), bevel=0.025)
    for y in (-0.028, 0.028):
        b.face_up(0.18, 0.028, b.style.black, (0, y, 0.181))


@kind("clutter")
def pan(b: Builder) -> None:
    _pan(b, (0, 0, 0))


def _pan(b: Builder, at: tuple[float, float, float]) -> None:
    radius, height = b.between(0.085, 0.115), b.pick(0.045, 0.1, 0.13)
    wall = [
        (0, 0),
        (radius - 0.008, 0),
        (radius, height),
        (radius - 0.005, height),
        (radius - 0.012, 0.008),
        (0, 0.008),
    ]
    b.lathe(wall, b.pick(b.style.steel, b.style.black), at)
    b.add(shapes.box((0.15, 0.024, 0.014), b.style.black, (radius + 0.07, 0, height - 0.02)), at, z=b.between(0.5, 2.6))


@kind("clutter", stance="facing")
def chopping_board(b: Builder) -> None:
    b.box((0.36, 0.24, 0.018), b.style.other_wood, bevel=0.006)
    b.add(shapes.cushion((0.17, 0.09, 0.07), b.style.matte("b5834a"), radius=0.035), (-0.05, -0.03, 0.018), z=0.3)
    b.add(shapes.box((0.22, 0.022, 0.006), b.style.steel, bevel=0), (0.04, 0.07, 0.018), z=-0.15)


@kind("clutter", stance="back")
def dish_rack(b: Builder) -> None:
    b.box((0.38, 0.28, 0.05), b.pick(b.style.grey, b.style.white), bevel=0.012)
    plate = shapes.cylinder(0.11, 0.008, b.style.white, sides=16)
    for index in range(b.count(3, 6)):
        b.add(plate, (0.05 * index - 0.13, 0, 0.135), y=1.3)
