"""A subject whose flow is estimated from its pictures, as it must be in real footage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from omniflow.imports.estimators import DIS
from omniflow.learn.subject import Pictures, Subject


def flow_between(first: np.ndarray, second: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """0 outside the image circle, as stored flow is."""
    return DIS.flows(first[None], second[None])[0] * valid[..., None]


def with_estimated_flow(subject: Subject) -> Subject:
    assert subject.film is not None
    return replace(subject, film=_Film(subject.film, subject.camera.valid))


@dataclass(frozen=True)
class _Film(Sequence[Pictures]):
    frames: Sequence[Pictures]
    valid: np.ndarray

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, position: Any) -> Any:
        return _Frame(self, range(len(self))[position])


@dataclass(frozen=True)
class _Frame:
    film: _Film
    position: int

    def __getattr__(self, name: str) -> Any:
        return getattr(self.film.frames[self.position], name)

    @property
    def flow_forward(self) -> np.ndarray | None:
        if self.position + 1 == len(self.film):
            return None
        first, second = (np.asarray(self.film.frames[self.position + step].rgb) for step in (0, 1))
        return flow_between(first, second, self.film.valid)
