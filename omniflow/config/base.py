"""What all settings share: unknown keys are refused, and keys and choices may be typed in any letter case."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import PydanticCustomError


def fold(word: object) -> str:
    """The one spelling of `Clips-Per-Room`, `clips per room` and `clips_per_room`."""
    return str(word).strip().lower().replace("-", "_").replace(" ", "_")


def suggest(word: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    known = list(known)
    nearest = get_close_matches(fold(word)[:100], known, n=1)
    return f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(known)}"


def parts(annotation: Any) -> Iterator[Any]:
    """A type and every type inside it, short of other models' fields."""
    yield annotation
    if get_origin(annotation) is not Literal:
        inner = get_args(annotation)
        for part in inner[:1] if get_origin(annotation) is Annotated else inner:
            yield from parts(part)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _accept_as_typed(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        names = {fold(name): name for name in fields}
        clean: dict[str, Any] = {}
        for key, value in data.items():
            name = key if key in fields else names.get(fold(key))
            if name is None:
                if cls.model_config["extra"] == "forbid":
                    raise _key_error(key, f"unknown key; {suggest(key, fields)}")
                clean[key] = value
            elif name in clean:
                raise _key_error(key, "this key is given twice")
            elif value is not None or not isinstance(fields[name].default, BaseModel):  # a heading with nothing below
                clean[name] = _tidy(value, fields[name].annotation)
        return clean


def _key_error(key: object, cause: str) -> PydanticCustomError:
    return PydanticCustomError("key", "{cause}", {"key": str(key), "cause": cause})


@cache
def _choices(annotation: Any) -> dict[str, str]:
    literals = [part for part in parts(annotation) if get_origin(part) is Literal]
    return {fold(choice): choice for part in literals for choice in get_args(part) if isinstance(choice, str)}


def _tidy(value: Any, annotation: Any) -> Any:
    """Spell choices as the model does, and take a lone value where a list of any length is wanted."""
    choices = _choices(annotation)
    wanted = next((part for part in parts(annotation) if get_args(part)[-1:] == (...,)), None)
    if wanted is not None and annotation in (wanted, wanted | None) and isinstance(value, str | int | float):
        value = value.split(",") if choices and isinstance(value, str) else [value]

    def spell(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return [spell(inner) for inner in item]
        if isinstance(item, dict) and choices:
            return {spell(key): spell(inner) for key, inner in item.items()}
        if isinstance(item, int | float) and Path in parts(annotation):  # a folder named 2024
            return str(item)
        return choices.get(fold(item), item) if isinstance(item, str) else item

    return spell(value)
