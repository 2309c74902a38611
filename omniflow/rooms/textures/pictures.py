"""Things shown once rather than tiled: art, pages, screens and the view outside. Row 0 is the top."""

import cv2
import numpy as np

from omniflow.rooms.textures.fields import canvas, clouds, ink, noise, pick, rgb, shaded
from omniflow.rooms.textures.surfaces import mottle

SIZE = 128
INKS = ("a8382f", "27466e", "d0a53c", "2f5d46", "232326", "d9d2c0", "b9673a", "5f88a3", "704a63", "8a8d86")
LANDS = (
    ("7fa6cf", "dfe6e8", "6f8496", "4f6b3e", "33461f"),
    ("3d4a74", "e8a565", "6b4a4a", "3a2c30", "1d181c"),
    ("5f9ac4", "cfe1ea", "2f6f8c", "5aa0a8", "cdb98f"),
    ("a8a8a8", "e2e2e2", "8a8a8a", "555555", "262626"),
    ("b4c2c9", "e6dfcb", "a08d5a", "9a5f2c", "4d4522"),
)


def art(rng: np.random.Generator) -> np.ndarray:
    return pick(rng, (landscape, landscape, _abstract, _print))(rng)


def snapshot(rng: np.random.Generator) -> np.ndarray:
    return pick(rng, (landscape, _portrait))(rng)


def landscape(rng: np.random.Generator) -> np.ndarray:
    zenith, horizon, *hills = pick(rng, LANDS)
    down = np.linspace(0, 1, SIZE, dtype=np.float32)[:, None]
    haze = np.clip(2 * down + 0.2 * clouds(rng, SIZE), 0, 1)[..., None]
    image = rgb(zenith) * (1 - haze) + rgb(horizon) * haze
    detail = clouds(rng, SIZE, 4, 0.75)
    for level, colour in zip((0.45, 0.62, 0.8), hills, strict=True):
        ground = down > level + 0.07 * detail[rng.integers(SIZE)]
        image[ground] = rgb(colour) * (1 + 0.14 * detail[ground, None])
    return cv2.convertScaleAbs(image)


def page(rng: np.random.Generator) -> np.ndarray:
    image = canvas("eeeeea", SIZE)
    for row in range(14, int(rng.integers(70, 118)), 5):
        if rng.random() < 0.85:
            image[row : row + 2, 14 : rng.integers(70, 116)] = rng.integers(130, 190)
    if rng.random() < 0.4:
        image[20:56, 60:114] = art(rng)[:36, :54]
    return image


def cover(rng: np.random.Generator) -> np.ndarray:
    """Of a magazine, a poster or a packet."""
    image = art(rng)
    image[: rng.integers(20, 40)] = rgb(pick(rng, INKS))
    for row, scale in ((20, 0.7), (98, 0.35), (112, 0.35)):
        word = "".join(rng.choice(list("AEILMNORSTU"), 7))
        cv2.putText(image, word, (10, row), cv2.FONT_HERSHEY_DUPLEX, scale, ink("f0ece2"), 1, cv2.LINE_AA)
    return image


def desktop(rng: np.random.Generator) -> np.ndarray:
    image = landscape(rng)
    for top, left in rng.integers(4, 44, (2, 2)):
        image[top : top + 72, left : left + 80] = cv2.resize(page(rng), (80, 72))
        image[top : top + 5, left : left + 80] = rgb("3c4a5e")
    image[-6:] = 35
    return image


def keys(rng: np.random.Generator) -> np.ndarray:
    image = canvas("141414", 42, 120)
    for row, column in np.ndindex(5, 14):
        left = 2 + 8 * column + 3 * (row % 2)
        image[2 + 8 * row : 8 + 8 * row, left : left + 6] = rng.integers(52, 70)
    return image


def scribbles(rng: np.random.Generator) -> np.ndarray:
    """A whiteboard in use."""
    image = shaded(rgb("e9ebea"), mottle(rng, 0.012, 0))
    for _ in range(rng.integers(1, 6)):
        corner, colour = rng.integers(12, 170, 2), ink(pick(rng, ("36508c", "4a4a50", "a8473f", "43785a")))
        for row in range(rng.integers(2, 6)):
            count = rng.integers(12, 45)
            stroke = np.stack([1.6 * np.arange(count), np.full(count, 14 * row)], 1) + rng.normal(0, 2, (count, 2))
            cv2.polylines(image, [(corner + stroke).astype(np.int32)], False, colour, 1, cv2.LINE_AA)
    return image


