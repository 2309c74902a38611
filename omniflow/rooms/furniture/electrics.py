"""Screens, machines and lamps."""

import numpy as np

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material
from omniflow.geometry.shapes import Vector
from omniflow.rooms.pieces import Builder, kind, upright_picture
from omniflow.rooms.style import textured
from omniflow.rooms.textures import pictures


def _screen(b: Builder, width: float, at: Vector, working: bool, lean: float = 0.0, thick: float = 0.03) -> None:
    height, glass = width * 0.58, b.style.plastic("0f1012")
    if b.chance(0.6 if working else 0.4):
        glass = textured((pictures.desktop if working else pictures.landscape)(b.rng))
        b.source("screen", glass, at)
    b.add(shapes.box((width, thick, height), b.style.black), at, x=lean)
    b.add(upright_picture(width - 0.025, height - 0.028, glass, (0, thick / 2 + 0.001, 0.016)), at, x=lean)


@kind("screen", stance="middle")
def tv(b: Builder) -> None:
    b.box((0.45, 0.22, 0.015), b.style.black)
    b.box((0.09, 0.03, 0.2), b.style.black, (0, -0.028, 0.01))
    _screen(b, b.between(0.85, 1.25), (0, 0, 0.07), working=False)


@kind("screen", hangs=True)
def wall_tv(b: Builder) -> None:
    _screen(b, b.between(0.85, 1.4), (0, 0, b.between(1.15, 1.35)), working=False, thick=0.06)


@kind("screen", stance="middle")
def computer(b: Builder) -> None:
    """One or two monitors, a keyboard and a mouse."""
    for x in b.pick((0,), (0,), (-0.265, 0.265)):
        b.box((0.22, 0.16, 0.012), b.style.black, (x, -0.16, 0))
        b.box((0.05, 0.025, 0.28), b.style.black, (x, -0.2, 0.01))
        _screen(b, 0.52, (x, -0.16, 0.12), working=True, lean=0.08)
    turn = b.between(-0.1, 0.1)
    b.add(shapes.box((0.43, 0.14, 0.018), b.pick(b.style.black, b.style.grey)), (0.03, 0.15, 0), z=turn)
    b.face_up(0.41, 0.12, b.style.shown(pictures.keys), (0.03, 0.15, 0.019), turn)
    b.add(shapes.ball(0.036, b.style.black, squash=0.45), (-0.28, 0.16, 0))


@kind("screen", stance="facing")
def laptop(b: Builder) -> None:
    b.box((0.33, 0.23, 0.016), b.pick(b.style.steel, b.style.black, b.style.grey))
    if b.chance(0.75):
        b.face_up(0.29, 0.11, b.style.shown(pictures.keys), (0, -0.04, 0.017))
        _screen(b, 0.33, (0, -0.11, 0.014), working=True, lean=0.35, thick=0.008)


@kind("appliance", stance="back")
def printer(b: Builder) -> None:
    b.box((0.42, 0.34, 0.2), b.pick(b.style.white, b.style.grey, b.style.black), bevel=0.015)
    b.box((0.38, 0.26, 0.03), b.style.black, (0, -0.02, 0.2), 0.008)
    b.face_up(0.21, 0.22, b.style.shown(pictures.page), (0, -0.02, 0.231))
    b.front(0.28, 0.05, b.style.black, (0, 0.171, 0.08))


@kind("appliance", stance="facing")
def telephone(b: Builder) -> None:
    b.box((0.17, 0.19, 0.04), b.style.black, bevel=0.012)
    b.box((0.05, 0.2, 0.035), b.style.black, (0.055, 0, 0.04), 0.014)
    b.face_up(0.08, 0.04, b.style.grey, (-0.03, -0.05, 0.041))


@kind("appliance")
def speaker(b: Builder) -> None:
    height = b.between(0.75, 1.0)
    b.box((0.19, 0.25, height), b.pick(b.style.black, b.style.other_wood), bevel=0.008)
    for z in (0.12, 0.3):
        b.add(shapes.cylinder(0.065, 0.006, b.style.matte("48484a")), (0, 0.125, height - z), x=-np.pi / 2)


def shade(b: Builder, radius: float, height: float, z: float) -> Material:
    """A drum or cone from `z` upward. Its material is its own, so that it can be switched on alone."""
    cloth = Material(b.style.matte(b.pick("e6dfcf", "e8e4da", "dccbaa")).color)
    top = radius * b.pick(1.0, 0.85, 0.65)
    b.lathe(
        [(radius, 0), (top, height), (top - 0.004, height), (0.02, 0.3 * height), (0, 0.3 * height)],
        cloth,
        (0, 0, z),
        20,
    )
    return cloth


@kind("lamp")
def floor_lamp(b: Builder) -> None:
    height, stem = b.between(1.25, 1.45), b.pick(b.style.metal, b.style.wood)
    if b.chance(0.3):
        for angle in (0.5, 2.6, 4.7):
            b.tube([(0.22 * np.cos(angle), 0.22 * np.sin(angle), 0), (0, 0, height + 0.01)], 0.011, stem)
    else:
        b.lathe([(0, 0), (0.14, 0), (0.14, 0.018), (0.012, 0.03), (0.011, height + 0.01)], stem)
    b.source("lamp", shade(b, b.between(0.17, 0.22), 0.28, height), (0, 0, height + 0.16), 0.135)


@kind("lamp", stance="back")
def table_lamp(b: Builder) -> None:
    height, belly = b.between(0.2, 0.3), b.pick(0.015, 0.06, 0.075)
    base = [
        (0, 0),
        (0.06, 0),
        (0.06, 0.012),
        (belly, 0.05),
        (belly, height / 2),
        (0.012, height - 0.03),
        (0.01, height),
    ]
    b.lathe(base, b.pick(b.style.white, b.style.metal, b.style.goods()))
    b.source("lamp", shade(b, b.between(0.11, 0.14), 0.19, height - 0.005), (0, 0, height + 0.1), 0.09)


@kind("lamp", stance="back")
def desk_lamp(b: Builder) -> None:
    paint = b.pick(b.style.black, b.style.white, b.style.steel)
    b.cylinder(0.07, 0.018, paint)
    b.tube([(0, 0, 0.01), (0, -0.05, 0.28), (0, 0.14, 0.44)], 0.007, paint, 0.01)
    b.add(shapes.lathe([(0.065, 0), (0.05, 0.06), (0.02, 0.1), (0, 0.1)], paint), (0, 0.18, 0.36), x=0.4)
