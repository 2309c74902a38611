"""Aids for care and for getting about."""

import numpy as np

from omniflow.geometry import shapes
from omniflow.geometry.shapes import Vector
from omniflow.rooms.pieces import Builder, corners, kind


def _wheel(b: Builder, radius: float, at: Vector, spokes: int = 0) -> None:
    hub = (at[0], at[1], radius)
    tyre = [(radius - 0.03, -0.012), (radius, -0.012), (radius, 0.012), (radius - 0.03, 0.012), (radius - 0.03, -0.012)]
    b.add(shapes.lathe(tyre, b.style.black, sides=24 if spokes else 12), hub, y=np.pi / 2)
    centre = shapes.cylinder(0.03 if spokes else radius - 0.028, 0.016, b.style.grey, (0, 0, -0.008))
    b.add(centre, hub, y=np.pi / 2)
    for spoke in range(spokes):
        wire = shapes.box((0.004, 0.004, 2 * radius - 0.04), b.style.steel, (0, 0, 0.02 - radius), 0)
        b.add(wire, hub, x=spoke * np.pi / spokes)


@kind("chair")
def wheelchair(b: Builder) -> None:
    frame, canvas = b.pick(b.style.steel, b.style.plastic("2a3f6b")), b.style.cloth("26272b")
    for side in (-1, 1):
        x = side * 0.23
        _wheel(b, 0.3, (side * 0.285, -0.16), 8)
        ring = np.linspace(0, 2 * np.pi, 21)
        b.tube(
            np.stack([0 * ring + side * 0.32, 0.26 * np.cos(ring) - 0.16, 0.26 * np.sin(ring) + 0.3], 1),
            0.008,
            b.style.steel,
            0,
        )
        _wheel(b, 0.08, (x, 0.28))
        b.tube([(x, -0.2, 0.25), (x, -0.24, 0.92), (x, -0.37, 0.92)], 0.012, frame)
        b.tube([(x, -0.2, 0.47), (x, 0.27, 0.48), (x, 0.42, 0.12)], 0.012, frame)
        b.tube([(side * 0.28, -0.16, 0.3), (x, 0.27, 0.2), (x, 0.18, 0.68), (x, -0.22, 0.68)], 0.011, frame)
        b.box((0.05, 0.28, 0.03), b.style.black, (x, -0.02, 0.685), 0.01)
        b.box((0.17, 0.14, 0.015), b.style.black, (side * 0.14, 0.45, 0.11))
    b.cushion((0.44, 0.43, 0.06), canvas, (0, 0.02, 0.47), 0.025, 0.2)
    b.add(shapes.cushion((0.45, 0.03, 0.36), canvas, radius=0.012), (0, -0.215, 0.53), x=0.06)


@kind("other")
def rollator(b: Builder) -> None:
    frame = b.style.plastic(b.pick("7c2326", "2a3f6b", "9a9c9f", "2b2b2d"))
    for x in (-0.26, 0.26):
        for y in (-0.27, 0.27):
            _wheel(b, 0.095, (x, y))
        b.tube([(x, 0.27, 0.1), (0.9 * x, -0.05, 0.7), (0.9 * x, -0.1, 0.88), (0.9 * x, -0.2, 0.88)], 0.013, frame)
        b.tube([(x, -0.27, 0.1), (0.92 * x, 0.03, 0.56)], 0.013, frame)
        b.tube([(0.9 * x, -0.15, 0.88), (0.9 * x, -0.28, 0.88)], 0.019, b.style.black)
    b.box((0.46, 0.2, 0.03), b.style.black, (0, 0, 0.55), 0.012)
    b.cushion((0.38, 0.17, 0.2), b.style.cloth("26272b"), (0, 0.18, 0.33), 0.02)
    b.tube(
        [(-0.235, -0.05, 0.72), (-0.2, 0.16, 0.76), (0.2, 0.16, 0.76), (0.235, -0.05, 0.72)], 0.014, b.style.black, 0.1
    )


@kind("table")
def overbed_table(b: Builder) -> None:
    paint = b.style.plastic("c9cac6")
    for x, y in corners(0.3, 0.17):
        b.add(shapes.ball(0.025, b.style.black, sides=6), (x, y, 0))
    for x in (-0.3, 0.3):
        b.box((0.04, 0.38, 0.025), paint, (x, 0, 0.045))
    b.box((0.6, 0.04, 0.02), paint, (0, 0, 0.047))
    b.box((0.05, 0.06, 0.79), paint, (-0.3, 0, 0.06))
    b.box((0.76, 0.4, 0.025), b.style.wood, (0, 0, 0.845), 0.008)
    b.top(0.72, 0.36, (0, 0, 0.87))


@kind("other")
def drip_stand(b: Builder) -> None:
    for angle in np.arange(5) * 2 * np.pi / 5:
        x, y = 0.24 * np.cos(angle), 0.24 * np.sin(angle)
        b.tube([(0, 0, 0.1), (x, y, 0.055)], 0.012, b.style.steel)
        b.add(shapes.ball(0.024, b.style.black, sides=6), (x, y, 0))
    b.cylinder(0.011, 1.72, b.style.steel, (0, 0, 0.09), 6)
    b.tube([(-0.13, 0, 1.8), (0.13, 0, 1.8)], 0.006, b.style.steel)
    b.cushion((0.11, 0.04, 0.22), b.style.white, (0.11, 0, 1.58), 0.015, 0.6)
    b.box((0.14, 0.11, 0.18), b.style.plastic("a9bcc4"), (0, 0.05, 1.0), 0.012)
