"""The materials of one room, drawn so that they go together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from omniflow.geometry.mesh import Color, Material, Mesh
from omniflow.rooms.textures import patterns, pictures, surfaces
from omniflow.rooms.textures.fields import linear, pick, rgb, shaded
from omniflow.rooms.textures.own import TextureFile

MAX_ALBEDO = 0.85
NEUTRALS = ("8d8a85", "b3aa9a", "55565a", "c9c2b4", "6e655b", "3a3b3f", "9c9486")
LINENS = ("e4e1d9", "d9dbdd", "dcd3c2", "c5ccd3")
LACQUERS = ("e6e4de", "e6e4de", "dedbd0", "d5d6d4", "3b3a3a", "a9aeab")
GOODS = ("a33a32", "2f4f7f", "d9d6cc", "2a2a2c", "c9a23f", "4a7056", "e2e0da", "7f9db3", "b86b3c", "6b6c70", "5d3a3f")
CLOTHES = ("26293a", "3d5273", "1f1f21", "8b8d90", "d8d5cf", "6f2f33", "4f5842", "a88f6f", "b9858a")
VARIANTS = 4  # of each kind of picture or pattern in a room


@dataclass(frozen=True, eq=False)
class Finish(Material):
    span: tuple[float, float] = (1.0, 1.0)  # metres that one repeat of the texture covers


def at_true_scale(mesh: Mesh) -> Mesh:
    """Turn UVs in metres into repeats of each face's texture."""
    spans = np.array([m.span if isinstance(m, Finish) else (1, 1) for m in mesh.materials], np.float32)
    return replace(mesh, uv=mesh.uv / spans[mesh.face_materials, None])


def as_color(values: np.ndarray) -> Color:
    red, green, blue = map(float, values)
    return red, green, blue


def textured(image: np.ndarray, width: float | None = None, roughness: float = 0.8, specular: float = 0.0) -> Finish:
    """An image with row 0 at its top, tiled every `width` metres, or else for a shape that shows it once."""
    span = (width, width * image.shape[0] / image.shape[1]) if width else (1.0, 1.0)
    level = min(1.0, MAX_ALBEDO / max(float(linear(image.max())), 0.01))
    return Finish((level, level, level), cv2.flip(image, 0), roughness, specular, span=span)


