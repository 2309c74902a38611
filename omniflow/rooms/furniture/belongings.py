"""Rugs, and things left on the floor."""

from dataclasses import replace

import numpy as np

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Mesh
from omniflow.rooms.furniture.cloth import drape, heap, padded
from omniflow.rooms.pieces import Builder, corners, kind
from omniflow.rooms.textures import pictures


@kind("rug")
def rug(b: Builder) -> None:
    width = b.between(1.7, 2.5)
    _rug(b, width, width * b.between(0.62, 0.75))


@kind("rug")
def small_rug(b: Builder) -> None:
    if b.chance(0.25):
        radius = b.between(0.5, 0.75)
        disc = shapes.cylinder(radius, 0.006, b.style.rug(), sides=40)
        b.add(replace(disc, uv=disc.vertices[disc.faces, :2] / (2 * radius) + 0.5))
    else:
        _rug(b, b.between(1.0, 1.7), b.between(0.6, 0.85))


def _rug(b: Builder, width: float, depth: float) -> None:
    b.box((width + b.pick(0.01, 0.08), depth + 0.01, 0.004), b.style.cloth("b3aa9a"), bevel=0)
    b.face_up(width, depth, b.style.rug(), (0, 0, 0.006))


@kind("clutter")
def waste_bin(b: Builder) -> None:
    radius, height = b.between(0.12, 0.16), b.between(0.28, 0.42)
    shell = b.pick(b.style.black, b.style.steel, b.style.grey, b.style.plastic("27508f"))
    b.lathe(
        [(0, 0), (0.8 * radius, 0), (radius, height), (radius - 0.008, height), (0.75 * radius, 0.02), (0, 0.02)], shell
    )
    b.add(heap(b, 1.4 * radius, 1.4 * radius, 0.1, b.style.matte("e2e0da")), (0, 0, height / 2))


@kind("clutter")
def laundry_basket(b: Builder) -> None:
    shell, height = b.pick(b.style.cloth("a88f6f"), b.style.white, b.style.goods()), b.between(0.3, 0.5)
    b.lathe([(0, 0), (0.18, 0), (0.23, height), (0.215, height), (0.17, 0.02), (0, 0.02)], shell, sides=16)
    for layer in range(3):
        b.add(
            heap(b, 0.35 - 0.03 * layer, 0.36 - 0.07 * layer, 0.12, b.style.garment()),
            (0, 0, height - 0.1 + 0.03 * layer),
            z=2 * layer,
        )


@kind("box")
def carton(b: Builder) -> None:
    z, width, depth = 0.0, b.between(0.35, 0.52), b.between(0.28, 0.38)
    for _ in range(b.count(1, 2)):
        height, turn = b.between(0.16, 0.3), b.between(-0.12, 0.12)
        b.add(
            shapes.box((width, depth, height), b.style.paint(b.pick("a9855a", "b8976c", "d9d6cc"))), (0, 0, z), z=turn
        )
        z += height
        b.face_up(width - 0.01, 0.05, b.style.plastic("8f6c42"), (0, 0, z + 0.0005), turn)
        b.face_up(0.1, 0.07, b.style.shown(pictures.page), (0.06, 0.08, z + 0.001), turn)
        width, depth = 0.85 * width, 0.9 * depth


@kind("clutter")
def bag(b: Builder) -> None:
    cloth, height, width = b.style.garment(), b.between(0.28, 0.44), b.between(0.3, 0.42)
    b.cushion((width, 0.19, height), cloth, (0, 0, 0), 0.07, 0.25)
    b.add(padded(b, (0.7 * width, 0.08, 0.5 * height), cloth, 0.03, 0.4), (0, 0.09, 0.04))
    for y in (-0.04, 0.04):
        strap = [
            (-0.08, y, height - 0.03),
            (-0.06, 2.5 * y, height + 0.07),
            (0.06, 2.5 * y, height + 0.07),
            (0.08, y, height - 0.03),
        ]
        b.tube(strap, 0.008, b.style.black)


