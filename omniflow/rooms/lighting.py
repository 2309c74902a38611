"""Switch a room's windows, fixtures, lamps and screens on or off for one kind of lighting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from omniflow.config.rooms import Lighting
from omniflow.geometry.lights import Bulb, Light, Panel, Sun
from omniflow.geometry.mesh import Item, Material
from omniflow.rooms.pieces import Source
from omniflow.rooms.style import as_color
from omniflow.rooms.textures.fields import pick

MAX_LIGHTS = 6
DEFAULT_SHARES: dict[Lighting, float] = {
    "daylight": 0.18,
    "sun": 0.16,
    "ceiling": 0.24,
    "mixed": 0.28,
    "lamps": 0.08,
    "night": 0.03,
    "infrared": 0.03,
}
# Flux for each square metre of the room's surfaces that gives a white floor a radiance of about 0.5.
NORMAL_FLUX = {"window": 0.68, "ceiling": 0.58, "lamp": 1.3}
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
WAVELENGTHS = np.array([610e-9, 550e-9, 465e-9])


def draw_lighting(choices: Sequence[Lighting] | None, rng: np.random.Generator) -> Lighting:
    if choices:
        return pick(rng, choices)
    return list(DEFAULT_SHARES)[rng.choice(len(DEFAULT_SHARES), p=list(DEFAULT_SHARES.values()))]


def tint(kelvin: float) -> np.ndarray:
    """A black body's linear colour, with luminance 1 and white at 6500 K, from three wavelengths."""
    colour = np.expm1(0.014388 / (WAVELENGTHS * 6500)) / np.expm1(0.014388 / (WAVELENGTHS * kelvin))
    return colour / (colour @ LUMINANCE)


def light_room(
    lighting: Lighting, items: Sequence[Item], sources: Sequence[Source], surface: float, rng: np.random.Generator
) -> tuple[tuple[Item, ...], tuple[Light, ...]]:
    """The items with their glowing parts lit, and the lights. `surface` is the area of floor, walls and ceiling."""
    windows, ceiling, lamps, screens = (
        [source for source in sources if source.role == role] for role in ("window", "ceiling", "lamp", "screen")
    )
    by_day = lighting in ("daylight", "sun", "mixed")
    sky, warm, neutral = (tint(rng.uniform(*kelvin)) for kelvin in ((5800, 7200), (2700, 3300), (3400, 5200)))
    dim = (lamps or ceiling)[:1]
    circuits = {  # each: its sources, its share of normal light and its colour
        "daylight": [(windows[:MAX_LIGHTS] or ceiling, 1.0, sky)],
        "sun": [(windows[: MAX_LIGHTS - 1] or ceiling, 0.8, sky)],
        "ceiling": [(ceiling, 1.0, neutral)],
        "lamps": [(lamps[:3] or ceiling, 0.7, warm)],
        "mixed": [(windows[:3], 0.45, sky), (ceiling, 0.55, neutral), (lamps[: rng.integers(2)], 0.06, warm)],
        "night": [(dim, 0.035, warm), (windows[:1], 0.015, tint(6500))],
        "infrared": [(windows[:1] or dim, 0.004, np.ones(3))],
    }[lighting]

    lights: list[Light] = []
    dusk = {"ceiling": 0.25, "lamps": 0.06, "night": 0.02}.get(lighting, 0.004) * rng.uniform(0.05, 1)
    outside = rng.uniform(1.2, 2.6) * sky if by_day else dusk * tint(rng.uniform(4000, 6000))
    glows = {window.material: _glowing(window.material, outside) for window in windows}
    for members, share, colour in circuits:
        members = members[: MAX_LIGHTS - len(lights)]
        sizes = np.array([_area(source) if source.role == "window" else 1.0 for source in members])
        for source, size in zip(members, sizes, strict=True):
            lights.append(_light(source, NORMAL_FLUX[source.role] * surface * share * size / sizes.sum() * colour))
            if source.role != "window":
                glows[source.material] = _glowing(source.material, colour * (2.5 if share > 0.05 else 0.4))
    if lighting == "sun" and windows:
        lights.append(_sun(pick(rng, windows), rng))
    for screen in screens:
        dark = replace(screen.material, color=(0.006, 0.006, 0.007), texture=None)
        glows[screen.material] = dark if lighting in ("night", "infrared") else replace(screen.material, glow=0.45)
    lit = [replace(i, mesh=replace(i.mesh, materials=tuple(glows.get(m, m) for m in i.mesh.materials))) for i in items]
    return tuple(lit), tuple(lights)


def _area(source: Source) -> float:
    return float(np.linalg.norm(np.cross(*source.size)))


def _light(source: Source, flux: np.ndarray) -> Light:
    if source.size.ndim:
        return Panel(source.centre, source.size[0], source.size[1], as_color(flux / (np.pi * _area(source))))
    return Bulb(source.centre, float(source.size), as_color(flux / (4 * np.pi)))


def _glowing(material: Material, light: np.ndarray) -> Material:
    return replace(material, color=as_color(material.color * light / light.max()), glow=float(light.max()))


def _sun(window: Source, rng: np.random.Generator) -> Sun:
    inward = np.cross(*window.size)
    azimuth, height = np.arctan2(-inward[1], -inward[0]) + rng.uniform(-0.8, 0.8), rng.uniform(0.35, 0.85)
    direction = np.array([np.cos(azimuth) * np.cos(height), np.sin(azimuth) * np.cos(height), np.sin(height)])
    return Sun(direction, as_color(rng.uniform(5, 10) * tint(rng.uniform(4800, 5600))))
