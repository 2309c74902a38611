"""The classes that a model answers with: its actions, or groups of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from omniflow.config.base import fold, suggest
from omniflow.conventions import FALLS
from omniflow.errors import InputError
from omniflow.learn.examples import Example

REST = "rest"  # in a group: every action that no other group names
Merge = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Classes:
    """Models always learn the single actions. A group's score is the sum of its actions'."""

    names: tuple[str, ...]
    of_action: dict[str, int]  # the model's actions, in the order of its scores

    @classmethod
    def of(cls, actions: Sequence[str], merge: Merge) -> "Classes":
        spelt = {fold(action): action for action in actions}
        groups: dict[str, str] = {}
        for group, members in merge.items():
            for member in members:
                action = spelt.get(fold(member), fold(member))
                if action not in actions and action != REST:
                    raise InputError(f"merge.{group}: the data has no action '{member}'; {suggest(member, actions)}")
                if groups.setdefault(action, group) != group:
                    raise InputError(f"merge: '{member}' is in both {groups[action]} and {group}")
        named = {action: groups.get(action, groups.get(REST, action)) for action in actions}
        names = tuple(sorted(set(named.values())))
        return cls(names, {action: names.index(name) for action, name in named.items()})

    def merged(self, scores: np.ndarray) -> np.ndarray:
        """(N, actions) -> (N, classes)"""
        return scores @ np.eye(len(self.names))[list(self.of_action.values())]

    def right_answers(self, example: Example) -> list[int]:
        """Empty for an action that the model does not know. The first is the example's row in a confusion matrix."""
        names = map(fold, (example.action, *example.counts_as))
        return list(dict.fromkeys(self._known[name] for name in names if name in self._known))

    @cached_property
    def _known(self) -> dict[str, int]:
        classes = {fold(name): index for index, name in enumerate(self.names)}
        return classes | {fold(action): index for action, index in self.of_action.items()}

    @property
    def falls(self) -> np.ndarray:
        """(classes,) bool: those called `fall` or `falls`, and those that hold nothing else."""
        others = {index for action, index in self.of_action.items() if not _is_fall(action)}
        return np.array([fold(name) in ("fall", "falls") or at not in others for at, name in enumerate(self.names)])


def _is_fall(action: str) -> bool:
    return fold(action) in FALLS or fold(action).split("_")[0] in ("fall", "falls", "falling")


def parse_merge(groups: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """From `CLASS=ACTION,ACTION` texts."""
    merge: dict[str, tuple[str, ...]] = {}
    for group in groups:
        name, _, members = (part.strip() for part in group.partition("="))
        if not name or not members:
            raise InputError(f"--merge {group[:60]}: write CLASS=ACTION,ACTION, such as fall=fall_on_face,rugpull")
        merge[name] = (*merge.get(name, ()), *members.split(","))
    return merge
