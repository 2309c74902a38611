"""What the classic recognizers have in common."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import Field
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from omniflow.config.base import Settings
from omniflow.conventions import Device, Modality, mirror_image
from omniflow.dataset.parallel import with_progress
from omniflow.errors import InputError
from omniflow.learn.examples import require
from omniflow.learn.recognizer import Arrays, Job, Recognizer
from omniflow.learn.subject import Subject
from omniflow.seeding import stream

_BATCH = 64


class ClassicOptions(Settings):
    mirror: bool = True  # also learn from each clip's mirror image
    most_clips: int = Field(4000, ge=2, le=10_000)  # the time grows with the square of this

    @property
    def needs(self) -> tuple[Modality, ...]:
        raise NotImplementedError


@dataclass(frozen=True)
class Samples:
    descriptions: Sequence[Any]
    labels: np.ndarray
    performers: np.ndarray  # a number for each


class Classic(Recognizer):
    """Describes each subject, and turns descriptions into logits with a few stored arrays."""

    def __init__(self, options: Any, arrays: Arrays) -> None:
        self.options, self.arrays = options, arrays

    @property
    def needs(self) -> tuple[Modality, ...]:
        return self.options.needs

    @classmethod
    def train(cls, options: ClassicOptions, job: Job) -> Self:
        require(job.examples, options.needs)
        examples = [job.examples[at] for at in _evenly([each.action for each in job.examples], options.most_clips)]
        untrained, rows = cls(options, {}), []
        for example in with_progress(examples, "Describing", len(examples)):
            if (description := untrained.describe(example.subject)) is not None:
                rows.append((description, example.action, example.performer))
                if options.mirror and mirror_image(example.action) in job.actions:
                    rows.append((cls.mirrored(description), mirror_image(example.action), example.performer))
        if unseen := set(job.actions) - {row[1] for row in rows}:
            raise InputError(f"{job.data}: no training clip of {min(unseen)} shows its person for two frames")
        descriptions, actions, performers = zip(*rows, strict=True)
        labels = np.array([job.actions.index(action) for action in actions])
        return cls(options, untrained.fit(Samples(descriptions, labels, np.unique(performers, return_inverse=True)[1])))

    def scores(self, subjects: Sequence[Subject]) -> np.ndarray:
        logits = np.zeros((len(subjects), len(self.arrays["counts"])))
        for start in range(0, len(subjects), _BATCH):
            described = enumerate(map(self.describe, subjects[start : start + _BATCH]), start)
            if seen := {at: description for at, description in described if description is not None}:
                logits[list(seen)] = self.logits(list(seen.values()))
        return softmax(logits * self.arrays["sharpness"], axis=1)

    def store(self) -> tuple[dict[str, Any], Arrays]:
        return self.options.model_dump(mode="json"), self.arrays

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, device: Device) -> Self:
        restored = cls(cls.Options.model_validate(settings), arrays)
        trial = restored.logits([restored.blank()]) * arrays["sharpness"].item()
        if trial.shape != (1, len(arrays["counts"])) or not np.isfinite(trial).all():
            raise ValueError("its arrays do not fit together")
        return restored

    def describe(self, subject: Subject) -> Any:
        """None where the person is not seen."""
        raise NotImplementedError

    def blank(self) -> Any:
        """Any description of the right shape."""
        raise NotImplementedError

    @staticmethod
    def mirrored(description: Any) -> Any:
        raise NotImplementedError

    def fit(self, samples: Samples) -> Arrays:
        """With `counts`, one for each action, and the `sharpness` that makes logits into probabilities."""
        raise NotImplementedError

    def logits(self, descriptions: Sequence[Any]) -> np.ndarray:
        raise NotImplementedError


def calibrate(samples: Samples, logits_of: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    """The factor on logits that best fits some performers, when `logits_of(kept, held)` learns from the others."""
    held = np.zeros(len(samples.labels), bool)
    for performer in stream(0, "calibration").permutation(samples.performers.max() + 1):
        more = held | (samples.performers == performer)
        if held.mean() < 0.25 and more.mean() < 0.5 and set(samples.labels[~more]) == set(samples.labels):
            held = more
    if not held.any():
        return np.ones(1)
    logits, truth = logits_of(np.flatnonzero(~held), np.flatnonzero(held)), samples.labels[held]

    def loss(log_factor: float) -> float:
        return -log_softmax(np.exp(log_factor) * logits, axis=1)[np.arange(len(truth)), truth].mean()

    return np.exp([minimize_scalar(loss, bounds=(-5, 5)).x])


def _evenly(actions: Sequence[str], most: int) -> np.ndarray:
    """The positions of at most `most`, with the actions taking turns."""
    counts, turns = Counter[str](), []
    for action in actions:
        turns.append(counts[action])
        counts[action] += 1
    return np.sort(np.argsort(turns, kind="stable")[: max(most, len(counts))])
