"""Scoring a model on the clips of a data set that it has never seen."""

import time
from collections import Counter
from pathlib import Path
from typing import Any

from omniflow.conventions import Split
from omniflow.errors import InputError
from omniflow.learn.card import Card
from omniflow.learn.classes import Classes
from omniflow.learn.examples import Example, read_examples, require
from omniflow.learn.fda import holds_any
from omniflow.learn.model import Model
from omniflow.learn.scoring import score


def evaluate(model: Model, data: Path, split: Split = "test", estimate_flow: bool = False) -> dict[str, Any]:
    """The figures of `scoring.score`, with `left_out` (clips, by cause) and `seconds_per_clip`."""
    examples, left_out = fit_to_score(model.card, model.recognizer.adapted_to, data, split)
    subjects = [example.subject for example in examples]
    needs = model.recognizer.needs
    if estimate_flow:
        from omniflow.learn.estimated_flow import with_estimated_flow

        subjects = [with_estimated_flow(subject) for subject in subjects]
        needs = tuple("rgb" if modality == "flow" else modality for modality in needs)
    require(examples, needs)
    started = time.perf_counter()
    scores = model.scores(subjects)
    seconds = (time.perf_counter() - started) / len(examples)
    about = {"model": model.card.name, "split": split, "left_out": dict(left_out), "seconds_per_clip": seconds}
    return about | score(model.classes, examples, scores)


def fit_to_score(
    card: Card, adapted_to: tuple[str, ...], data: Path, split: Split
) -> tuple[list[Example], Counter[str]]:
    """The split's examples that make a fair test, and how many are left out for each cause."""
    classes, seen = Classes.of(card.actions, card.merge), set() if split == "train" else set(card.seen)
    kept, left_out = [], Counter[str]()
    for example in read_examples(data, [split]):
        if not classes.right_answers(example):
            left_out["of actions that the model does not know"] += 1
        elif seen.intersection(example.identities):
            left_out["with a performer or a room from the model's training"] += 1
        elif adapted_to and holds_any(example.clip, adapted_to):
            left_out["whose frames the model was adapted to"] += 1
        else:
            kept.append(example)
    if not kept:
        causes = "; ".join(f"{count} {cause}" for cause, count in left_out.items()) or "it is empty"
        raise InputError(f"{data}: the {split} split has no clip to score: {causes}")
    return kept, left_out
