"""Sofas and chairs."""

import numpy as np

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material
from omniflow.rooms.furniture.cloth import drape, heap, padded, pillow
from omniflow.rooms.pieces import Builder, corners, kind


@kind("sofa", clear=0.4)
def sofa(b: Builder) -> None:
    seats = b.pick(2, 3, 3)
    _couch(b, seats, b.between(1.45, 1.9) / seats if seats == 3 else b.between(0.65, 0.8), b.style.upholstery)


@kind("sofa", clear=0.1)
def corner_sofa(b: Builder) -> None:
    _couch(b, 3, b.between(0.62, 0.72), b.style.upholstery, chaise=b.pick(0, 2))


@kind("chair", clear=0.4)
def armchair(b: Builder) -> None:
    _couch(b, 1, b.between(0.48, 0.56), b.pick(b.style.upholstery, b.style.fabric(), b.style.plastic("4a3226")))


def _couch(b: Builder, seats: int, seat: float, cover: Material, chaise: int | None = None) -> None:
    inner, depth = seats * seat, b.between(0.8, 0.92)
    arm, arm_height, roundness = b.between(0.11, 0.2), b.between(0.54, 0.64), b.between(0.03, 0.08)
    lift, back = b.pick(0.04, 0.1, 0.15), b.between(0.72, 0.84)
    b.legs(inner + 2 * arm - 0.06, depth - 0.08, lift + 0.02, b.pick(b.style.wood, b.style.metal), 0.05)
    b.box((inner + 0.04, depth - 0.04, 0.3 - lift), cover, (0, 0, lift), 0.02)
    b.cushion((inner + arm, 0.17, back - lift), cover, (0, 0.08 - depth / 2, lift), roundness)
    for side in (-1, 1):
        b.cushion((arm, depth, arm_height - lift), cover, (side * (inner + arm) / 2, 0, lift), roundness)
    for place in range(seats):
        x, more = (place + 0.5) * seat - inner / 2, 0.6 * (place == chaise)
        if more:
            b.box((seat - 0.02, more, 0.3), cover, (x, depth / 2 + more / 2 - 0.02, 0), 0.02)
        b.add(padded(b, (seat, depth - 0.15 + more, 0.18), cover, 0.05, 0.25), (x, 0.09 + more / 2, 0.28))
        backrest = padded(b, (seat, 0.2, back - 0.34), cover, 0.07, 0.45)
        b.add(backrest, (x, 0.3 - depth / 2, 0.42), x=b.between(0.18, 0.3), z=b.between(-0.04, 0.04))
    for along in (-1, 1, b.between(-0.5, 0.5))[: b.count(seats > 1, seats)]:
        size, x = b.between(0.36, 0.46), along * (inner / 2 - 0.23)
        scatter = shapes.posed(pillow(b, size, size, b.pick(b.style.fabric, b.style.pattern)()), z=b.between(-0.2, 0.2))
        b.add(
            scatter, (x, 0.42 - depth / 2, 0.59), x=-b.between(0.75, 1.1), z=along * b.between(0.1, 0.5) * (seats > 1)
        )
    if b.chance(0.45):
        blanket = b.pick(b.style.fabric, b.style.pattern)()
        throw = drape(b, arm - 0.02, depth, (-0.3, 0.3), (-0.12, 0.32), blanket, 0.015, b.between(-0.3, 0.3))
        b.add(throw, (b.pick(-1, 1) * (inner + arm) / 2, 0, arm_height))
    if seats > 1 and b.chance(0.5):
        left = heap(b, 0.7, 0.5, 0.11, b.pick(b.style.garment, b.style.pattern)())
        b.add(left, (b.between(-0.4, 0.4), 0.17, 0.44), z=b.between(-0.4, 0.4))


@kind("chair", clear=0.4)
def easy_chair(b: Builder) -> None:
    """A high back and wooden arms."""
    cover, wood = b.pick(b.style.seat_cover, b.style.fabric()), b.style.wood
    for x in (-0.3, 0.3):
        b.tube([(x, 0.3, 0), (x, 0.29, 0.62), (x, -0.26, 0.6), (x, -0.38, 0)], 0.021, wood, 0.08)
        b.box((0.065, 0.46, 0.02), wood, (x, 0.03, 0.622), 0.008)
    b.box((0.58, 0.56, 0.05), wood, (0, 0, 0.3))
    b.add(padded(b, (0.54, 0.56, 0.13), cover, 0.05, 0.3), (0, 0.04, 0.34))
    b.add(padded(b, (0.54, 0.13, b.between(0.55, 0.72)), cover, 0.05, 0.3), (0, -0.23, 0.4), x=0.25)
    if b.chance(0.5):
        b.add(pillow(b, 0.38, 0.34, b.style.pattern()), (0, -0.17, 0.6), x=-1.1)


@kind("chair")
def chair(b: Builder) -> None:
    if b.chance(0.25):
        _shell_chair(b)
        return
    frame, height = b.pick(b.style.wood, b.style.wood, b.style.lacquer), b.between(0.38, 0.5)
    b.legs(0.4, 0.39, 0.43, frame, 0.035)
    b.box((0.42, 0.42, 0.03), frame, (0, 0, 0.425), 0.01)
    if b.chance(0.6):
        b.cushion((0.39, 0.38, 0.045), b.pick(b.style.seat_cover, b.style.pattern()), (0, 0.015, 0.45), 0.02, 0.4)
    bars = [((0.034, 0.03, height), (x, 0, 0)) for x in (-0.183, 0.183)] + [
        ((0.41, 0.02, 0.075), (0, 0.01, height - 0.07))
    ]
    if b.chance(0.5):
        bars += [((0.028, 0.012, height - 0.03), (x, 0, 0)) for x in (-0.1, 0, 0.1)]
    else:
        bars += [((0.35, 0.014, 0.045), (0, 0, share * height)) for share in (0.3, 0.56)]
    for size, at in bars:
        b.add(shapes.box(size, frame, at), (0, -0.185, 0.44), x=0.14)


