"""Props made to measure. Each stands on z = 0 and faces -Y."""

from itertools import product

import cv2
import numpy as np

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material, Mesh, join
from omniflow.people.fabrics import plain
from omniflow.people.wardrobe import Palette, draw_color

_WOOD: Palette = {(186, 150, 106): 2, (140, 98, 62): 2, (86, 58, 42): 2, (214, 212, 204): 1}
_METAL: Palette = {(44, 44, 47): 2, (164, 166, 170): 2, (210, 210, 206): 0.5}
_PLASTIC: Palette = {(176, 50, 44): 1, (48, 92, 160): 1, (70, 134, 84): 1, (214, 184, 72): 1, (220, 220, 214): 1}
_TEXTILE: Palette = {(116, 118, 122): 2, (56, 58, 64): 1, (182, 168, 144): 2, (64, 84, 120): 1, (134, 62, 58): 1}
_CARDBOARD: Palette = {(176, 140, 98): 3, (150, 114, 78): 2, (206, 202, 192): 0.7}
SEAT_WIDTH = 0.44


def chair(height: float, front: float, rear: float, rng: np.random.Generator) -> Mesh:
    """Its seat reaches from y = `front` to `rear`, where the back begins."""
    wooden = rng.random() < 0.6
    frame = _finish(_WOOD if wooden else _METAL, rng)
    cover = frame if wooden and rng.random() < 0.5 else _woven(_TEXTILE, rng)
    half, radius, top = SEAT_WIDTH / 2 - 0.015, 0.018 if wooden else 0.012, height + rng.uniform(0.36, 0.48)
    lean = 0.16 * (top - height)
    parts = [
        shapes.box(
            (SEAT_WIDTH, rear - front + 0.03, 0.045), cover, (0, (front + rear + 0.03) / 2, height - 0.045), 0.014
        )
    ]
    for x in (half, -half):
        post = [(x, rear + 0.06, 0), (x, rear + 0.025, height), (x, rear + 0.025 + lean, top)]
        parts += [
            shapes.tube(path, radius, frame, 5)
            for path in (post, [(x, front + 0.03, 0), (x, front + 0.03, height - 0.04)])
        ]
    slats = int(rng.integers(1, 4)) if cover is frame else 1
    depth = 0.05 if slats > 1 else rng.uniform(0.14, 0.28)
    for rise in top - height - depth - 0.11 * np.arange(slats):
        slat = shapes.box((SEAT_WIDTH, 0.03, depth), cover, bevel=0.01)
        parts.append(shapes.posed(slat, (0, rear + 0.018 + 0.16 * rise, height + rise), x=-0.16))
    return join(parts)


def stool(height: float, front: float, rng: np.random.Generator) -> Mesh:
    radius = rng.uniform(0.16, 0.19)
    y, frame = front + radius, _finish(_WOOD if rng.random() < 0.6 else _METAL, rng)
    cover = frame if rng.random() < 0.5 else _woven(_TEXTILE, rng)
    if height < 0.3 and rng.random() < 0.5:  # a pouffe
        return shapes.box((2.3 * radius, 2 * radius, height), _woven(_TEXTILE, rng), (0, y, 0), 0.03)
    corners = 0.72 * radius * np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0), (1, 1, 0)])
    at = np.array([0, y, 0])
    legs = [
        shapes.tube([at + 1.1 * corner, at + 0.8 * corner + (0, 0, height - 0.03)], 0.015, frame, 5)
        for corner in corners[:4]
    ]
    rail = shapes.tube(at + corners + (0, 0, height / 3), 0.009, frame, 4)
    return join([shapes.cylinder(radius, 0.04, cover, (0, y, height - 0.04), sides=14), rail, *legs])


def bed(width: float, length: float, height: float, rng: np.random.Generator) -> Mesh:
    """Centred on the origin, with its head toward +Y."""
    wood, sheet, mattress = _finish(_WOOD, rng), plain(np.array([214, 212, 204])), min(0.2, 0.6 * height)
    return join(
        [
            shapes.box((width - 0.04, length, height - mattress), wood),
            shapes.box((width, length, mattress), sheet, (0, 0, height - mattress), 0.035),
            shapes.box(
                (width + 0.012, 0.72 * length, mattress),
                _woven(_TEXTILE, rng),
                (0, -0.143 * length, height - mattress + 0.008),
                0.035,
            ),
            shapes.box((width, 0.04, height + rng.uniform(0.2, 0.45)), wood, (0, length / 2 + 0.02, 0)),
            shapes.cushion((0.62, 0.4, 0.1), sheet, (0, length / 2 - 0.24, height - 0.035), puff=0.7),
        ]
    )


def broom(length: float, rng: np.random.Generator) -> tuple[Mesh, Mesh]:
    """Its head, and its handle, which begins at the origin and points up."""
    width, block = rng.uniform(0.26, 0.4), _finish(_PLASTIC if rng.random() < 0.6 else _WOOD, rng)
    bristles = _finish({(48, 46, 46): 1, (188, 160, 96): 1, (150, 60, 50): 0.5}, rng)
    head = join(
        [
            shapes.box((width + 0.03, 0.07, 0.06), bristles, bevel=0),
            shapes.box((width, 0.055, 0.03), block, (0, 0, 0.06)),
        ]
    )
    return head, shapes.tube([(0, 0, 0), (0, 0, length)], 0.0125, _finish({**_WOOD, **_PLASTIC}, rng))


