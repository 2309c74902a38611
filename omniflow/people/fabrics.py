"""Garment textures: the weave, folds, seams, hems and pockets, and where each panel lies in them.

The front panel fills the left half and the back panel the right. A top's sleeves and collar lie above its panels.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from omniflow.geometry.mesh import Material
from omniflow.people.template import CROTCH, ELBOW, KNEE, WAIST, WRIST
from omniflow.people.wardrobe import Fabric, LowerGarment, UpperGarment

Chart = Callable[[np.ndarray, np.ndarray], np.ndarray]

SIZE = 256
LOWER_HEIGHT = 1.1  # metres that a lower garment's texture spans
_PANEL_WIDTH = 0.62
_FRONT, _BACK = np.array([False]), np.array([True])


def lower_uv(panel: np.ndarray, back: np.ndarray) -> np.ndarray:
    """For (F, N, 2) panel coordinates, each set on the front or the back."""
    u = np.clip(panel[..., 0] / _PANEL_WIDTH, -0.49, 0.49) / 2 + 0.25 + 0.5 * back[:, None]
    return np.stack([u, np.clip(panel[..., 1] / LOWER_HEIGHT, 0.01, 0.99)], axis=-1)


def trunk_uv(panel: np.ndarray, back: np.ndarray) -> np.ndarray:
    return np.stack([lower_uv(panel, back)[..., 0], np.interp(panel[..., 1], (0.78, 1.48), (0.01, 0.585))], axis=-1)


def sleeve_uv(round_and_along: np.ndarray, left: np.ndarray) -> np.ndarray:
    u = 0.01 + 0.14 * round_and_along[..., 0] / np.pi + 0.25 * left[:, None]
    return np.stack([u, np.interp(round_and_along[..., 1], (-0.04, WRIST), (0.6, 0.99))], axis=-1)


def collar_uv(along: np.ndarray, across: np.ndarray) -> np.ndarray:
    return np.stack([0.6 + 0.2 * along, 0.7 + 0.08 * across], axis=-1)


def plain(color: np.ndarray, specular: float = 0.0) -> Material:
    """A material of one sRGB colour, from 0 to 255."""
    return Material(tuple(((np.asarray(color) / 255) ** 2.2).tolist()), roughness=0.5, specular=specular)


def upper_material(garment: UpperGarment, hems: np.ndarray, rng: np.random.Generator) -> Material:
    """`hems` are the (E, 2, 2) UVs of the garment's edges."""
    cloth, kind = _Cloth(garment.fabric, rng), garment.kind
    for side in (_FRONT, _BACK):
        cloth.folds(trunk_uv, side, (0, garment.hem + 0.09), (0.11, 0.05), 0, 0.17, 9)
        cloth.folds(trunk_uv, side, (0, 1.08), (0.1, 0.06), 90, 0.2, 5)
        for sign in (1, -1):
            cloth.folds(trunk_uv, side, (0.12 * sign, 1.17), (0.03, 0.06), 55 * sign, 0.17, 4)
        cloth.folds(sleeve_uv, side, (1.8, ELBOW), (1, 0.045), 0, 3, 9, squeeze=0.045)
        cloth.folds(sleeve_uv, side, (1.6, 0.25), (1, 0.14), 25, 3, 8, squeeze=0.045)
        cloth.seams(sleeve_uv, side, [(0, 0.005), (np.pi, 0.04)])
    if kind in ("shirt", "polo", "jacket") and not garment.opening:
        bottom = 1.26 if kind == "polo" else 0.8
        cloth.seams(trunk_uv, _FRONT, [(-0.012, 1.4), (-0.012, bottom), (0.012, bottom), (0.012, 1.4)])
        for z in np.arange(1.33, bottom, -0.08):
            cloth.patch(trunk_uv, (0, z), (0.003, 0.003), 0.5 * garment.fabric.accent + 60)
    if kind == "shirt":
        cloth.seams(trunk_uv, _FRONT, _pocket(0.09, 1.24, 0.04))
        cloth.seams(trunk_uv, _BACK, [(-0.2, 1.33), (0.2, 1.33)])
    elif kind == "jacket":
        cloth.seams(trunk_uv, _FRONT, *([(0.1 * sign, 1.02), (0.14 * sign, 0.92)] for sign in (1, -1)), width=2)
    elif kind == "hoodie":
        cloth.seams(trunk_uv, _FRONT, [(-0.12, 0.94), (-0.08, 1.06), (0.08, 1.06), (0.12, 0.94), (-0.12, 0.94)])
    if kind in ("t_shirt", "hoodie") and garment.fabric.pattern == "plain" and rng.random() < 0.5:  # a print
        for centre in rng.normal((0, 1.23), (0.025, 0.03), (9, 2)):
            cloth.patch(trunk_uv, centre, rng.uniform((0.005, 0.003), (0.04, 0.01)), garment.fabric.accent)
    return cloth.finished(hems, band=5 if kind in ("sweater", "hoodie") else 3)


