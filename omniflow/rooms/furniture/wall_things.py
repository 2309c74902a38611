"""Things that hang on a wall, which is at their back."""

import numpy as np

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material
from omniflow.rooms.furniture.belongings import coat
from omniflow.rooms.furniture.storage import fronts, shelve
from omniflow.rooms.pieces import Builder, kind, upright_picture
from omniflow.rooms.textures import pictures


def _framed(b: Builder, width: float, height: float, x: float, z: float, frame: Material, mount: float) -> None:
    b.box((width, 0.022, height), frame, (x, 0.011, z - height / 2))
    if mount:
        b.front(width - 0.035, height - 0.035, b.style.matte("e2e0da"), (x, 0.0225, z - height / 2 + 0.0175))
    border = 0.018 + mount
    b.front(width - 2 * border, height - 2 * border, b.style.art(), (x, 0.023, z - height / 2 + border))


@kind("picture", hangs=True)
def picture(b: Builder) -> None:
    width, frame = b.between(0.38, 0.95), b.pick(b.style.black, b.style.wood, b.style.white)
    _framed(b, width, width * (0.7 if width > 0.6 else 1.3), 0, b.between(1.5, 1.65), frame, b.pick(0, 0.05))


@kind("picture", hangs=True)
def photos(b: Builder) -> None:
    frame, mount, rows = b.pick(b.style.black, b.style.wood, b.style.white), b.pick(0, 0.025), b.count(1, 2)
    for column, row in np.ndindex(b.count(2, 3), rows):
        width, height = b.pick((0.22, 0.29), (0.29, 0.22), (0.18, 0.23))
        _framed(b, width, height, 0.33 * column, 1.7 - 0.35 * row + b.between(-0.02, 0.02) * (rows - 1), frame, mount)


@kind("picture", hangs=True)
def poster(b: Builder) -> None:
    """Or a calendar, or a notice."""
    width, z = b.between(0.22, 0.5), b.between(1.25, 1.45)
    b.box((width, 0.002, 1.4 * width), b.style.white, (0, 0, z), 0)
    face = b.style.shown(pictures.cover if width > 0.3 else pictures.page)
    b.front(width - 0.01, 1.4 * width - 0.01, face, (0, 0.002, z + 0.005))


@kind("picture", hangs=True)
def whiteboard(b: Builder) -> None:
    width, height = b.between(1.2, 2.0), b.between(0.9, 1.1)
    b.box((width, 0.02, height), b.pick(b.style.steel, b.style.grey), (0, 0.01, 0.98))
    b.front(width - 0.04, height - 0.04, b.style.shown(pictures.scribbles), (0, 0.021, 1.0))
    b.box((0.6 * width, 0.06, 0.012), b.style.steel, (0, 0.03, 0.968))
    for pen in range(3):
        b.box((0.12, 0.018, 0.018), b.style.goods(), (0.17 * pen - 0.2, 0.04, 0.98), 0)


@kind("picture", hangs=True)
def pinboard(b: Builder) -> None:
    width = b.between(0.6, 1.1)
    b.box((width, 0.018, 0.65), b.style.wood, (0, 0.009, 1.2))
    b.front(width - 0.04, 0.61, b.style.cloth(b.pick("a88f6f", "55565a", "3d5273")), (0, 0.0185, 1.22))
    for note in range(b.count(4, 9)):
        size, face = b.between(0.09, 0.19), b.style.shown(b.pick(pictures.page, pictures.page, pictures.snapshot))
        at = (b.between(-1, 1) * (width / 2 - 0.13), 0.019 + 0.0004 * note, b.between(1.24, 1.55))
        b.add(upright_picture(size, 1.35 * size, face), at, y=b.between(-0.1, 0.1))


@kind("clutter", hangs=True)
def clock(b: Builder) -> None:
    radius, z = b.between(0.13, 0.18), b.between(1.85, 2.0)
    b.add(shapes.cylinder(radius, 0.03, b.pick(b.style.metal, b.style.wood), sides=24), (0, 0, z), x=-np.pi / 2)
    b.add(shapes.cylinder(radius - 0.015, 0.032, b.style.white, sides=24), (0, 0.001, z), x=-np.pi / 2)
    marks = [(0.68, 0.14, hour * np.pi / 6) for hour in range(12)]
    for start, length, angle in (*marks, (0, 0.45, b.between(0, 7)), (0, 0.65, b.between(0, 7))):
        b.add(
            upright_picture(0.009, length * radius, b.style.black, (0, 0.034 + length / 500, start * radius)),
            (0, 0, z),
            y=angle,
        )


@kind("storage", hangs=True)
def wall_shelf(b: Builder) -> None:
    width, z = b.between(0.6, 1.1), b.between(1.35, 1.5)
    for level in range(b.count(1, 2)):
        b.box((width, 0.23, 0.028), b.style.wood, (0, 0.115, z + 0.35 * level))
        shelve(b, width - 0.04, (0, 0.22, z + 0.35 * level + 0.028))