@kind("clutter")
def suitcase(b: Builder) -> None:
    b.cushion((0.42, 0.25, 0.6), b.style.plastic(b.pick("26293a", "6f2f33", "6b6c70")), (0, 0, 0.04), 0.05)
    for x, y in corners(0.15, 0.07):
        b.cylinder(0.022, 0.05, b.style.black, (x, y, 0), 6)
    b.tube([(-0.07, 0, 0.63), (-0.07, 0, 0.68), (0.07, 0, 0.68), (0.07, 0, 0.63)], 0.009, b.style.black, 0.02)


@kind("clutter")
def shoes(b: Builder) -> None:
    upper = shapes.cushion((0.095, 0.27, 0.085), b.style.garment(), radius=0.04)
    upper.vertices[:, 2] *= np.interp(upper.vertices[:, 1], (-0.03, 0.12), (1, 0.55))
    opening = shapes.ball(0.033, b.style.matte("1c1a18"), (0, -0.065, 0.075), 0.2, 8)
    for x in (-0.07, 0.07):
        at, turn = (x, b.between(-0.05, 0.05), 0), b.between(-0.1, 0.35) * -np.sign(x)
        b.add(upper, at, z=turn)
        b.add(opening, at, z=turn)


@kind("cloth")
def clothes(b: Builder) -> None:
    """A jumper, with its sleeves thrown out."""
    cloth = b.style.garment()
    b.add(heap(b, 0.55, 0.45, 0.08, cloth))
    for side in (-1, 1):
        sleeve = shapes.posed(heap(b, 0.42, 0.15, 0.05, cloth), (0.16, 0, 0))
        b.add(sleeve, (0.15, 0.08 * side, 0), z=side * b.between(0.8, 2.6))


@kind("other")
def drying_rack(b: Builder) -> None:
    wire = b.style.white
    for y in (-0.26, 0.26):
        for side in (-1, 1):
            b.tube([(side * 0.42, y, 0), (-side * 0.42, y, 0.92)], 0.008, wire)
    for x in (-0.5, 0.5):
        b.tube([(x, -0.26, 0.92), (x, 0.26, 0.92)], 0.008, wire)
    for y in np.linspace(-0.26, 0.26, 6):
        b.tube([(-0.5, y, 0.92), (0.5, y, 0.92)], 0.004, wire)
        if b.chance(0.8):
            half, drop = b.between(0.15, 0.3), b.between(0.25, 0.45)
            wash = drape(b, 1, 0.01, (-half, half), (-drop, drop), b.pick(b.style.garment, b.style.linen)(), 0.005)
            b.add(wash, (b.between(half - 0.48, 0.48 - half), y, 0.925))


@kind("other")
def coat_stand(b: Builder) -> None:
    pole = b.pick(b.style.metal, b.style.wood)
    b.lathe([(0, 0), (0.18, 0), (0.18, 0.02), (0.018, 0.04), (0.016, 1.78), (0, 1.79)], pole)
    for turn in np.arange(4) * np.pi / 2:
        b.add(shapes.tube([(0, 0, 1.58), (0, 0.13, 1.66), (0, 0.14, 1.73)], 0.007, pole), z=turn)
        if b.chance(0.6):
            b.add(shapes.posed(coat(b), (0, 0.04, 1.68)), z=turn)


def coat(b: Builder) -> Mesh:
    """It hangs from the origin, in front of y = 0."""
    length = b.between(0.65, 0.95)
    drop = np.array([1, 0.7, 0.4, 0.2, 0.07, 0])[:, None]
    around = np.linspace(0, np.pi, 19)
    girth = np.array([1, 1.05, 1, 0.9, 0.45, 0.08])[:, None] * (
        1 + 0.16 * np.sin(9 * around + 3 * drop + b.between(0, 7))
    )
    points = np.broadcast_arrays(0.17 * girth * np.cos(around), 0.12 * girth * np.sin(around), -length * drop)
    return shapes.sheet(np.stack(points, axis=-1), b.style.garment())
