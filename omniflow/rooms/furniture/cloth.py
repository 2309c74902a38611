"""Soft shapes: covers that hang over edges, heaps, pillows and pleats."""

from dataclasses import replace

import numpy as np

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material, Mesh
from omniflow.rooms.pieces import Builder

Span = tuple[float, float]


def wrinkles(rng: np.random.Generator, x: np.ndarray, y: np.ndarray, spacing: float) -> np.ndarray:
    """Heights from 0 to 1: ridges about `spacing` apart that wander, cross and fade."""
    height = np.zeros_like(x)
    for angle, phase, drift, scale in rng.uniform((0, 0, 0, 0.5), (np.pi, 7, 7, 1.3), (6, 4)):
        across = (x * np.cos(angle) + y * np.sin(angle)) * np.pi * scale / spacing
        along = (y * np.cos(angle) - x * np.sin(angle)) * np.pi * scale / spacing
        ridge = np.sin(across + phase + 0.8 * np.sin(0.6 * along + drift)) ** 6
        height += ridge * np.maximum(np.sin(0.45 * along + 0.4 * across + drift), 0) / scale
    return np.tanh(0.6 * height)


def drape(
    b: Builder, width: float, depth: float, xs: Span, ys: Span, material: Material, rumple: float, skew: float = 0.0
) -> Mesh:
    """A cloth that spans `xs` and `ys` when spread out, laid on a top at z = 0 and hanging over its edges."""
    step = max(0.035, (xs[1] - xs[0]) / 46, (ys[1] - ys[0]) / 46)
    u, v = np.meshgrid(*(np.linspace(low, high, int((high - low) / step) + 2) for low, high in (xs, ys)))
    uv = shapes.sheet(np.stack([u, v, 0 * u], axis=-1), material)
    v = v + skew * u * (ys[1] - v) / (ys[1] - ys[0])
    x, y = np.clip(u, -width / 2, width / 2), np.clip(v, -depth / 2, depth / 2)
    over = np.hypot(u - x, v - y)
    bend = np.minimum(over / 0.05, np.pi / 2)
    drop = np.maximum(over - 0.025, 0)
    lift = 0.003 + rumple * wrinkles(b.rng, u, v, 0.24)
    folds = np.minimum(drop, 0.25) * 0.06 * (1 + np.sin(19 * (x + y) + 5 * np.arctan2(v - y, u - x)))
    outward = ((0.022 + lift / 2) * np.sin(bend) + folds) / np.maximum(over, 1e-9)
    points = np.stack([x + (u - x) * outward, y + (v - y) * outward, lift * np.cos(bend) - drop], axis=-1)
    return replace(uv, vertices=points.reshape(-1, 3).astype(np.float32))


def heap(b: Builder, width: float, depth: float, height: float, material: Material) -> Mesh:
    """A dropped cloth, bunched up in folds, whose rim lies on z = 0."""
    u, v = np.meshgrid(np.linspace(-1, 1, 15), np.linspace(-1, 1, 29))
    waist = 1 - 0.45 * np.exp(-(((u - b.between(-0.7, 0.7)) / 0.7) ** 2))
    fold = 9 * v + 1.8 * np.sin(2.5 * u + 2 * v + b.between(0, 7))
    x = width / 2 * (0.85 * u + 0.15 * np.sin(3 * v + b.between(0, 7)))
    y = depth / 2 * (waist * (0.75 * v + 0.09 * np.sin(fold)) + 0.2 * np.sin(2 * u + b.between(0, 7)))
    z = height * ((1 - u**6) * (1 - v**6)) ** 0.6 * (0.62 + 0.3 * np.cos(fold)) * (1.6 - waist)
    return shapes.sheet(np.stack([x, y, z], axis=-1), material)


def padded(b: Builder, size: tuple[float, float, float], material: Material, radius: float, puff: float) -> Mesh:
    """A cushion that has been sat on."""
    mesh = shapes.cushion(size, material, radius=radius, puff=puff)
    dents = np.sin(mesh.vertices @ b.rng.normal(0, 7, (3, 3)) + b.rng.uniform(0, 7, 3))
    return replace(mesh, vertices=(mesh.vertices + 0.045 * min(size) * dents).astype(np.float32))


def pillow(b: Builder, width: float, depth: float, material: Material) -> Mesh:
    return padded(b, (width, depth, 0.15), material, 0.04, 0.85)


def pleats(b: Builder, width: float, height: float, depth: float, material: Material, gather: float = 1.0) -> Mesh:
    """Cloth that hangs from z = 0 in folds between y = 0 and `depth`; its top is `gather` times as wide."""
    folds = max(2.0, width / b.between(0.08, 0.12))
    across, down = np.meshgrid(np.linspace(0.5, -0.5, int(6 * folds)), np.array([1, 0.7, 0.4, 0.15, 0.05, 0]))
    phase = 2 * np.pi * folds * across + 1.6 * down * np.sin(9 * across + 2 * down + b.between(0, 7))
    x = across * width * (1 - (1 - gather) * (1 - down) ** 6)
    y = depth / 2 * (1 + (0.5 + 0.5 * down) * np.sin(phase))
    return shapes.sheet(np.stack([x, y, -down * height], axis=-1), material)
