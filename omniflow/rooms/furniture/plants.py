"""Pot plants and cut flowers."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from omniflow.geometry import shapes
from omniflow.rooms.pieces import Builder, kind

GREENS = ("3d5a2c", "4b6a33", "2f4a2b", "5d7a3c")


@kind("plant")
def plant(b: Builder) -> None:
    soil = _pot(b, b.between(0.13, 0.18), b.between(0.26, 0.38))
    b.pick(_palm, _tree, _broad_leaves)(b, soil, b.between(0.85, 1.15))


@kind("plant")
def small_plant(b: Builder) -> None:
    soil = _pot(b, b.between(0.05, 0.07), b.between(0.09, 0.12))
    length = b.between(0.14, 0.24)
    _leaves(b, np.tile((0, 0, soil), (30, 1)), (0.6, 1.5), length, b.pick(0.07, 0.2) * length, 1.3)


@kind("plant")
def flowers(b: Builder) -> None:
    b.lathe([(0, 0), (0.04, 0), (0.055, 0.08), (0.03, 0.17), (0.038, 0.2)], b.pick(b.style.white, b.style.goods()))
    petals = b.style.matte(b.pick("c2413f", "e0c04a", "e6dfd6", "c97f9c"))
    for head in b.rng.normal((0, 0, 0.36), (0.05, 0.05, 0.025), (8, 3)):
        b.tube([(0, 0, 0.15), head], 0.003, b.style.matte(GREENS[0]))
        b.add(shapes.ball(0.028, petals, squash=0.7, sides=6), head - (0, 0, 0.01))
    _leaves(b, np.tile((0, 0, 0.19), (12, 1)), (0.7, 1.3), 0.15, 0.02, 0.9)


def _pot(b: Builder, radius: float, height: float) -> float:
    """Returns the height of the soil."""
    clay = b.pick(b.style.matte("a5634a"), b.style.white, b.style.matte("4b4b4d"), b.style.cloth("a88f6f"))
    b.lathe([(0, 0), (0.72 * radius, 0), (radius, height), (0.9 * radius, height), (0.86 * radius, 0.8 * height)], clay)
    b.cylinder(0.88 * radius, 0.01, b.style.matte("2e241c"), (0, 0, 0.85 * height - 0.01))
    return 0.85 * height


def _palm(b: Builder, soil: float, scale: float) -> None:
    for rise in (0.35, 0.65, 0.9)[b.count(0, 1) :]:
        crown = (*b.rng.normal(0, 0.05, 2), soil + rise * scale)
        b.tube([(0, 0, soil), crown], 0.014, b.style.matte("6b5a43"))
        _leaves(b, np.tile(crown, (40, 1)), (0.2, 1.5), 0.36 * scale, 0.016, 1.2)


def _tree(b: Builder, soil: float, scale: float) -> None:
    fork, bark = np.array([0, 0, soil + 0.4 * scale]), b.style.matte("6b5a43")
    b.tube([(0, 0, soil), tuple(fork)], 0.014, bark)
    tips = fork + scale * b.rng.uniform((-0.22, -0.22, 0.1), (0.22, 0.22, 0.75), (10, 3))
    for tip in tips:
        b.tube([fork, tip], 0.005, bark)
    along = b.rng.uniform(0.35, 1, (26, 1, 1))
    _leaves(b, (fork + along * (tips - fork)).reshape(-1, 3), (-0.3, 0.8), 0.12, 0.026, 0.8, joints=3)


def _broad_leaves(b: Builder, soil: float, scale: float) -> None:
    tips = scale * b.rng.uniform((-0.12, -0.12, 0.15), (0.12, 0.12, 0.8), (22, 3)) + (0, 0, soil)
    for tip in tips:
        b.tube([(0, 0, soil), tip], 0.004, b.style.matte(GREENS[1]))
    _leaves(b, tips, (0.2, 1.0), 0.27 * scale, 0.065, 1.3)


def _leaves(
    b: Builder, roots: ArrayLike, pitch: tuple[float, float], length: float, half: float, droop: float, joints: int = 5
) -> None:
    """One leaf from each root, arching outward at a pitch above level."""
    for share in np.array_split(b.rng.permutation(np.array(roots, float)), 2):
        count, along = len(share), np.linspace(0, 1, joints + 1)
        heading, rise, size = b.rng.uniform((0, pitch[0], 0.65), (2 * np.pi, pitch[1], 1), (count, 3)).T[..., None]
        rise = rise - droop * along
        steps = np.stack([np.cos(heading) * np.cos(rise), np.sin(heading) * np.cos(rise), np.sin(rise)], axis=-1)
        spine = share[:, None] + (steps.cumsum(axis=1) - steps) * (size * length / joints)[..., None]
        width = (size * half * (0.06 + np.sin(np.pi * along**0.85)))[..., None]
        side = np.stack([np.sin(heading), -np.cos(heading), 0 * heading], axis=-1) * width
        fold = width * (0, 0, 0.35)
        points = np.stack([spine - side + fold, spine, spine + side + fold], axis=2)
        leaf = shapes.sheet(points[0], b.style.plastic(b.pick(*GREENS)))
        faces = leaf.faces + (np.arange(count, dtype=np.int32) * len(leaf.vertices))[:, None, None]
        uv, slots = np.tile(leaf.uv, (count, 1, 1)), np.tile(leaf.face_materials, count)
        b.add(replace(leaf, vertices=points.reshape(-1, 3), faces=faces.reshape(-1, 3), uv=uv, face_materials=slots))
