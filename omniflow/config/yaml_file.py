"""Reading users' YAML safely, and checking it against typed models."""

import re
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from omniflow.config.base import fold
from omniflow.errors import InputError

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 50_000  # an alias counts as all that it stands for

Model = TypeVar("Model", bound=BaseModel)


class Section(dict[Any, Any]):
    """A mapping that knows where each key was written."""

    def __init__(self, items: dict[Any, Any] | None = None, places: dict[Any, str] | None = None) -> None:
        super().__init__(items or {})
        self.places = dict(places or {})


def read_yaml(path: Path) -> Any:
    """The plain data in a file; None where it is empty."""
    return parse_yaml(read_text(path), str(path))


def read_text(path: Path) -> str:
    """A small text file that a user named."""
    try:
        if path.is_char_device() or path.is_fifo() or path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: not a plain file of at most {MAX_BYTES // 10**6} MB")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def parse_yaml(text: str, name: str) -> Any:
    """Scalars follow YAML 1.2: 1e-3 is a number, 010 is ten, and dates and `no` are text."""
    if len(text) > MAX_BYTES:
        raise InputError(f"{name}: longer than {MAX_BYTES // 10**6} MB")
    try:
        loader = _Loader(text.expandtabs(4))
        loader.name = name
        return loader.get_single_data()
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{name}{line}: {', '.join(filter(None, [error.context, error.problem]))[:200]}") from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError, OverflowError) as error:  # such as `!!int x`
        raise InputError(f"{name}: not valid YAML: {str(error).splitlines()[0][:200]}") from None


def validate(model: type[Model], data: Any, name: str) -> Model:
    """`data` as a `model`, or an error that names the first fault and its place."""
    try:
        return model.model_validate({} if data is None else data)
    except ValidationError as error:
        # A misspelt key is the cause of a missing one. Of a union's branches, the one that got furthest was meant.
        fault = max(error.errors(), key=lambda fault: (fault["type"] == "key", len(fault["loc"])))
    steps = (*fault["loc"], fault["ctx"]["key"]) if fault["type"] == "key" else fault["loc"]
    place, keys = _locate(data, steps, name)
    cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if fault["type"] == "missing":
        keys, cause = [*keys, str(steps[-1])], "this key is required"
    elif fault["type"] == "model_type":
        cause = "should be a section of `key: value` lines"
    if not isinstance(fault["input"], dict) and fault["type"] != "value_error":
        cause += f", not {repr(fault['input'])[:60]}"
    key = ".".join(keys)[:120]
    if place.startswith("--") and fold(place).endswith(fold(key)):  # the flag already says it
        key = ""
    raise InputError(": ".join(filter(None, [place, key, cause])))


def _locate(data: Any, steps: tuple[int | str, ...], place: str) -> tuple[str, list[str]]:
    """Follow pydantic's steps through the data, passing over those that only name a union's branch."""
    keys = []
    for step in steps:
        if isinstance(data, list | tuple) and isinstance(step, int) and step < len(data):
            key: Any = step
        elif isinstance(data, dict) and (written := [key for key in data if fold(key) == fold(step)]):
            key = written[-1]
            place = getattr(data, "places", {}).get(key, place)
        else:
            continue
        keys.append(str(key))
        data = data[key]
    return place, keys


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]
    yaml_constructors: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        tag: make
        for tag, make in yaml.SafeLoader.yaml_constructors.items()
        if tag is None or tag.endswith((":null", ":bool", ":float", ":str", ":seq"))
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = self._deepest = self._values = 0
        self._extents: dict[yaml.Node | None, tuple[int, int]] = {}  # of finished nodes: values and levels

    def compose_node(self, parent: Any, index: Any) -> Any:
        mark = self.peek_event().start_mark
        values, deepest = self._values, self._deepest
        self._depth += 1
        self._deepest = self._depth
        self._check_limits(mark)
        is_alias = self.check_event(yaml.AliasEvent)
        node = super().compose_node(parent, index)
        if not is_alias:
            self._values += 1
            self._extents[node] = (self._values - values, self._deepest - self._depth)
            self._check_keys(node)
        elif node in self._extents:
            self._values += self._extents[node][0]
            self._deepest += self._extents[node][1]
        else:
            raise yaml.MarkedYAMLError(problem="an alias stands inside its own anchor", problem_mark=mark)
        self._check_limits(mark)
        self._depth -= 1
        self._deepest = max(deepest, self._deepest)
        return node

    def _check_limits(self, mark: Any) -> None:
        if self._deepest > MAX_DEPTH:
            raise yaml.MarkedYAMLError(problem=f"nested deeper than {MAX_DEPTH} levels", problem_mark=mark)
        if self._values > MAX_VALUES:
            raise yaml.MarkedYAMLError(problem=f"over {MAX_VALUES:,} values, counting aliases", problem_mark=mark)

    @staticmethod
    def _check_keys(node: yaml.Node | None) -> None:
        lines: dict[str, int] = {}
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem="a key must be a plain word", problem_mark=key.start_mark)
            if key.value in lines:
                problem = f"duplicate key '{key.value}', first given on line {lines[key.value]}"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            lines[key.value] = key.start_mark.line + 1

    def _construct_section(self, node: yaml.MappingNode) -> Section:
        items = self.construct_mapping(node, deep=True)
        places = {self.construct_object(key): f"{self.name}, line {key.start_mark.line + 1}" for key, _ in node.value}
        return Section(items, places)


_TAG = "tag:yaml.org,2002:"
_Loader.add_constructor(_TAG + "map", _Loader._construct_section)
_Loader.add_constructor(_TAG + "int", lambda loader, node: int(node.value))
for _kind, _pattern in {
    "null": r"~|null|",
    "bool": r"true|false",
    "int": r"[-+]?[0-9]+(_[0-9]{3})*",
    "float": r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|\.inf)|\.nan",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(_TAG + _kind, re.compile(f"({_pattern})$", re.IGNORECASE), None)
