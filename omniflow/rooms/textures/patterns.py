"""Printed and woven patterns for fabric, wallpaper and rugs."""

from collections.abc import Sequence

import cv2
import numpy as np

from omniflow.rooms.textures.fields import canvas, clouds, ink, noise, pick, rgb, shaded
from omniflow.rooms.textures.surfaces import mottle

SIZE = 256
ORIENTAL = ("7a2f2a", "8c3b2e", "2c3550", "c9b899", "a5794a", "4a5a55", "5c2626", "b9a27f")


def weave(rng: np.random.Generator) -> np.ndarray:
    """The brightness of used cloth, about 0.6 m of it: threads, and soft creases."""
    creases = np.abs(noise(rng, SIZE, 4, 8) + 0.4 * noise(rng, SIZE, 8))
    return mottle(rng, 0.014, 0.03) + 0.015 * noise(rng, SIZE, 128, 16) + 0.035 * (np.minimum(creases, 0.6) / 0.6 - 0.8)


def printed(rng: np.random.Generator, ground: str, colours: Sequence[str]) -> np.ndarray:
    """A tiling pattern: stripes, checks, a trellis or sprigs."""
    return pick(rng, (_stripes, _checks, _trellis, _sprigs, _sprigs))(rng, ground, colours)


def rug(rng: np.random.Generator, colours: Sequence[str]) -> np.ndarray:
    """A whole rug."""
    style = rng.random()
    ground = pick(rng, (*colours, "c9c0ae", "b8ae9c", "8d8880", "d2cbbd"))
    if style < 0.4:
        image = _oriental(rng, ORIENTAL if style < 0.27 else ("c5bca9", "8d8e8c", "a9a08f", *colours[:2]))
    elif style < 0.7:
        image = np.tile(pick(rng, (_stripes, _trellis))(rng, ground, (*colours, "d2cbbd")), (2, 2, 1))
    else:
        image = shaded(rgb(ground), mottle(rng, 0.04, 0.05, 2 * SIZE) + 0.04 * noise(rng, 2 * SIZE, 128))
        cv2.rectangle(image, (0, 0), (2 * SIZE, 2 * SIZE), (rgb(ground) * 0.75).tolist(), int(rng.integers(6, 40)))
    faded = cv2.addWeighted(image, 0.82, canvas("8f8678", 2 * SIZE), 0.18, 0)
    return shaded(faded, mottle(rng, 0.03, 0.05, 2 * SIZE))


def _stripes(rng: np.random.Generator, ground: str, colours: Sequence[str]) -> np.ndarray:
    period = pick(rng, (32, 64, 128))
    image = canvas(ground, SIZE, period)
    for start in rng.integers(period, size=rng.integers(1, 5)):
        image[:, start : start + rng.integers(2, period // 3)] = rgb(pick(rng, colours))
    return np.tile(image, (1, SIZE // period, 1))


def _checks(rng: np.random.Generator, ground: str, colours: Sequence[str]) -> np.ndarray:
    stripes = _stripes(rng, ground, colours)
    return cv2.addWeighted(stripes, 0.5, cv2.transpose(stripes), 0.5, 0)


def _trellis(rng: np.random.Generator, ground: str, colours: Sequence[str]) -> np.ndarray:
    wave = np.cos(np.arange(SIZE) * 2 * np.pi * pick(rng, (2, 4)) / SIZE)
    wave = np.arcsin(wave) / 1.57 if rng.random() < 0.5 else wave
    image = canvas(ground, SIZE)
    image[np.abs(np.abs(wave + wave[:, None]) - pick(rng, (0, 0, 0.7))) < 0.13] = rgb(pick(rng, colours))
    return cv2.blur(image, (2, 2))


def _sprigs(rng: np.random.Generator, ground: str, colours: Sequence[str]) -> np.ndarray:
    count = pick(rng, (3, 5, 7))
    petal = max(3, 36 // count)
    image = canvas(ground, SIZE)
    for cell in np.ndindex(count, count):
        middle = (np.array(cell) + rng.uniform(0.35, 0.65, 2)) * SIZE / count
        colour = ink(pick(rng, colours))
        for angle in rng.uniform(0, 2 * np.pi) + np.arange(rng.integers(3, 6)) * 1.25:
            x, y = middle + petal * np.array([np.cos(angle), np.sin(angle)])
            cv2.ellipse(image, (int(x), int(y)), (petal, petal // 2), np.degrees(angle), 0, 360, colour, -1)
    return cv2.blur(image, (2, 2))


def _oriental(rng: np.random.Generator, colours: Sequence[str]) -> np.ndarray:
    """Borders and a medallion, strewn with small motifs; one quarter is drawn and then mirrored."""
    dyes = np.array([rgb(colour) for colour in rng.permutation(colours)], np.uint8)
    y, x = np.mgrid[:SIZE, :SIZE]
    zone = np.array([2, 3, 1, 3, 0])[np.digitize(np.minimum(x, y), (6, 14, 46, 54))]
    reach = np.hypot(SIZE - x, SIZE - y) / 2 + (2 * SIZE - x - y) / 3 + 5 * np.sin(x / 5) * np.sin(y / 5)
    for radius, dye in ((105, 3), (95, 1), (55, 2), (25, 0)):
        zone[reach < radius] = dye
    motifs = np.tile(clouds(rng, 64, 16, 0.5), (4, 4))
    motifs = motifs + motifs.T
    quarter = dyes[(zone + 2 * (motifs > 1.2) + 3 * (motifs < -1.6)) % len(dyes)]
    return np.pad(quarter, ((0, SIZE), (0, SIZE), (0, 0)), "symmetric")