def cup(rng: np.random.Generator) -> Mesh:
    radius, height, taper = rng.uniform(0.033, 0.04), rng.uniform(0.09, 0.125), rng.uniform(0.75, 1)
    glaze = _finish({**_PLASTIC, (226, 224, 218): 3}, rng)
    wall = [(0, 0), (taper * radius, 0), (radius, height), (radius - 0.004, height), (radius - 0.006, height - 0.025)]
    drink = shapes.lathe([wall[-1], (0, wall[-1][1])], plain(np.array([70, 44, 28])), sides=10)
    return join([shapes.lathe(wall, glaze, sides=10), drink])


def cloth(rng: np.random.Generator) -> Mesh:
    """Crumpled flat on z = 0, about 2 cm thick."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 6)] * 2)
    points = np.stack([0.095 * x, 0.08 * y, 0.006 + 0.016 * (1 - x**2) * (1 - y**2)], axis=-1)
    return shapes.sheet(points + rng.uniform(-1, 1, points.shape) * (0.012, 0.012, 0.005), _woven(_PLASTIC, rng))


def carton(size: tuple[float, float, float], rng: np.random.Generator) -> Mesh:
    """Cardboard boxes, stacked if the pile is tall. The near side is at y = 0."""
    (width, depth, height), count = size, int(np.ceil(size[2] / 0.75))
    parts = []
    for level in range(count):
        board, at = plain(draw_color(_CARDBOARD, rng)), (rng.uniform(-0.015, 0.015), -depth / 2, level * height / count)
        parts.append(shapes.box((width, depth, height / count - 0.002), board, at, 0.006))
        tape = (at[0], at[1], at[2] + height / count - 0.08)
        parts.append(shapes.box((0.05, depth + 0.003, 0.08), plain(np.array([124, 90, 56]), 0.3), tape, 0))
    return join(parts)


def cart(grip_height: float, width: float, overhang: float, rng: np.random.Generator) -> Mesh:
    """A trolley, whose handle crosses y = 0. Its deck begins `overhang` further on."""
    depth, frame, deck = rng.uniform(0.55, 0.75), _finish(_METAL, rng), _finish({**_PLASTIC, **_WOOD, **_METAL}, rng)
    half, middle, knee = width / 2, -overhang - depth / 2, max(grip_height - 0.12, 0.2)
    side = np.array([(half, -overhang - 0.02, 0.13), (half, -overhang - 0.02, knee), (half, 0, grip_height)])
    parts = [
        shapes.tube([*side, *side[::-1] * (-1, 1, 1)], 0.013, frame, 5),
        shapes.box((width, depth, 0.035), deck, (0, middle, 0.11)),
    ]
    wheel = shapes.cylinder(0.052, 0.03, plain(np.array([40, 40, 42])), (0, 0, -0.015), sides=8)
    for x, y in product((half - 0.05, 0.05 - half), (middle + depth / 2 - 0.07, middle - depth / 2 + 0.07)):
        parts.append(shapes.posed(wheel, (x, y, 0.052), y=np.pi / 2))
    if rng.random() < 0.5 and knee > 0.5:  # a serving trolley
        far, shelf = -overhang - depth + 0.02, min(knee, 0.8)
        parts.append(shapes.box((width, depth, 0.03), deck, (0, middle, shelf - 0.03)))
        parts += [shapes.tube([(x, far, 0.13), (x, far, shelf)], 0.013, frame, 5) for x in (half, -half)]
    else:
        load = carton((width - 0.08, depth - 0.15, rng.uniform(0.2, 0.45)), rng)
        parts.append(shapes.posed(load, (0, -overhang - 0.08, 0.145)))
    return join(parts)


def rug(rng: np.random.Generator) -> Mesh:
    width, length = rng.uniform(0.65, 0.8), rng.uniform(0.95, 1.15)
    border = shapes.box((width, length, 0.007), _woven(_TEXTILE, rng), bevel=0)
    return join([border, shapes.box((width - 0.14, length - 0.14, 0.009), _woven(_TEXTILE, rng), bevel=0)])


def _finish(palette: Palette, rng: np.random.Generator) -> Material:
    return _mottled(draw_color(palette, rng), cv2.resize(rng.normal(1, 0.035, (64, 4)), (64, 64)))


def _woven(palette: Palette, rng: np.random.Generator) -> Material:
    stripes = np.where(np.arange(64) % 8 < 3, rng.choice((1, 1, 0.8)), 1)
    return _mottled(draw_color(palette, rng), rng.normal(1, 0.03, (64, 64)) * stripes)


def _mottled(color: np.ndarray, shade: np.ndarray) -> Material:
    return Material(texture=np.minimum(shade[..., None] * color, 240).astype(np.uint8))
