"""How much accuracy a model loses when only the background of a performance changes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from omniflow.conventions import SEEN
from omniflow.dataset.reader import Clip
from omniflow.errors import InputError
from omniflow.learn.examples import Example, require
from omniflow.learn.model import Model
from omniflow.learn.scoring import interval
from omniflow.learn.subject import Subject
from omniflow.learn.testing import fit_to_score

Showings = dict[str, Example]  # one performance, by background


def performances(examples: Sequence[Example], data: Path) -> list[Showings]:
    """Those that are shown in every background; where any have captured motion, only those."""
    grouped = defaultdict[int, Showings](dict)
    for example in examples:
        if "background" in (details := example.clip.details):
            grouped[details["performance"]][details["background"]] = example
    most = max(map(len, grouped.values()), default=0)
    whole = [each for each in grouped.values() if len(each) == most > 1 and "bare" in each]
    if not whole:
        raise InputError(
            f"{data}: no test performance is shown both bare and in another background; "
            "`omniflow generate background` makes such a set"
        )
    return [each for each in whole if each["bare"].captured] or whole


def background_test(model: Model, data: Path) -> dict[str, Any]:
    """Mean class `accuracy` in each background, and its `drop` from the bare room with a 95% `interval`."""
    examples, _ = fit_to_score(model.card, model.recognizer.adapted_to, data, "test")
    require(examples, model.recognizer.needs)
    shown = performances(examples, data)
    answers = [model.classes.right_answers(each["bare"]) for each in shown]
    truth = np.array([right[0] for right in answers])
    takes = np.unique([each["bare"].take for each in shown], return_inverse=True)[1]
    correct = {}
    for name in shown[0]:
        guesses = model.scores([disturbed(each[name], each["bare"]) for each in shown]).argmax(axis=1)
        correct[name] = np.array([guess in right for guess, right in zip(guesses, answers, strict=True)], float)
    accuracy = {
        name: float(np.mean([hits[truth == at].mean() for at in np.unique(truth)])) for name, hits in correct.items()
    }
    others = [name for name in correct if name != "bare"]
    return {
        "performances": len(shown),
        "takes": int(takes.max()) + 1,
        "accuracy": accuracy,
        "drop": {name: accuracy["bare"] - accuracy[name] for name in others},
        "interval": {name: interval(truth, correct["bare"] - correct[name], takes) for name in others},
    }


def disturbed(example: Example, bare: Example) -> Subject:
    """True labels would hide the background. So joints that it covers are lost, and bystanders join the mask."""
    subject, clip = example.subject, example.clip
    if subject.keypoints is not None:
        here, there = (each.store.keypoint_arrays["keypoints"][:, 0, :, 2] == SEEN for each in (clip, bare.clip))
        keypoints = subject.keypoints.copy()
        keypoints[there & ~here, 2] = 0
        subject = replace(subject, keypoints=keypoints)
    if len(clip.people) > len(bare.clip.people):
        subject = replace(subject, film=[_Crowded(clip, at) for at in range(len(clip))])  # type: ignore[misc]
    return subject


@dataclass(frozen=True)
class _Crowded:
    """A frame in which all people within the first one's box count as the first, as in background subtraction."""

    clip: Clip
    position: int

    def __getattr__(self, name: str) -> Any:
        return getattr(self.clip[self.position], name)

    @property
    def instances(self) -> np.ndarray | None:
        if (instances := self.clip[self.position].instances) is not None:
            x, y, width, height = self.clip.store.boxes[self.position, 0]
            box = instances[y : y + height, x : x + width]
            box[(box > 0) & (box <= len(self.clip.people))] = 1
        return instances
