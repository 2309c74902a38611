"""Room templates: the YAML files in `blender_scenes`, and users' copies of them."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from omniflow.config.base import Settings, fold, suggest
from omniflow.config.yaml_file import read_yaml, validate
from omniflow.errors import InputError
from omniflow.rooms import furniture  # noqa: F401  (fills KINDS)
from omniflow.rooms.pieces import KINDS
from omniflow.rooms.textures.surfaces import FLOORS

Bound = TypeVar("Bound")


def _as_pair(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


def _ordered(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError(f"give the smaller number first, not {list(pair)}")
    return pair


def _one_of(known: dict[str, Any]) -> AfterValidator:
    def check(name: str) -> str:
        if fold(name) not in known:
            raise ValueError(f"unknown name '{name[:60]}'; {suggest(name, known)}")
        return fold(name)

    return AfterValidator(check)


def _standing(name: str) -> str:
    if KINDS[name][0].hangs:
        raise ValueError(f"'{name}' hangs on a wall: give it an entry of its own, or `at: above`")
    return name


def _colour(value: Any) -> str:
    digits = str(value).strip().removeprefix("#").lower()
    if not isinstance(value, str | int) or len(digits) != 6 or digits.strip("0123456789abcdef"):
        raise ValueError("a colour is six hex digits in quotes, such as '#e6e2d8'")
    return digits


Range = Annotated[tuple[Bound, Bound], BeforeValidator(_as_pair), AfterValidator(_ordered)]
Share = Annotated[float, Field(ge=0, le=1)]
KindName = Annotated[str, _one_of(KINDS)]
StandingKind = Annotated[KindName, AfterValidator(_standing)]
Colour = Annotated[str, BeforeValidator(_colour)]


class Entry(Settings):
    kind: tuple[KindName, ...] = Field(min_length=1)
    count: Range[Annotated[int, Field(ge=0, le=30)]] = (1, 1)
    chance: Share = 1.0
    top: tuple[StandingKind, ...] = Field((), max_length=30)
    clutter: tuple[StandingKind, ...] = ()
    companions: tuple["Companion", ...] = Field((), alias="with", max_length=30)


class Companion(Entry):
    at: Literal["front", "beside", "behind", "across", "seat", "around", "above", "under"]
    gap: float = Field(0.04, ge=-2, le=3)

    @model_validator(mode="after")
    def _can_be_there(self) -> Self:
        for name in self.kind:
            if self.at != "above":
                _standing(name)
            elif not KINDS[name][0].hangs:
                raise ValueError(f"'{name}' does not hang on a wall, so it cannot be above; see `top`")
        return self


class Furniture(Entry):
    place: tuple[Literal["wall", "wall_end", "near_wall", "corner", "open", "anywhere"], ...] = Field(
        ("wall",), min_length=1
    )
    facing: KindName | None = None


class Template(Settings):
    width: Range[Annotated[float, Field(ge=2, le=30)]] = (4.6, 5.4)
    length: Range[Annotated[float, Field(ge=2, le=30)]] = (5.2, 6.2)
    height: Range[Annotated[float, Field(ge=2.2, le=8)]] = (2.45, 2.9)
    l_shaped: Share = 0.3
    windows: Range[Annotated[int, Field(ge=1, le=3)]] = (1, 2)
    doors: Range[Annotated[int, Field(ge=1, le=3)]] = (1, 1)
    curtains: Share = 0.8
    floors: tuple[Annotated[str, _one_of(FLOORS)], ...] = Field(("planks",), min_length=1)
    walls: tuple[Literal["plaster", "accent", "wallpaper", "dado"], ...] = Field(("plaster",), min_length=1)
    wall_colours: tuple[Colour, ...] = Field(("e6e3dc",), min_length=1)
    fabric_colours: tuple[Colour, ...] = Field(("5b6f85", "8a4a3c", "7d8a6e"), min_length=1)
    ceiling_lights: tuple[Literal["dome", "drum", "panel"], ...] = Field(("dome",), min_length=1)
    furniture: tuple[Furniture, ...] = Field((), max_length=200)


def read_template(path: Path) -> Template:
    data = read_yaml(path)
    if not data:
        raise InputError(f"{path}: the template is empty")
    return validate(Template, data, str(path))
