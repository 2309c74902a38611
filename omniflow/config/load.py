"""One `Config` from a file or a preset, with the command line on top."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from omniflow.config.base import fold, parts, suggest
from omniflow.config.generate import NAMED_MOTION, Config
from omniflow.config.presets import presets
from omniflow.config.yaml_file import MAX_DEPTH, Section, parse_yaml, read_yaml, validate
from omniflow.errors import InputError
from omniflow.home import expanded

PathChange = Callable[[Path], Path]
# Keys whose entries are names or paths, each with the test for a path. Any other path has the type Path.
_NAMES_OR_PATHS: dict[str, Callable[[str], bool]] = {
    "motion": lambda entry: fold(entry) not in NAMED_MOTION,
    "templates": lambda entry: bool(Path(entry).suffix),
}


def load_config(
    source: str | Path | None = None, flags: Mapping[str, Any] | None = None, assignments: Iterable[str] = ()
) -> Config:
    """`source` is a file or a preset's name. `flags` override it, and `KEY=VALUE` assignments override both."""
    data = Section() if source is None else _read(source)
    for key, value in (flags or {}).items():
        _assign(data, [key], value, "--" + key.replace("_", "-"))
    assign_all(data, assignments)
    return validate(Config, change_paths(data, expanded), str(source or "settings"))


def assign_all(data: Section, assignments: Iterable[str]) -> None:
    for key, value, place in map(parse_assignment, assignments):
        _assign(data, key.split("."), value, place)


def parse_assignment(assignment: str) -> tuple[str, Any, str]:
    """The key and value of `--set KEY=VALUE`, and its place for messages."""
    key, equals, text = assignment.partition("=")
    place = f"--set {key[:120]}"
    if not equals or not key or key.count(".") >= MAX_DEPTH:
        raise InputError(f"{place}: write KEY=VALUE, such as storage.rgb=png")
    return key, parse_yaml(text, place), place


def change_paths(data: dict[str, Any], change: PathChange) -> Section:
    """A config's plain data, with `change` applied to every path in it."""
    return _changed(data, Config, change)


def _read(source: str | Path) -> Section:
    path = Path(source)
    preset = presets().get(fold(source))  # first: the name must not depend on what the current folder holds
    if preset is None and not path.exists():
        raise InputError(f"{source}: no such file or preset; {suggest(source, presets())}")
    data = read_yaml(preset or path)
    if data is None:
        return Section()
    if not isinstance(data, Section):
        raise InputError(f"{source}: should hold `key: value` lines")
    return data if preset else change_paths(data, lambda named: path.parent / expanded(named))


def _changed(value: Any, annotation: Any, change: PathChange, key: str = "") -> Any:
    types = list(parts(annotation))
    if isinstance(value, list | tuple):
        return [_changed(item, annotation, change, key) for item in value]
    if isinstance(value, dict):
        models = [part for part in types if isinstance(part, type) and issubclass(part, BaseModel)]
        fields = {name: field.annotation for model in models for name, field in model.model_fields.items()}
        inner = {name: _changed(item, fields.get(fold(name)), change, fold(name)) for name, item in value.items()}
        return Section(inner, getattr(value, "places", None))
    is_path = _NAMES_OR_PATHS.get(key) if str in types else None
    if value is None or not (is_path(str(value)) if is_path else Path in types):
        return value
    path = str(change(Path(str(value))))
    return f"./{path}" if is_path and not is_path(path) else path  # a folder that is itself called cmu


def _assign(section: Section, keys: list[Any], value: Any, place: str) -> None:
    """Set a nested key, whichever way the file spelt it. Its neighbours stay."""
    key = next((written for written in section if fold(written) == fold(keys[0])), keys[0])
    section.places[key] = place
    if len(keys) == 1 and not (isinstance(value, dict) and value):
        section[key] = value
        return
    old = section.get(key)
    section[key] = Section(old, old.places) if isinstance(old, Section) else Section()  # a copy: it may be an alias
    if len(keys) > 1:
        _assign(section[key], keys[1:], value, place)
    else:
        for inner, item in value.items():
            _assign(section[key], [inner], item, place)