@kind("cloth", hangs=True)
def coat_hooks(b: Builder) -> None:
    hooks = b.count(2, 4)
    b.box((0.22 * hooks, 0.02, 0.08), b.style.wood, (0, 0.01, 1.66))
    for hook in range(hooks):
        x = 0.22 * (hook + 0.5 - hooks / 2)
        b.box((0.014, 0.05, 0.014), b.style.metal, (x, 0.04, 1.69), 0)
        if hook == 0 or b.chance(0.7):
            b.add(coat(b), (x, 0.022 + 0.003 * hook, 1.7))


@kind("other", hangs=True)
def socket(b: Builder) -> None:
    """Often with a lead that trails to the floor."""
    b.box((0.15, 0.01, 0.08), b.style.white, (0, 0.005, 0.3))
    for x in (-0.036, 0.036):
        b.front(0.036, 0.036, b.style.grey, (x, 0.0105, 0.322))
    if b.chance(0.6):
        lead, way = b.pick(b.style.black, b.style.white), b.pick(-1, 1)
        b.box((0.035, 0.035, 0.04), lead, (0.036, 0.027, 0.32))
        trail = [(way * 0.12 * step, b.between(0.05, 0.14), 0.012) for step in range(1, b.count(4, 6))]
        b.tube([(0.036, 0.04, 0.33), (0.03, 0.06, 0.08), *trail], 0.004, lead)
        b.box((0.07, 0.05, 0.03), lead, (trail[-1][0], trail[-1][1], 0))


@kind("other", hangs=True)
def switch(b: Builder) -> None:
    """Or a thermostat, or a call button."""
    width, height, z = b.pick((0.08, 0.08, 1.05), (0.08, 0.15, 1.05), (0.11, 0.09, 1.45))
    b.box((width, 0.014, height), b.style.white, (0, 0.007, z))
    b.box((0.5 * width, 0.006, 0.5 * height), b.pick(b.style.white, b.style.grey), (0, 0.016, z + height / 4), 0.002)


@kind("appliance", hangs=True)
def air_conditioner(b: Builder) -> None:
    b.box((0.85, 0.2, 0.27), b.style.white, (0, 0.1, 2.11), 0.03)
    b.front(0.72, 0.025, b.style.grey, (0, 0.201, 2.15))


@kind("appliance", hangs=True)
def radiator(b: Builder) -> None:
    ribs = b.count(14, 22)
    b.box((0.045 * ribs, 0.06, 0.5), b.style.plastic("b9b8b0"), (0, 0.03, 0.19), 0)
    for rib in range(ribs):
        b.box((0.032, 0.085, 0.56), b.style.white, (0.045 * (rib + 0.5 - ribs / 2), 0.06, 0.16), 0.01)


@kind("other", hangs=True)
def cable_duct(b: Builder) -> None:
    width, z = b.between(1.0, 2.6), b.between(0.8, 0.9)
    b.box((width, 0.045, 0.11), b.style.white, (0, 0.0225, z))
    for x in np.arange(0.2 - width / 2, width / 2 - 0.1, b.between(0.4, 0.9)):
        b.front(0.13, 0.06, b.style.grey, (x, 0.046, z + 0.025))


@kind("other", hangs=True)
def fuse_box(b: Builder) -> None:
    """Or a router, with a lead that runs down the wall."""
    width, z = b.between(0.18, 0.35), b.between(1.6, 1.95)
    b.box((width, 0.06, b.between(0.14, 0.3)), b.pick(b.style.white, b.style.grey), (0, 0.03, z), 0.01)
    b.front(0.6 * width, 0.03, b.style.black, (0, 0.061, z + 0.06))
    lead = [(b.between(-0.03, 0.03), 0.006, height) for height in np.linspace(z + 0.01, 0.13, 7)]
    b.tube(lead, 0.005, b.pick(b.style.black, b.style.grey))


@kind("other", hangs=True)
def vent(b: Builder) -> None:
    width, z = b.between(0.2, 0.55), b.between(2.1, 2.2)
    b.box((width, 0.012, 0.18), b.style.white, (0, 0.006, z))
    for slot in range(5):
        b.front(width - 0.05, 0.014, b.style.matte("48484a"), (0, 0.0125, z + 0.027 + 0.028 * slot))


@kind("other", hangs=True)
def fire_extinguisher(b: Builder) -> None:
    b.box((0.05, 0.03, 0.3), b.style.black, (0, 0.015, 0.85))
    bottle = [(0, 0), (0.07, 0), (0.07, 0.36), (0.05, 0.41), (0.02, 0.43)]
    b.lathe(bottle, b.style.plastic("a3221f"), (0, 0.09, 0.7))
    b.tube([(0.07, 0.09, 1.18), (0, 0.09, 1.14), (-0.085, 0.09, 1.12), (-0.085, 0.09, 0.8)], 0.012, b.style.black)


@kind("storage", hangs=True)
def wall_cupboard(b: Builder) -> None:
    doors, height = b.count(2, 3), b.between(0.4, 0.65)
    b.box((0.4 * doors, 0.3, height), b.style.carcass, (0, 0.15, 1.5))
    fronts(b, (0.4 * doors, height), (0, 0.3, 1.5), doors, 1, b.style.carcass)
