"""Chooses an outfit. Lengths are on the template body, and colours are sRGB."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np

from omniflow.config.avatars import AvatarSettings, Bottom, Top
from omniflow.people.physique import Physique
from omniflow.people.template import WAIST, WRIST

Choice = TypeVar("Choice")
Pattern = Literal["plain", "striped", "pinstriped", "checked", "dotted", "denim", "knit"]
Collar = Literal["none", "folded", "standing", "hood"]
Palette = Mapping[tuple[int, int, int], float]

# fmt: off
_TOP_COLORS: Palette = {
    (38, 38, 42): 5, (222, 221, 215): 4, (140, 141, 144): 3, (78, 80, 85): 3, (42, 52, 84): 4, (152, 178, 206): 3,
    (58, 98, 156): 2, (160, 44, 46): 1.5, (108, 42, 54): 1.5, (88, 98, 68): 1.5, (48, 92, 72): 1, (196, 180, 152): 2,
    (108, 82, 62): 1, (212, 160, 168): 1, (204, 166, 70): 0.7, (52, 124, 132): 0.8, (108, 80, 132): 0.7,
    (202, 108, 58): 0.5,
}
_DARK_COLORS: Palette = {
    (36, 36, 39): 5, (68, 69, 73): 3, (126, 126, 128): 2, (40, 47, 70): 3, (178, 160, 128): 2.5, (86, 88, 64): 1.2,
    (92, 70, 54): 1.2, (204, 198, 184): 0.7, (96, 44, 50): 0.4,
}
_DENIM_COLORS: Palette = {(46, 58, 86): 3, (66, 88, 124): 3, (112, 136, 166): 1.5, (48, 49, 54): 1.2}
_SHOE_COLORS: Palette = {
    (34, 33, 34): 5, (218, 216, 210): 3, (92, 60, 40): 2.5, (120, 121, 125): 2, (44, 54, 82): 1.2, (160, 124, 86): 1,
    (140, 46, 46): 0.4,
}
# fmt: on


@dataclass(frozen=True, eq=False)
class Fabric:
    pattern: Pattern
    color: np.ndarray
    accent: np.ndarray


@dataclass(frozen=True)
class UpperGarment:
    kind: Top
    fabric: Fabric
    ease: float  # metres between it and the skin
    hem: float  # height
    sleeve: float  # along the arm
    collar: Collar = "none"
    neck_depth: float = 0.0
    opening: float = 0.0  # half the gap down an open front


@dataclass(frozen=True)
class LowerGarment:
    kind: Bottom
    fabric: Fabric
    hem: float
    looseness: float  # 0 to 1


@dataclass(frozen=True, eq=False)
class Outfit:
    top: UpperGarment
    jacket: UpperGarment | None
    bottom: LowerGarment
    belt: bool
    shoes: np.ndarray
    socks: np.ndarray
    sock_height: float


def draw_outfit(settings: AvatarSettings, person: Physique, rng: np.random.Generator) -> Outfit:
    young = 1.0 if person.age < 55 else 0.35
    tops: dict[Top, float] = {"t_shirt": 3 * young, "polo": 0.8, "shirt": 2, "sweater": 2, "hoodie": young, "jacket": 2}
    bottoms: dict[Bottom, float] = {"trousers": 3, "jeans": 4 * young, "shorts": 1.2 * young}
    bottom = _draw_bottom(pick(rng, bottoms | {"skirt": 2.5 * person.female}, settings.bottoms), person, rng)
    kind, jacket = pick(rng, tops, settings.tops), None
    if kind == "jacket":
        jacket, kind = _draw_top(kind, person, rng), pick(rng, {"t_shirt": 2, "shirt": 1})
    top = _draw_top(kind, person, rng)
    tucked = rng.random() < {"shirt": 0.6, "polo": 0.3, "t_shirt": 0.12}.get(kind, 0)
    if tucked:
        top = replace(top, hem=WAIST, ease=0.009)
    if jacket:  # only a strip of the top shows
        top = replace(top, sleeve=jacket.sleeve, hem=max(top.hem, jacket.hem + 0.02), ease=0.009, collar="none")
    socks = draw_color({(215, 214, 208): 1, (40, 40, 44): 2, (120, 120, 124): 1}, rng)
    sock_height = rng.uniform(0.11, 0.19) if rng.random() < 0.5 and bottom.kind != "skirt" else 0.0
    return Outfit(top, jacket, bottom, tucked and rng.random() < 0.8, draw_color(_SHOE_COLORS, rng), socks, sock_height)


def pick(rng: np.random.Generator, odds: Mapping[Choice, float], allowed: Sequence[Choice] | None = None) -> Choice:
    """One of the `allowed` keys by their odds, or evenly if none of them has any."""
    options = [option for option in odds if allowed is None or option in allowed]
    weights = np.array([odds[option] for option in options]) + 1e-9
    return options[rng.choice(len(options), p=weights / weights.sum())]


def draw_color(palette: Palette, rng: np.random.Generator) -> np.ndarray:
    return np.clip(np.array(pick(rng, palette)) * rng.uniform(0.9, 1.08) * rng.uniform(0.97, 1.03, 3), 0, 232)


def _draw_top(kind: Top, person: Physique, rng: np.random.Generator) -> UpperGarment:
    short, rolled, long = rng.uniform(0.12, 0.19), rng.uniform(0.27, 0.34), WRIST - rng.uniform(0.005, 0.025)
    hem, ease = rng.uniform(0.84, 0.91), rng.uniform(0.01, 0.016)
    scoop = rng.uniform(0, 0.06 if person.female else 0.015)
    if kind == "jacket":
        fabric = _draw_fabric({"plain": 5, "denim": 1, "checked": 0.5, "knit": 1.5}, _DARK_COLORS, rng, bright=0.35)
        collar: Collar = pick(rng, {"folded": 3, "standing": 2, "hood": 1})
        opening = rng.uniform(0.03, 0.07) * (rng.random() < 0.7)
        return UpperGarment(kind, fabric, ease + 0.012, hem - 0.015, long, collar, 0.02, opening)
    if kind in ("sweater", "hoodie"):
        fabric = _draw_fabric({"knit": 4, "plain": 3, "striped": 1.2 * (kind == "sweater")}, _TOP_COLORS, rng)
        return UpperGarment(kind, fabric, ease + 0.005, hem, long, "hood" if kind == "hoodie" else "none", scoop / 2)
    if kind == "shirt":
        patterns: dict[Pattern, float] = {"plain": 3, "checked": 4, "pinstriped": 1.5, "denim": 0.5}
        fabric = _draw_fabric(patterns | {"dotted": 2.0 * person.female}, _TOP_COLORS, rng)
        return UpperGarment(kind, fabric, ease, hem, pick(rng, {long: 4, rolled: 1.5, short: 1}), "folded", 0.025)
    fabric = _draw_fabric({"plain": 5, "striped": 1.5, "knit": 1}, _TOP_COLORS, rng)
    if kind == "polo":
        return UpperGarment(kind, fabric, ease, hem, short, "folded", 0.02)
    return UpperGarment(kind, fabric, ease, hem, pick(rng, {short: 4, long: 1}), "none", scoop)


def _draw_bottom(kind: Bottom, person: Physique, rng: np.random.Generator) -> LowerGarment:
    looseness = rng.uniform(0, 0.8) if person.female else rng.uniform(0.4, 1)
    if kind == "skirt":
        fabric = _draw_fabric({"plain": 4, "checked": 1.5, "dotted": 1.5, "denim": 1}, _DARK_COLORS, rng, bright=0.4)
        return LowerGarment(kind, fabric, rng.uniform(0.28, 0.46 if person.age > 55 else 0.58), looseness)
    if kind == "shorts":
        fabric = _draw_fabric({"plain": 4, "checked": 0.6, "denim": 1.5}, _DARK_COLORS, rng, bright=0.2)
        return LowerGarment(kind, fabric, rng.uniform(0.48, 0.62 if person.female else 0.55), looseness)
    fabric = _draw_fabric({"denim": 1} if kind == "jeans" else {"plain": 6, "knit": 1}, _DARK_COLORS, rng)
    return LowerGarment(kind, fabric, rng.uniform(0.07, 0.1), looseness)


def _draw_fabric(odds: dict[Pattern, float], palette: Palette, rng: np.random.Generator, bright: float = 0) -> Fabric:
    pattern = pick(rng, odds)
    color = draw_color(_DENIM_COLORS if pattern == "denim" else _TOP_COLORS if rng.random() < bright else palette, rng)
    contrasting = {key: share for key, share in _TOP_COLORS.items() if abs(np.mean(key) - color.mean()) > 45}
    return Fabric(pattern, color, draw_color(contrasting, rng))