def lower_material(garment: LowerGarment, hems: np.ndarray, rng: np.random.Generator) -> Material:
    cloth = _Cloth(garment.fabric, rng)
    if garment.kind == "skirt":
        for side in (_FRONT, _BACK):
            cloth.folds(lower_uv, side, (0, garment.hem + 0.1), (0.2, 0.12), 90, 0.4, 16)
        return cloth.finished(np.array([[(0, 1), (1, 1)]]) * (1, garment.hem / LOWER_HEIGHT), band=3)
    for sign in (1, -1):
        for side in (_FRONT, _BACK):
            cloth.folds(lower_uv, side, (0.16 * sign, KNEE), (0.03, 0.05), 0, 0.12, 6)
            cloth.folds(lower_uv, side, (0.2 * sign, garment.hem + 0.07), (0.03, 0.045), 15 * sign, 0.12, 5)
            cloth.folds(lower_uv, side, (0.09 * sign, CROTCH), (0.04, 0.045), 20 * sign, 0.13, 5)
            cloth.folds(lower_uv, side, (0.17 * sign, 0.45), (0.04, 0.18), -75 * sign, 0.22, 4)
            if garment.fabric.pattern == "denim":
                cloth.fade(side, [(0.115 * sign, 0.76), (0.16 * sign, 0.42)])
        cloth.seams(lower_uv, _FRONT, [(0.085 * sign, 0.95), (0.11 * sign, 0.9), (0.19 * sign, 0.875)])
        cloth.seams(lower_uv, _BACK, _pocket(0.08 * sign, 0.87, 0.045))
    cloth.seams(lower_uv, _FRONT, [(0, WAIST), (0, 0.74)], [(0.025, 0.95), (0.025, 0.84), (0, 0.82)])
    cloth.seams(lower_uv, _BACK, [(0, WAIST), (0, 0.74)])
    return cloth.finished(hems, band=3)


def _pocket(x: float, z: float, half: float) -> np.ndarray:
    return np.array([(-1, 1), (1, 1), (1, -0.8), (0, -1.2), (-1, -0.8), (-1, 1)]) * half + (x, z)


