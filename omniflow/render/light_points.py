"""Lights as a few points each, and the rays from surfaces to them."""

from typing import NamedTuple

import numba
import numpy as np

from omniflow.geometry.lights import Bulb, Light, Panel, Sun
from omniflow.geometry.raycast import Caster

_SUN_DISTANCE = 1000.0  # m
_WIDE = 1.0  # m: a light this wide gets all the points allowed
_GOLDEN = 0.6180339887


class LightPoints(NamedTuple):
    points: np.ndarray  # (K, 3) float32, K <= 32
    normal: np.ndarray  # (3,) float32; zero for a light that shines all round
    softening: float  # m², added to squared distances: each point stands for a patch
    color: np.ndarray  # (3,) times a ray's weight: the radiance that it gives a white surface


def light_points(light: Light, most: int) -> LightPoints:
    if isinstance(light, Sun):
        intensity = np.multiply(light.irradiance, _SUN_DISTANCE**2)
        light = Bulb(light.direction * _SUN_DISTANCE, _SUN_DISTANCE * light.angle / 2, tuple(intensity))
        width = 0.0
    else:
        width = float(np.linalg.norm(light.edge_u + light.edge_v)) if isinstance(light, Panel) else 2 * light.radius
    count = int(np.clip(most * np.sqrt(width / _WIDE), max(2, most // 6), most))
    # A lattice in which no two points share a row or a column, so that shadows fade in even steps.
    u, v = (np.arange(count) + 0.5) / count, (np.argsort(np.argsort(np.arange(count) * _GOLDEN % 1)) + 0.5) / count
    if isinstance(light, Panel):
        points = light.centre + np.outer(u - 0.5, light.edge_u) + np.outer(v - 0.5, light.edge_v)
        normal = np.cross(light.edge_u, light.edge_v)
        area = float(np.linalg.norm(normal))
        normal, intensity = normal / area, np.multiply(light.radiance, area)
    else:
        ring = np.sqrt(1 - (2 * u - 1) ** 2)
        sphere = np.c_[ring * np.cos(2 * np.pi * v), ring * np.sin(2 * np.pi * v), 2 * u - 1]
        # Shrunk so that, seen from any side, the points spread as widely as an even disc does.
        points = light.centre + np.sqrt(0.75) * light.radius * (sphere - sphere.mean(0))
        normal, area, intensity = np.zeros(3), 1e-3, np.array(light.intensity)
    color = (intensity / (np.pi * count)).astype(np.float32)
    return LightPoints(points.astype(np.float32), normal.astype(np.float32), area / (np.pi * count), color)


class Rays(NamedTuple):
    receivers: np.ndarray  # (R,) positions in the list of receivers
    points: np.ndarray  # (R,) which of the light's points
    origins: np.ndarray
    directions: np.ndarray  # they end at the light
    weights: np.ndarray


EVERYWHERE = np.array([[[-1e6] * 3, [1e6] * 3]], np.float32)


def rays_to(
    light: LightPoints, positions: np.ndarray, normals: np.ndarray, allowed: np.ndarray | None, through: np.ndarray
) -> Rays:
    """Rays from (N, 3) float32 receivers, kept where `allowed` has the point's bit and they cross a (B, 2, 3) box."""
    if allowed is None:
        allowed = np.full(len(positions), 2**32 - 1, np.uint32)
    return Rays(*_rays(light.points, light.normal, light.softening, positions, normals, allowed, through))


def total_weights(light: LightPoints, positions: np.ndarray, normals: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """(N,): for each receiver, the sum of the weights of its allowed rays."""
    return _total_weights(light.points.T.copy(), light.normal, light.softening, positions, normals, allowed)


def light_on(origins: np.ndarray, normals: np.ndarray, sources: list[LightPoints], casters: list[Caster]) -> np.ndarray:
    """(N, 3): the direct light on surface points, roughly, from a few points of each source."""
    light = np.zeros((len(origins), 3))
    for source in sources:
        few = source._replace(points=source.points[:: max(1, len(source.points) // 4)].copy())
        rays = rays_to(few, origins, normals, None, EVERYWHERE)
        clear = ~np.any([caster.blocked(rays.origins, rays.directions) for caster in casters], axis=0)
        weight = np.bincount(rays.receivers, clear * rays.weights, len(origins))
        light += np.outer(weight, source.color * len(source.points) / len(few.points))
    return light


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _rays(
    points: np.ndarray,
    light_normal: np.ndarray,
    softening: float,
    positions: np.ndarray,
    normals: np.ndarray,
    allowed: np.ndarray,
    boxes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    most = len(positions) * len(points)
    receivers, chosen, weights = np.empty(most, np.int32), np.empty(most, np.uint8), np.empty(most, np.float32)
    origins, directions = np.empty((most, 3), np.float32), np.empty((most, 3), np.float32)
    one_sided = (light_normal != 0).any()
    count = 0
    for n in range(len(positions)):
        if allowed[n] == 0:
            continue
        x, y, z = positions[n, 0], positions[n, 1], positions[n, 2]
        for k in range(len(points)):
            dx, dy, dz = points[k, 0] - x, points[k, 1] - y, points[k, 2] - z
            if not (allowed[n] >> k) & 1 or not _crosses(boxes, x, y, z, dx, dy, dz):
                continue
            weight = _weight(dx, dy, dz, normals[n], light_normal, one_sided, softening)
            if weight > 0:
                receivers[count], chosen[count], weights[count] = n, k, weight
                origins[count, 0], origins[count, 1], origins[count, 2] = x, y, z
                directions[count, 0], directions[count, 1], directions[count, 2] = dx, dy, dz
                count += 1
    return receivers[:count], chosen[:count], origins[:count], directions[:count], weights[:count]


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _total_weights(
    points: np.ndarray,
    light_normal: np.ndarray,
    softening: float,
    positions: np.ndarray,
    normals: np.ndarray,
    allowed: np.ndarray,
) -> np.ndarray:
    """`points` is (3, K)."""
    totals = np.zeros(len(positions), np.float32)
    one_sided = (light_normal != 0).any()
    for n in np.flatnonzero(allowed):
        x, y, z, normal, total = positions[n, 0], positions[n, 1], positions[n, 2], normals[n], np.float32(0)
        for k in range(points.shape[1]):
            dx, dy, dz = points[0, k] - x, points[1, k] - y, points[2, k] - z
            total += np.float32((allowed[n] >> k) & 1) * _weight(dx, dy, dz, normal, light_normal, one_sided, softening)
        totals[n] = total
    return totals


@numba.njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _weight(
    dx: float, dy: float, dz: float, normal: np.ndarray, light_normal: np.ndarray, one_sided: bool, softening: float
) -> float:
    squared, zero = dx * dx + dy * dy + dz * dz + np.float32(1e-12), np.float32(0)
    length = np.sqrt(squared)
    facing = dx * normal[0] + dy * normal[1] + dz * normal[2]
    shining = -(dx * light_normal[0] + dy * light_normal[1] + dz * light_normal[2]) if one_sided else length
    softened = squared * (squared + np.float32(softening))
    return max(facing, zero) * max(shining, zero) / softened  # type: ignore[return-value]


@numba.njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _crosses(boxes: np.ndarray, x: float, y: float, z: float, dx: float, dy: float, dz: float) -> bool:
    """The separating-axis test of an infinite line against boxes, which needs no division."""
    for b in range(len(boxes)):
        ex, ey, ez = boxes[b, 1, 0] - boxes[b, 0, 0], boxes[b, 1, 1] - boxes[b, 0, 1], boxes[b, 1, 2] - boxes[b, 0, 2]
        cx, cy = boxes[b, 1, 0] + boxes[b, 0, 0] - x - x, boxes[b, 1, 1] + boxes[b, 0, 1] - y - y
        cz = boxes[b, 1, 2] + boxes[b, 0, 2] - z - z
        if (
            abs(cx * dy - cy * dx) <= ex * abs(dy) + ey * abs(dx)
            and abs(cy * dz - cz * dy) <= ey * abs(dz) + ez * abs(dy)
            and abs(cz * dx - cx * dz) <= ez * abs(dx) + ex * abs(dz)
        ):
            return True
    return False
