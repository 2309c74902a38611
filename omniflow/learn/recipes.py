"""What to train: a preset, an MMAction2 config or a YAML file, with the command line on top."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from omniflow.config.base import Settings, fold, suggest
from omniflow.config.load import assign_all
from omniflow.config.presets import models
from omniflow.config.yaml_file import Section, read_yaml, validate
from omniflow.errors import InputError
from omniflow.learn.recognizer import recognizer_class

EPOCHS = "train_cfg.max_epochs="  # what --epochs sets. A recognizer without epochs passes over it


class Shared(Settings):
    """The keys of every recipe."""

    kind: str
    merge: dict[str, tuple[str, ...] | str] = {}  # noqa: RUF012

    @property
    def groups(self) -> dict[str, tuple[str, ...]]:
        return {
            group: tuple(members.split(",")) if isinstance(members, str) else members
            for group, members in self.merge.items()
        }


@dataclass(frozen=True)
class Recipe:
    name: str
    kind: str
    merge: dict[str, tuple[str, ...]]
    options: Any  # the kind's `Options`


def with_epochs(epochs: int | None, assignments: Iterable[str] | None) -> list[str]:
    return [*([] if epochs is None else [f"{EPOCHS}{epochs}"]), *(assignments or ())]


def read_recipe(source: str | Path, assignments: Iterable[str] = (), in_fusion: bool = False) -> Recipe:
    """`source` is a preset's name or a file. `KEY=VALUE` assignments override it."""
    path = models().get(fold(source), Path(source))
    if not path.is_file():
        raise InputError(f"{source}: no such file or model preset; {suggest(source, models())}")
    if path.suffix.lower() == ".py":
        from omniflow.learn.networks.config_file import read_network_config

        config = read_network_config(path, assignments)
        data = Section({"kind": "network", "merge": config.get("merge") or {}, "config": config})
    else:
        data = read_yaml(path)
        if not isinstance(data, Section):
            raise InputError(f"{path}: should hold `key: value` lines")
        if not any(fold(key) == "kind" and fold(value) == "fusion" for key, value in data.items()):
            assign_all(data, (each for each in assignments if not each.startswith(EPOCHS)))
        elif in_fusion:
            raise InputError(f"members: {path} is itself a fusion; list its members instead")
        else:
            from omniflow.learn.members import with_members

            data = with_members(data, path, assignments)
    common = {key: data.pop(key) for key in list(data) if fold(key) in Shared.model_fields}
    shared = validate(Shared, Section(common, data.places), str(path))
    options = validate(recognizer_class(fold(shared.kind), path).Options, data, str(path))
    return Recipe(path.stem, fold(shared.kind), shared.groups, options)
