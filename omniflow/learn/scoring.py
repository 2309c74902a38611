"""Accuracy figures from class scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from omniflow.learn.classes import Classes
from omniflow.learn.examples import Example
from omniflow.seeding import stream

_RESAMPLES = 2000


def score(classes: Classes, examples: Sequence[Example], scores: np.ndarray) -> dict[str, Any]:
    """Plain JSON. Where there is captured motion, only that makes the headline, and `builtin` holds the rest.

    `scores` is (examples, classes), and the model must know an answer for every example.
    """
    captured = np.array([example.captured for example in examples])

    def part(chosen: np.ndarray) -> dict[str, Any]:
        return _figures(classes, [examples[at] for at in np.flatnonzero(chosen)], scores[chosen])

    if not captured.any():
        return {"motion": "builtin"} | part(~captured)
    return {"motion": "captured"} | part(captured) | ({} if captured.all() else {"builtin": part(~captured)})


def _figures(classes: Classes, examples: Sequence[Example], scores: np.ndarray) -> dict[str, Any]:
    count = len(classes.names)
    answers = [classes.right_answers(example) for example in examples]
    ranking = np.argsort(-scores, axis=1, kind="stable")
    rank = np.array([np.isin(order, right).argmax() for order, right in zip(ranking, answers, strict=True)])
    truth, correct = np.array([right[0] for right in answers]), rank == 0
    guess = np.where(correct, truth, ranking[:, 0])  # any right answer lies on the diagonal
    confusion = np.zeros((count, count), int)
    np.add.at(confusion, (truth, guess), 1)
    recall = {classes.names[at]: float(correct[truth == at].mean()) for at in np.unique(truth)}
    actions = np.array([example.action for example in examples])
    takes = np.unique([example.take for example in examples], return_inverse=True)[1]
    fell, alarm = classes.falls[truth], classes.falls[guess]
    return {
        "clips": len(examples),
        "takes": int(takes.max()) + 1,
        "top1": float(correct.mean()),
        "top5": float((rank < 5).mean()) if count > 5 else None,
        "mean_class_accuracy": float(np.mean(list(recall.values()))),
        "interval": interval(truth, correct, takes),
        "fall_recall": float(alarm[fell].mean()) if fell.any() else None,
        "false_alarms": float(alarm[~fell].mean()) if classes.falls.any() and not fell.all() else None,
        "recall": recall,
        "recall_by_action": {str(action): float(correct[actions == action].mean()) for action in np.unique(actions)},
        "classes": list(classes.names),
        "confusion": confusion.tolist(),
    }


def interval(truth: np.ndarray, correct: np.ndarray, takes: np.ndarray) -> list[float]:
    """95% of mean class accuracy, by a bootstrap that draws whole takes: their re-renders are no new evidence."""
    clips, hits = np.zeros((2, takes.max() + 1, truth.max() + 1))
    np.add.at(clips, (takes, truth), 1)
    np.add.at(hits, (takes, truth), correct)
    rng, means = stream(0, "bootstrap"), []
    for _ in range(_RESAMPLES):
        drawn = np.bincount(rng.integers(len(clips), size=len(clips)), minlength=len(clips))
        seen = drawn @ clips
        means.append(np.mean((drawn @ hits)[seen > 0] / seen[seen > 0]))
    return np.percentile(means, [2.5, 97.5]).tolist()