def outside(rng: np.random.Generator) -> np.ndarray:
    """Sky, houses, trees and ground by day, as seen from high in a room."""
    size = 2 * SIZE
    down = np.linspace(0, 1, size, dtype=np.float32)[:, None]
    image = canvas(pick(rng, ("e6f0ff", "f5f7fa", "d5e5fb")), size)
    for left in rng.integers(-30, size, rng.integers(0, 4)):
        top, width = int(rng.integers(20, 90)), int(rng.integers(60, 120))
        cv2.rectangle(image, (left, top), (left + width, size), ink(pick(rng, ("c9c0b2", "a9826f", "d8d6d0"))), -1)
        for y in range(top + 10, size, 30):
            for x in range(left + 8, left + width - 14, 22):
                cv2.rectangle(image, (x, y), (x + 10, y + 15), ink("5a626b"), -1)
    image[int(size * rng.uniform(0.6, 0.8)) :] = rgb(pick(rng, ("9aab78", "b4b3ae", "a7a996")))
    leaves = clouds(rng, size, 16, 0.8)
    trees = noise(rng, size, 4) + 0.45 * leaves - 5 * np.abs(down - 0.52) > rng.uniform(-1.2, 0)
    image[trees] = np.clip(rgb(pick(rng, ("5f7549", "6d7d55", "7b7758"))) * (1 + 0.25 * leaves[trees, None]), 0, 255)
    return cv2.blur(image, (2, 2))


def _abstract(rng: np.random.Generator) -> np.ndarray:
    paints = np.array([rgb(pick(rng, (*INKS, "ddd8cc", "ddd8cc", "c9bfa8"))) for _ in range(4)])
    patches = np.digitize(clouds(rng, SIZE, 2, rng.uniform(0.3, 0.7)), (-0.8, 0.1, 0.9))
    return shaded(paints[patches], mottle(rng, 0.05, 0.02, SIZE))


def _print(rng: np.random.Generator) -> np.ndarray:
    """A sprig, inked on paper."""
    image, colour = canvas(pick(rng, ("e0dacb", "d5d2c8", "2f3a40")), SIZE), ink(pick(rng, ("55684a", "8a6a48")))
    for _ in range(rng.integers(2, 5)):
        lean, reach = rng.uniform(-0.45, 0.45), np.linspace(0, rng.uniform(60, 100), 9)
        stem = np.stack([64 + lean * reach**1.1, 116 - reach], axis=1).astype(np.int32)
        cv2.polylines(image, [stem], False, colour, 1, cv2.LINE_AA)
        for index, (x, y) in enumerate(stem[2:].tolist()):
            side = 1 - 2 * (index % 2)
            cv2.ellipse(image, (x + 6 * side, y - 4), (8, 2), -40 * side, 0, 360, colour, -1, cv2.LINE_AA)
    return shaded(image, mottle(rng, 0.025, 0.02, SIZE))


def _portrait(rng: np.random.Generator) -> np.ndarray:
    image = cv2.blur(landscape(rng), (15, 15))
    count = int(rng.integers(1, 4))
    for x in np.linspace(0, SIZE, count + 2)[1:-1].astype(int):
        y, head = int(rng.integers(42, 60)), 22 - 4 * count
        cv2.ellipse(image, (x, SIZE), (2 * head, SIZE - y - head), 0, 0, 360, ink(pick(rng, INKS)), -1)
        cv2.circle(image, (x, y - 4), head, ink(pick(rng, ("33261d", "8a7350", "aaa59c"))), -1)
        cv2.ellipse(image, (x, y + 2), (head - 3, head), 0, 0, 360, ink(pick(rng, ("d2a385", "a5765a"))), -1)
    return shaded(cv2.blur(image, (3, 3)), mottle(rng, 0.08, 0.02, SIZE))
