"""What every kind of action recognizer offers. A new kind is one class, and one line in `_KINDS`."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Self

import numpy as np

from omniflow.config.base import Settings, suggest
from omniflow.conventions import Device, Modality
from omniflow.errors import InputError
from omniflow.learn.card import Card
from omniflow.learn.examples import Example
from omniflow.learn.subject import Subject

Arrays = dict[str, np.ndarray]

# By name, since the networks take seconds to import.
_KINDS = {
    "network": "networks.network:Network",
    "fusion": "fusion:Fusion",
    "skeleton_svm": "classic.skeleton_svm:SkeletonSvm",
    "silhouettes": "classic.silhouettes:Silhouettes",
}


@dataclass(frozen=True)
class Job:
    data: Path
    out: Path  # exists, and holds what an unfinished run of the same job left
    examples: Sequence[Example]  # the training split
    card: Card  # of those
    device: Device = "auto"

    @property
    def actions(self) -> tuple[str, ...]:
        return self.card.actions


class Recognizer(ABC):
    Options: ClassVar[type[Settings]]  # a recipe's keys, beside `kind` and `merge`, and a property `needs`

    @property
    def adapted_to(self) -> tuple[str, ...]:
        """Fingerprints of the unlabelled frames that it saw, which no scored clip may hold."""
        return ()

    @property
    def also_seen(self) -> tuple[str, ...]:
        """Just after training: the performers and rooms that it learnt from, beyond those of its job."""
        return ()

    @property
    @abstractmethod
    def needs(self) -> tuple[Modality, ...]:
        """What a subject must hold."""

    @classmethod
    @abstractmethod
    def train(cls, options: Any, job: Job) -> Self:
        """`options` is an `Options`. Check the examples with `examples.require` first."""

    @abstractmethod
    def scores(self, subjects: Sequence[Subject]) -> np.ndarray:
        """(N, actions) probabilities. A subject who is never seen gets equal ones."""

    @abstractmethod
    def store(self) -> tuple[dict[str, Any], Arrays]:
        """Plain JSON and numeric arrays, from which `restore` makes the same recognizer in any later release."""

    @classmethod
    @abstractmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, device: Device) -> Self:
        """Both come from a file that nobody vouches for. Where they do not fit, raise `ValueError` or `KeyError`."""


def recognizer_class(kind: object, place: object) -> type[Recognizer]:
    if not isinstance(kind, str) or kind not in _KINDS:
        raise InputError(f"{place}: kind: no recognizer is called {str(kind)[:60]!r}; {suggest(kind, _KINDS)}")
    return _imported(f"omniflow.learn.{_KINDS[kind]}")


@cache
def _imported(name: str) -> type[Recognizer]:
    """torch's modules hold a host of lasting objects, which the collector would search again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return resolve_name(name)
    finally:
        gc.freeze()
        if collecting:
            gc.enable()