def _shell_chair(b: Builder) -> None:
    side = np.array(
        [(0.23, 0.425), (0.19, 0.45), (0, 0.44), (-0.14, 0.445), (-0.21, 0.51), (-0.24, 0.68), (-0.27, 0.82)]
    )
    across = np.linspace(1, -1, 7)
    x = np.outer([0.19, 0.22, 0.23, 0.225, 0.215, 0.205, 0.16], across)
    y = side[:, :1] + np.outer([-0.02, 0, 0, 0.02, 0.05, 0.06, 0.04], across**2)
    z = side[:, 1:] + np.outer([0, 0.02, 0.05, 0.05, 0.02, 0, -0.02], across**2)
    b.add(shapes.sheet(np.stack([x, y, z], axis=-1), b.pick(b.style.white, b.style.black, b.style.other_wood)))
    legs = b.pick(b.style.wood, b.style.metal)
    for left, front in corners(0.21, 0.21):
        b.tube([(left, front, 0), (0.55 * left, 0.55 * front, 0.44)], (0.009, 0.014), legs)


@kind("chair")
def visitor_chair(b: Builder) -> None:
    """Steel tubes, with a padded seat and back."""
    frame, arms = b.style.metal, b.chance(0.6)
    for x in (-0.25, 0.25):
        rise = 0.65 if arms else 0.42
        b.tube([(x, 0.24, 0), (x, 0.21, rise), (x, -0.2, rise), (x, -0.27, 0)], 0.012, frame)
        b.tube([(0.8 * x, 0.15, 0.41), (0.8 * x, -0.22, 0.41), (0.8 * x, -0.285, 0.76)], 0.011, frame)
        if arms:
            b.box((0.045, 0.28, 0.018), b.style.black, (x, 0, 0.655), 0.007)
    for y in (-0.21, 0.21):
        b.tube([(-0.25, y, 0.4), (0.25, y, 0.4)], 0.01, frame)
    b.cushion((0.46, 0.45, 0.065), b.style.seat_cover, (0, 0.02, 0.415), 0.03, 0.3)
    b.add(shapes.cushion((0.46, 0.055, 0.3), b.style.seat_cover, radius=0.03, puff=0.3), (0, -0.22, 0.55), x=0.17)


@kind("chair")
def office_chair(b: Builder) -> None:
    black, cover = b.style.black, b.pick(b.style.cloth("2b2c30"), b.style.cloth("2b2c30"), b.style.seat_cover)
    for angle in b.between(0, 1) + np.arange(5) * 2 * np.pi / 5:
        x, y = 0.29 * np.cos(angle), 0.29 * np.sin(angle)
        b.tube([(0, 0, 0.13), (x, y, 0.07)], (0.024, 0.015), b.style.metal)
        b.add(shapes.ball(0.028, black, sides=6), (x, y, 0))
    b.cylinder(0.026, 0.33, b.style.steel, (0, 0, 0.1), 8)
    b.cushion((0.48, 0.47, 0.09), cover, (0, 0.02, 0.42), 0.045, 0.3)
    b.tube([(0, -0.05, 0.41), (0, -0.27, 0.41), (0, -0.31, 0.8)], 0.022, black)
    back = shapes.cushion((0.44, 0.08, b.between(0.4, 0.6)), cover, radius=0.04, puff=0.4)
    back.vertices[:, 1] += 0.9 * back.vertices[:, 0] ** 2
    b.add(back, (0, -0.23, 0.55), x=0.14)
    for x in (-0.275, 0.275):
        b.tube([(0.6 * x, 0, 0.42), (x, 0, 0.42), (x, 0, 0.66)], 0.014, black)
        b.box((0.06, 0.25, 0.025), black, (x, 0.02, 0.655), 0.01)
    if b.chance(0.25):
        b.add(
            drape(b, 0.36, 0.09, (-0.2, 0.2), (-0.5, 0.2), b.style.garment(), 0.02),
            (0, -0.29, back.vertices[:, 2].max() + 0.55),
        )


@kind("chair")
def stool(b: Builder) -> None:
    height = b.pick(0.45, 0.64)
    for x, y in corners(0.15, 0.15):
        b.tube([(x, y, 0), (0.6 * x, 0.6 * y, height - 0.02)], 0.014, b.style.metal)
    b.tube([(x, y, 0.2) for x, y in (*corners(0.128, 0.128), (-0.128, -0.12))], 0.008, b.style.metal, 0.01)
    seat = b.pick(b.style.wood, b.style.seat_cover)
    b.lathe([(0, 0), (0.165, 0), (0.17, 0.025), (0.155, 0.04), (0, 0.04)], seat, (0, 0, height - 0.035), 18)


@kind("chair")
def pouf(b: Builder) -> None:
    cover, radius = b.pick(b.style.fabric(), b.style.pattern(), b.style.upholstery), b.between(0.2, 0.28)
    if b.chance(0.5):
        b.cushion((2.3 * radius, 1.8 * radius, 0.38), cover, (0, 0, 0), 0.06, 0.08)
    else:
        rim = [(0, 0), (0.85, 0), (1, 0.1), (1, 0.26), (0.85, 0.35), (0.4, 0.375), (0, 0.36)]
        b.lathe(np.array(rim) * (radius, 1), cover, sides=20)
