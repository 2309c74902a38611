"""A config's list of steps, made ready to run."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from mmaction.registry import TRANSFORMS

from omniflow.config.base import suggest
from omniflow.config.yaml_file import validate
from omniflow.conventions import Modality
from omniflow.errors import InputError
from omniflow.learn.networks.picture_steps import Adapt
from omniflow.learn.networks.steps import Results, Step


def own_steps() -> dict[str, type[Step]]:
    return {name: step for name, step in TRANSFORMS.module_dict.items() if isinstance(step, type(Step))}


class Pipeline:
    def __init__(self, steps: Sequence[Mapping[str, Any]], foreign: bool = False) -> None:
        """`foreign` allows other packages' steps. They could do anything, so a model file may not name them."""
        self._steps = [_build(dict(step), foreign) for step in steps]
        own = [step for step in self._steps if isinstance(step, Step)]
        self.needs: tuple[Modality, ...] = tuple(modality for step in own for modality in step.needs)

    @cached_property
    def adapted_to(self) -> tuple[str, ...]:
        """Reads the target frames, which only training may do: a model file works without them."""
        targets = [step.targets for step in self._steps if isinstance(step, Adapt)]
        return tuple(mark for each in targets if each is not None for mark in each.fingerprints)

    def __call__(self, results: Results) -> Results:
        for step in self._steps:
            results = step(results)
        return results


def _build(step: dict[str, Any], foreign: bool) -> Callable[[Results], Results]:
    name, own = step.get("type"), own_steps()
    if name in own:
        return validate(own[name], {key: value for key, value in step.items() if key != "type"}, f"steps.{name}")
    if foreign and TRANSFORMS.get(str(name)):
        return TRANSFORMS.build(step)
    raise InputError(f"pipeline: {str(name)[:60]!r} is not one of OmniFlow's steps; {suggest(name, own)}")
