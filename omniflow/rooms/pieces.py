"""Pieces of furniture, the table of their kinds, and the builder that each kind's function is handed.

A piece's front is +Y and it stands on z = 0. One that hangs on a wall is built at its height.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material, Mesh, join, transform_points
from omniflow.geometry.shapes import ORIGIN, Vector
from omniflow.rooms.space import FLAT, upright_boxes
from omniflow.rooms.style import Style, at_true_scale
from omniflow.rooms.textures.fields import Option, pick

# How a thing is left on a top: anyhow, turned to the front, along the back, or in the middle of the back.
Stance = Literal["loose", "facing", "back", "middle"]
Role = Literal["window", "ceiling", "lamp", "screen"]


@dataclass(frozen=True)
class Kind:
    name: str
    category: str
    clear: float = 0.0  # metres of floor kept open in front
    hangs: bool = False
    stance: Stance = "loose"


@dataclass(frozen=True, eq=False)
class Source:
    """A part that may shine: a sphere (one number in `size`) or a rectangle (its two edges, as in a `Panel`)."""

    role: Role
    material: Material  # the one that glows when it is on
    centre: np.ndarray
    size: np.ndarray

    def transformed(self, matrix: np.ndarray) -> "Source":
        size = self.size @ matrix[:3, :3].T if self.size.ndim else self.size
        return Source(self.role, self.material, transform_points(matrix, self.centre), size)


@dataclass(frozen=True, eq=False)
class Piece:
    kind: Kind
    mesh: Mesh
    parts: np.ndarray  # (N, 7) boxes, as in `space`
    tops: tuple[np.ndarray, ...]  # x, y, half width, half depth and height of each place to leave things on
    sources: tuple[Source, ...]

    @cached_property
    def box(self) -> np.ndarray:
        return upright_boxes(self.mesh.vertices.min(axis=0), self.mesh.vertices.max(axis=0))

    @cached_property
    def body(self) -> np.ndarray:
        """The box that others keep out of. A rug's lies under the floor, where it meets only walls and other rugs."""
        return self.box - np.array([0, 0, 0, 0, 0, 1, 1]) * 2 * FLAT * (self.kind.category == "rug")

    @cached_property
    def foot(self) -> np.ndarray:
        """The box of what it stands on."""
        lowest = self.mesh.vertices[self.mesh.vertices[:, 2] < self.box[5] + 0.005]
        return upright_boxes(lowest.min(axis=0), lowest.max(axis=0))


class Builder:
    """Collects the parts of one piece."""

    def __init__(self, style: Style, rng: np.random.Generator) -> None:
        self.style, self.rng = style, rng
        self._parts: list[Mesh] = []
        self._tops: list[np.ndarray] = []
        self._sources: list[Source] = []

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def count(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high + 1))

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def pick(self, *options: Option) -> Option:
        return pick(self.rng, options)

    def add(self, mesh: Mesh, at: Vector = ORIGIN, *, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> None:
        """Add a part, turned about the axes and then moved. A positive `x` leans it back."""
        self._parts.append(shapes.posed(mesh, at, x=x, y=y, z=z))

    def box(self, size: Vector, material: Material, at: Vector = ORIGIN, bevel: float = 0.004) -> None:
        self._parts.append(shapes.box(size, material, at, bevel))

    def cushion(self, size: Vector, material: Material, at: Vector, radius: float = 0.04, puff: float = 0.0) -> None:
        self._parts.append(shapes.cushion(size, material, at, radius, puff))

    def lathe(self, profile: ArrayLike, material: Material, at: Vector = ORIGIN, sides: int = 14) -> None:
        self._parts.append(shapes.lathe(profile, material, at, sides))

    def cylinder(self, radius: float, height: float, material: Material, at: Vector = ORIGIN, sides: int = 12) -> None:
        self._parts.append(shapes.cylinder(radius, height, material, at, sides=sides))

    def tube(self, path: ArrayLike, radius: ArrayLike, material: Material, bend: float = 0.05) -> None:
        self._parts.append(shapes.tube(path, radius, material, bend=bend))

    def front(self, width: float, height: float, material: Material, at: Vector) -> None:
        """An upright picture that faces the front; `at` is the middle of its lower edge."""
        self._parts.append(upright_picture(width, height, material, at))

    def face_up(self, width: float, depth: float, material: Material, at: Vector, turn: float = 0.0) -> None:
        """A level picture to be read from the front; `at` is its middle."""
        self.add(shapes.picture((width / 2, depth / 2, 0), (-width, 0, 0), (0, -depth, 0), material), at, z=turn)

    def legs(self, width: float, depth: float, height: float, material: Material, thickness: float = 0.04) -> None:
        """Four legs within a rectangle: square, or round and tapered."""
        radius = thickness / 2
        square = self.chance(0.5)
        leg = (
            shapes.box((thickness, thickness, height), material)
            if square
            else shapes.cylinder(0.6 * radius, height, material, top=radius, sides=8)
        )
        for x, y in corners(width / 2 - radius, depth / 2 - radius):
            self.add(leg, (x, y, 0))

    def top(self, width: float, depth: float, at: Vector) -> None:
        """Offer a level rectangle to leave things on."""
        self._tops.append(np.array([at[0], at[1], width / 2, depth / 2, at[2]]))

    def source(self, role: Role, material: Material, centre: Vector, size: ArrayLike = 0.0) -> None:
        self._sources.append(Source(role, material, np.array(centre, float), np.array(size, float)))

    def finish(self, kind: Kind) -> Piece:
        mesh = at_true_scale(join(self._parts))
        starts = np.cumsum([0, *(len(part.vertices) for part in self._parts[:-1])])
        parts = upright_boxes(np.minimum.reduceat(mesh.vertices, starts), np.maximum.reduceat(mesh.vertices, starts))
        return Piece(kind, mesh, parts, tuple(self._tops), tuple(self._sources))


Recipe = Callable[[Builder], None]
KINDS: dict[str, tuple[Kind, Recipe]] = {}


def kind(
    category: str, clear: float = 0.0, hangs: bool = False, stance: Stance = "loose"
) -> Callable[[Recipe], Recipe]:
    """Make a function's name a kind that templates can ask for."""

    def register(recipe: Recipe) -> Recipe:
        KINDS[recipe.__name__] = Kind(recipe.__name__, category, clear, hangs, stance), recipe
        return recipe

    return register


def build(name: str, style: Style, rng: np.random.Generator) -> Piece:
    traits, recipe = KINDS[name]
    builder = Builder(style, rng)
    recipe(builder)
    piece = builder.finish(traits)
    piece.mesh.vertices[:, 2] = np.maximum(piece.mesh.vertices[:, 2], 0)  # cuts slanted legs level
    return piece


def corners(x: float, y: float) -> list[tuple[float, float]]:
    return [(-x, -y), (x, -y), (x, y), (-x, y)]


def upright_picture(width: float, height: float, material: Material, at: Vector = ORIGIN) -> Mesh:
    return shapes.picture((at[0] + width / 2, at[1], at[2]), (-width, 0, 0), (0, 0, height), material)