class Style:
    """Materials are made once and shared, as each costs the renderer time."""

    def __init__(
        self, rng: np.random.Generator, fabrics: Sequence[str], own: Sequence[TextureFile], own_share: float
    ) -> None:
        self._rng, self._own, self._own_share = rng, own, own_share
        self._made: dict[tuple, Finish] = {}
        self._weave = patterns.weave(rng)
        self._grain = surfaces.grain(rng)
        self._plaster = surfaces.mottle(rng, 0.009, 0.005)
        self.accents = [pick(rng, fabrics) for _ in range(3)]
        self.wood, self.other_wood = (self._new_wood() for _ in range(2))
        self.white = self.plastic("e6e5e0")
        self.black = self.plastic("222224")
        self.grey = self.plastic("8f9194")
        self.steel = Finish((0.58, 0.58, 0.57), roughness=0.38, specular=0.5, metallic=0.8)
        self.metal = pick(rng, (self.steel, self.black, self.black))
        self.lacquer = self.plastic(pick(rng, LACQUERS))
        self.carcass = pick(rng, (self.wood, self.wood, self.lacquer))
        self.kitchen_front = pick(rng, (self.white, self.lacquer, self.wood, self.plastic(self.accents[0])))
        stone = shaded(rgb(pick(rng, ("3d3d3f", "8a8781", "cfcabf", "5d564f"))), surfaces.mottle(rng, 0.04, 0.07))
        self.worktop = pick(rng, (self.other_wood, *[textured(stone, 0.7, 0.4, 0.35)] * 2))
        glaze = shaded(rgb(pick(rng, (*LINENS, *self.accents))), surfaces.tiling(rng, 256, 8, 4, 0.75, 0.03))
        self.wall_tiles = textured(glaze, 0.8, 0.35, 0.4)
        self.upholstery = self.own("fabric") or self.cloth(pick(rng, (*NEUTRALS, *self.accents)))
        self.seat_cover = self.cloth(self.accents[0])
        self.curtain = pick(rng, (self.pattern(), self.cloth(pick(rng, LINENS)), self.fabric()))

    def own(self, use: str, roughness: float = 0.8, specular: float = 0.0) -> Finish | None:
        """Now and then, one of the user's textures."""
        files = [file for file in self._own if file.use == use]
        if not files or self._rng.random() >= self._own_share:
            return None
        file = pick(self._rng, files)
        width = None if use in ("rug", "picture") else file.width
        return self._once((file,), lambda: textured(file.load(), width, roughness, specular))

    def plastic(self, colour: str) -> Finish:
        return self._once(("plastic", colour), lambda: Finish(as_color(_albedo(colour)), None, 0.42, 0.35))

    def matte(self, colour: str) -> Finish:
        return self._once(("matte", colour), lambda: Finish(as_color(_albedo(colour))))

    def cloth(self, colour: str) -> Finish:
        return self._once(("cloth", colour), lambda: textured(shaded(rgb(colour), self._weave), 0.6))

    def paint(self, colour: str) -> Finish:
        return self._once(("paint", colour), lambda: textured(shaded(rgb(colour), self._plaster), 2.5))

    def goods(self) -> Finish:
        """Any of the colours that books, mugs and packets come in."""
        return self.matte(pick(self._rng, GOODS))

    def garment(self) -> Finish:
        return self.cloth(pick(self._rng, CLOTHES))

    def linen(self) -> Finish:
        return self.cloth(pick(self._rng, LINENS))

    def fabric(self) -> Finish:
        return self.cloth(pick(self._rng, (*self.accents, *self.accents, *NEUTRALS[:4])))

    def pattern(self) -> Finish:
        def make() -> Finish:
            ground = pick(self._rng, (*LINENS, *self.accents))
            image = patterns.printed(self._rng, ground, [c for c in (*self.accents, LINENS[0]) if c != ground])
            return textured(shaded(image, self._weave), self._rng.uniform(0.3, 0.55))

        return self.own("fabric") or self._once(("pattern", self._rng.integers(VARIANTS)), make)

    def wallpaper(self, colour: str) -> Finish:
        image = patterns.printed(self._rng, colour, self.accents)
        strength = self._rng.uniform(0.15, 0.45)
        return textured(cv2.addWeighted(image, strength, shaded(rgb(colour), self._plaster), 1 - strength, 0), 0.53)

    def floor(self, name: str) -> Finish:
        image, span = surfaces.FLOORS[name](self._rng)
        sheen = (0.9, 0.0) if name.startswith("carpet") else (self._rng.uniform(0.4, 0.55), 0.3)
        return self.own("floor", 0.55, 0.2) or textured(image, span, *sheen)

    def rug(self) -> Finish:
        return self.own("rug") or textured(patterns.rug(self._rng, self.accents))

    def art(self) -> Finish:
        return self.own("picture") or textured(pictures.art(self._rng))

    def shown(self, draw: Callable[[np.random.Generator], np.ndarray]) -> Finish:
        """One of a few pictures from a function in `textures.pictures`."""
        return self._once((draw, self._rng.integers(VARIANTS)), lambda: textured(draw(self._rng)))

    def _new_wood(self) -> Finish:
        image = shaded(rgb(pick(self._rng, surfaces.WOODS)), self._grain)
        return self.own("wood", 0.45, 0.3) or textured(image, 1.1, 0.45, 0.3)

    def _once(self, key: tuple, make: Callable[[], Finish]) -> Finish:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]


def _albedo(colour: str) -> np.ndarray:
    return np.minimum(linear(rgb(colour)), MAX_ALBEDO)
