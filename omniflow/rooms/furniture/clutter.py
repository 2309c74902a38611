"""Things left on tables and shelves."""

import numpy as np

from omniflow.geometry import shapes
from omniflow.rooms.pieces import Builder, kind, upright_picture
from omniflow.rooms.textures import pictures


@kind("cup")
def mug(b: Builder) -> None:
    china = b.pick(b.style.white, b.style.goods())
    b.lathe([(0, 0), (0.036, 0), (0.041, 0.095), (0.036, 0.095), (0.034, 0.05)], china, sides=10)
    b.cylinder(0.035, 0.002, b.style.plastic("3a2a20"), (0, 0, 0.055), 10)
    b.tube([(0.038, 0, 0.08), (0.068, 0, 0.075), (0.064, 0, 0.03), (0.036, 0, 0.022)], 0.005, china, 0)


@kind("clutter")
def bottle(b: Builder) -> None:
    radius, height = b.between(0.03, 0.042), b.between(0.2, 0.31)
    glass = b.style.plastic(b.pick("2f4a2b", "a9c0cc", "4a2c1a", "c9d2d4"))
    b.lathe([(0, 0), (radius, 0), (radius, 0.62 * height), (0.014, 0.82 * height), (0.013, height)], glass, sides=10)
    b.lathe([(radius + 0.001, 0.2 * height), (radius + 0.001, 0.5 * height)], b.style.goods(), sides=10)
    b.cylinder(0.016, 0.018, b.style.goods(), (0, 0, height - 0.01), 8)


@kind("clutter")
def jars(b: Builder) -> None:
    lid = b.pick(b.style.steel, b.style.wood, b.style.white)
    for index in range(b.count(1, 3)):
        height, at = b.between(0.07, 0.17), (0.09 * index, b.between(0, 0.03))
        b.cylinder(0.04, height, b.style.goods(), (*at, 0), 10)
        b.cylinder(0.042, 0.015, lid, (*at, height), 10)


@kind("clutter")
def plate(b: Builder) -> None:
    b.lathe([(0, 0), (0.07, 0), (0.12, 0.018), (0.117, 0.021), (0.075, 0.007), (0, 0.007)], b.style.white, sides=18)
    for x, y in b.rng.uniform(-0.035, 0.035, (b.count(0, 3), 2)):
        b.add(
            shapes.ball(0.035, b.style.matte(b.pick("b5834a", "6b8a3a", "a8452f")), squash=0.4, sides=6), (x, y, 0.006)
        )
    b.box((0.014, 0.19, 0.004), b.style.steel, (0.14, 0, 0), 0)


@kind("clutter")
def fruit_bowl(b: Builder) -> None:
    bowl = [(0, 0), (0.06, 0), (0.11, 0.035), (0.135, 0.075), (0.128, 0.075), (0.1, 0.035), (0, 0.012)]
    b.lathe(bowl, b.pick(b.style.white, b.style.wood, b.style.goods()), sides=16)
    for angle in np.linspace(0, 2 * np.pi, b.count(3, 5), endpoint=False):
        skin = b.style.plastic(b.pick("a8322a", "d9822b", "8fa53c", "d6b93e"))
        b.add(shapes.ball(0.036, skin, sides=8), (0.058 * np.cos(angle), 0.058 * np.sin(angle), 0.024))


@kind("clutter")
def books(b: Builder) -> None:
    z = 0.0
    for _ in range(b.count(1, 4)):
        width, thick, turn = b.between(0.13, 0.18), b.between(0.015, 0.035), b.between(-0.25, 0.25)
        b.add(shapes.box((width, 1.45 * width, thick), b.style.goods(), bevel=0), (0, 0, z), z=turn)
        z += thick
    b.face_up(width - 0.01, 1.4 * width, b.style.shown(pictures.cover), (0, 0, z + 0.0005), turn)


@kind("clutter", stance="facing")
def papers(b: Builder) -> None:
    _spread(b, b.count(1, 5), 0.0007, covers=False)


@kind("clutter")
def magazines(b: Builder) -> None:
    _spread(b, b.count(1, 3), 0.004, covers=True)


