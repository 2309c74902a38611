"""One of several models, in a fusion or a comparison: a recipe to train, or a finished run."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field

from omniflow.config.base import Settings, fold, suggest
from omniflow.config.load import assign_all
from omniflow.config.presets import models
from omniflow.config.yaml_file import Section, validate
from omniflow.conventions import Device, Modality
from omniflow.dataset.files import fingerprint
from omniflow.errors import InputError
from omniflow.home import expanded
from omniflow.learn.model import MODEL_FILE, Model, load_model, model_path
from omniflow.learn.recipes import EPOCHS, Recipe, Shared, read_recipe
from omniflow.learn.recognizer import recognizer_class
from omniflow.learn.training import train


class Member(BaseModel, frozen=True):
    name: str
    kind: str
    needs: tuple[Modality, ...]
    recipe: Any = None  # a `Recipe`; the rest is for a finished run, which counts by its contents
    run: Path | None = Field(None, exclude=True)
    sha256: str | None = None
    actions: tuple[str, ...] | None = None

    @classmethod
    def of_run(cls, run: Path, name: str) -> Self:
        model = load_model(run, "cpu")
        about = {"sha256": fingerprint(model_path(run))["sha256"], "actions": model.card.actions}
        return cls(name=name, kind=model.card.kind, needs=model.recognizer.needs, run=run, **about)

    def model(self, data: Path, folder: Path, device: Device) -> Model:
        """A recipe is trained, or resumed, under its name in `folder`."""
        return load_model(self.run, device) if self.run else train(self.recipe, data, folder / self.name, device)


class _Listed(Settings):
    members: tuple[str, ...] = Field(min_length=2, max_length=16)


def read_members(
    sources: Sequence[str], assignments: Iterable[str] = (), folder: Path = Path(), in_fusion: bool = False
) -> list[Member]:
    """Each source is a preset, a recipe's file, a run or a model file. Relative paths start from `folder`.

    `NAME.KEY=VALUE` changes the member of that name, and any other assignment every network.
    """
    paths = [models().get(fold(source)) or folder / expanded(source) for source in sources]
    names = [_name(path) for path in paths]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"two models are called {twice}; name each once, or rename one")
    assignments = list(assignments)
    members, unused = [], [each for each in assignments if not each.startswith(EPOCHS)]
    for source, path, name in zip(sources, paths, names, strict=True):
        if path.is_dir() or path.suffix.lower() == ".safetensors":
            members.append(Member.of_run(path, name))
            if in_fusion and members[-1].kind == "fusion":
                raise InputError(f"members: {path} is itself a fusion; list its members instead")
            continue
        if not path.exists():
            raise InputError(f"{path}: no such file, run or model preset; {suggest(source, models())}")
        recipe = read_recipe(path, in_fusion=in_fusion)
        shared = [each for each in assignments if each.partition(".")[0] not in names and _takes(recipe, each)]
        own = [each for each in assignments if each.startswith(f"{name}.")]
        if shared or own:
            recipe = read_recipe(path, [*shared, *(each.removeprefix(f"{name}.") for each in own)])
        unused = [each for each in unused if each not in shared + own]
        members.append(Member(name=name, kind=recipe.kind, needs=recipe.options.needs, recipe=recipe))
    if unused:
        raise InputError(f"--set {unused[0][:60]}: no network that is still to train takes this; write MODEL.KEY=VALUE")
    return members


def with_members(data: Section, path: Path, assignments: Iterable[str]) -> Section:
    """A fusion's recipe with its members read. The assignments that are not its own go on to them."""
    keys = {*Shared.model_fields, *recognizer_class("fusion", path).Options.model_fields}
    passed_on = []
    for assignment in assignments:
        if fold(assignment.partition("=")[0].partition(".")[0]) in keys:
            assign_all(data, [assignment])
        else:
            passed_on.append(assignment)
    key = next((key for key in data if fold(key) == "members"), "members")
    sources = validate(_Listed, Section({key: data.get(key, ())}, data.places), str(path)).members
    typed = data.places.get(key, "").startswith("--")
    data[key] = read_members(sources, passed_on, Path() if typed else path.parent, in_fusion=True)
    return data


def _name(path: Path) -> str:
    """A run's own model file goes by the run's name."""
    if path.name == MODEL_FILE:
        path = path.parent
    return path.resolve().name if path.is_dir() else path.stem


def _takes(recipe: Recipe, assignment: str) -> bool:
    """Only an RGB stream is adapted."""
    suits = "rgb" in recipe.options.needs or not assignment.startswith("steps.Adapt.")
    return suits and recipe.kind in ("network", "fusion")