class _Cloth:
    """A texture in the making. Places are in a chart's own coordinates."""

    def __init__(self, fabric: Fabric, rng: np.random.Generator) -> None:
        self._rng, self._fabric = rng, fabric
        self._color = cv2.LUT(cv2.merge([_accent_share(fabric, rng)] * 3), _ramp(fabric.color, fabric.accent))
        self._ridges, self._seams, self._worn = np.zeros((3, SIZE, SIZE), np.uint8)

    def folds(
        self,
        chart: Chart,
        side: np.ndarray,
        centre: tuple[float, float],
        spread: tuple[float, float],
        degrees: float,
        length: float,
        count: int,
        squeeze: float = 1.0,
    ) -> None:
        """Curved ridges round `centre`. `squeeze` is the size of the chart's first unit, measured in its second."""
        angles = np.radians(self._rng.normal(degrees, 14, (count, 1)))
        along = np.linspace(-0.5, 0.5, 5) * length * self._rng.uniform(0.5, 1.2, (count, 1))
        bow = along**2 * self._rng.normal(0, 0.4 / length, (count, 1))
        curves = (along + 1j * bow) * np.exp(1j * angles)
        points = np.stack([curves.real, curves.imag * squeeze], axis=-1) + self._rng.normal(
            centre, spread, (count, 1, 2)
        )
        for curve in _pixels(chart(points, side)):
            cv2.polylines(self._ridges, [curve], False, (self._rng.uniform(90, 255),), 2)

    def seams(self, chart: Chart, side: np.ndarray, *lines: ArrayLike, width: int = 1) -> None:
        curves = [_pixels(chart(np.array([line]), side))[0] for line in lines]
        cv2.polylines(self._seams, curves, False, (200,), width, cv2.LINE_AA)

    def patch(self, chart: Chart, centre: ArrayLike, half: ArrayLike, color: np.ndarray) -> None:
        start, end = _pixels(chart(np.array([[np.subtract(centre, half), np.add(centre, half)]]), _FRONT))[0].tolist()
        cv2.rectangle(self._color, start, end, color.tolist(), cv2.FILLED)

    def fade(self, side: np.ndarray, line: ArrayLike) -> None:
        cv2.polylines(self._worn, list(_pixels(lower_uv(np.array([line]), side))), False, (255,), 14)

    def finished(self, hems: np.ndarray, band: int) -> Material:
        for width, darkness in ((2 * band + 2, 150), (2 * band - 1, 50), (1, 220)):  # stitches, the band, its edge
            cv2.polylines(self._seams, list(_pixels(hems)), False, (darkness,), width)
        ridges = cv2.GaussianBlur(self._ridges.astype(np.float32), (7, 7), 1.4)
        shade = 1 + 0.0013 * (ridges - np.roll(ridges, (-3, 1), (0, 1))) - 0.0012 * self._seams.astype(np.float32)
        shade += 0.0008 * cv2.blur(self._worn, (17, 17)).astype(np.float32)
        grain = {"denim": 0.2, "knit": 0.12}.get(self._fabric.pattern, 0.04)
        shade += grain * cv2.resize(self._rng.random((SIZE // 2, SIZE), np.float32) - 0.5, (SIZE, SIZE))
        shade += cv2.resize(self._rng.normal(0, 0.025, (14, 14)).astype(np.float32), (SIZE, SIZE))
        return Material(texture=cv2.multiply(self._color, cv2.merge([shade] * 3), dtype=cv2.CV_8U))


def _accent_share(fabric: Fabric, rng: np.random.Generator) -> np.ndarray:
    """(SIZE, SIZE) uint8: how much of the accent colour each texel has."""
    share = np.zeros((SIZE, SIZE), np.float32)

    def bands(period: int, width: float) -> np.ndarray:
        return np.clip(width * period - np.arange(SIZE, dtype=np.float32) % period, 0, 1)

    if fabric.pattern == "striped":
        share += bands(int(rng.integers(6, 26)), rng.uniform(0.25, 0.5))[:, None]
    elif fabric.pattern == "pinstriped":
        share += 0.55 * bands(int(rng.integers(4, 7)), 0.3)
    elif fabric.pattern == "checked":
        period = int(rng.integers(7, 22))
        sett = np.maximum(bands(period, rng.uniform(0.25, 0.5)), 0.7 * np.roll(bands(period, 0.06), -period // 4))
        share += 0.42 * (sett + sett[:, None])
    elif fabric.pattern == "dotted":
        spots = cv2.GaussianBlur(rng.random((SIZE, SIZE), np.float32), (0, 0), rng.uniform(1, 2))
        share += np.clip((spots - 0.5) / spots.std() * 2 - 1.4, 0, 1)
    return (255 * share).astype(np.uint8)


def _ramp(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return np.linspace(start, end, 256).astype(np.uint8)[None]


def _pixels(uv: np.ndarray) -> np.ndarray:
    return (uv * SIZE).astype(np.int32)