def _spread(b: Builder, count: int, thick: float, covers: bool) -> None:
    for layer in range(count):
        (x, y), turn = b.rng.uniform(-1, 1, 2) * (0.07, 0.025), b.between(-0.3, 0.3)
        b.add(shapes.box((0.21, 0.29, thick / 2), b.style.matte("e2e0da"), bevel=0), (x, y, layer * thick), z=turn)
        face = b.style.shown(pictures.cover if covers else pictures.page)
        b.face_up(0.21, 0.29, face, (x, y, (layer + 0.8) * thick), turn)


@kind("clutter", stance="facing")
def folder(b: Builder) -> None:
    """It lies open, with a pen."""
    b.box((0.47, 0.31, 0.008), b.style.goods(), bevel=0)
    for x in (-0.115, 0.115):
        b.face_up(0.205, 0.28, b.style.shown(pictures.page), (x, 0, 0.009))
    b.add(shapes.box((0.01, 0.14, 0.01), b.style.black, bevel=0), (-0.1, 0.02, 0.009), z=b.between(-0.6, 0.6))


@kind("clutter")
def remote(b: Builder) -> None:
    """Or a mobile phone."""
    b.box(b.pick((0.045, 0.18, 0.018), (0.072, 0.15, 0.009)), b.style.black)


@kind("clutter")
def pen_pot(b: Builder) -> None:
    b.lathe([(0, 0), (0.04, 0), (0.04, 0.1), (0.036, 0.1), (0.036, 0.01), (0, 0.01)], b.style.metal, sides=10)
    for turn in range(4):
        b.add(shapes.box((0.008, 0.008, 0.15), b.style.goods(), bevel=0), (0, 0, 0.01), x=0.28, z=1.5 * turn)


@kind("clutter")
def packet(b: Builder) -> None:
    """Of cereal, tissues or pills."""
    width, depth, height = b.pick((0.19, 0.06, 0.27), (0.22, 0.115, 0.07), (0.11, 0.06, 0.03), (0.07, 0.07, 0.19))
    label = b.style.shown(pictures.cover)
    b.box((width, depth, height), b.pick(b.style.white, b.style.goods()), bevel=0)
    b.front(width, height, label, (0, depth / 2 + 0.0005, 0))
    b.face_up(0.8 * width, 0.8 * depth, label, (0, 0, height + 0.0005))


@kind("clutter", stance="back")
def vase(b: Builder) -> None:
    height, radii = (
        b.between(0.16, 0.34),
        b.rng.uniform((0.03, 0.05, 0.04, 0.018, 0.025), (0.05, 0.09, 0.08, 0.035, 0.045)),
    )
    wall = np.stack([[0, *radii], np.array([0, 0, 0.3, 0.6, 0.87, 1]) * height], axis=1)
    b.lathe(wall, b.pick(b.style.white, b.style.plastic(b.style.accents[1])))


@kind("clutter")
def candles(b: Builder) -> None:
    b.cylinder(0.1, 0.008, b.style.metal, sides=16)
    for angle in (0, 2.1, 4.2)[: b.count(2, 3)]:
        b.cylinder(
            0.03,
            b.between(0.06, 0.16),
            b.style.matte("e6dfcf"),
            (0.05 * np.cos(angle), 0.05 * np.sin(angle), 0.008),
            10,
        )


@kind("picture", stance="back")
def photo_frame(b: Builder) -> None:
    width, height = b.pick((0.14, 0.19), (0.2, 0.15), (0.19, 0.24))
    b.add(shapes.box((width, 0.012, height), b.pick(b.style.wood, b.style.metal), bevel=0), (0, 0, 0.002), x=0.25)
    b.add(upright_picture(width - 0.03, height - 0.03, b.style.shown(pictures.snapshot), (0, 0.007, 0.015)), x=0.25)
    b.box((0.03, 0.09, 0.004), b.style.black, (0, -0.045, 0), 0)


@kind("clutter", stance="facing")
def folded_laundry(b: Builder) -> None:
    for layer in range(b.count(1, 4)):
        folded = shapes.box((0.3, 0.24, 0.04), b.pick(b.style.garment, b.style.linen)(), bevel=0.015)
        b.add(folded, (b.between(-0.01, 0.01), 0, 0.038 * layer), z=b.between(-0.12, 0.12))
