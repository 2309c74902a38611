"""What a model file or a checkpoint says about its recognizer and its training clips."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from omniflow.learn.classes import Merge
from omniflow.learn.examples import Example, actions_of
from omniflow.learn.movement import least_movement


class Card(BaseModel, frozen=True):
    version: Literal[1] = 1
    name: str
    kind: str
    actions: tuple[str, ...] = Field(min_length=1)
    merge: dict[str, tuple[str, ...]]
    seconds: float = Field(gt=0, allow_inf_nan=False)  # the usual length of a training clip
    fps: float = Field(gt=0, allow_inf_nan=False)
    seen: tuple[str, ...]  # the performers and rooms of the training clips
    movement: dict[str, float] = Field(default_factory=dict)  # the least of each action, for `predict`
    settings: dict[str, Any] = Field(default_factory=dict)

    @classmethod
    def of(cls, name: str, kind: str, merge: Merge, trained_on: Sequence[Example]) -> "Card":
        clips = [example.clip for example in trained_on]
        return cls(
            name=name,
            kind=kind,
            actions=actions_of(trained_on),
            merge={group: tuple(members) for group, members in merge.items()},
            seconds=float(np.median([len(clip) / clip.fps for clip in clips])),
            fps=float(np.median([clip.fps for clip in clips])),
            movement=least_movement(trained_on),
            seen=tuple(sorted({name for example in trained_on for name in example.identities})),
        )

    def having_seen(self, more: Iterable[str]) -> "Card":
        return self.model_copy(update={"seen": tuple(sorted({*self.seen, *more}))})
