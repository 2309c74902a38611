"""Scoring a model on the clips of a data set that it has never seen."""

import time
from collections import Counter
from pathlib import Path
from typing import Any

from omniflow.conventions import Split
from omniflow.errors import InputError
from omniflow.learn.examples import Example, read_examples, require
from omniflow.learn.model import Model
from omniflow.learn.scoring import score


def evaluate(model: Model, data: Path, split: Split = "test", estimate_flow: bool = False) -> dict[str, Any]:
    """The figures of `scoring.score`, with `left_out` (clips, by cause) and `seconds_per_clip`."""
    examples, left_out = _fit_to_score(model, read_examples(data, [split]), split)
    if not examples:
        causes = "; ".join(f"{count} {cause}" for cause, count in left_out.items()) or "it is empty"
        raise InputError(f"{data}: the {split} split has no clip to score: {causes}")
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


def _fit_to_score(model: Model, examples: list[Example], split: Split) -> tuple[list[Example], Counter[str]]:
    seen = set() if split == "train" else set(model.card.seen)
    kept, left_out = [], Counter[str]()
    for example in examples:
        if not model.classes.right_answers(example):
            left_out["of actions that the model does not know"] += 1
        elif seen.intersection(example.identities):
            left_out["with a performer or a room from the model's training"] += 1
        elif _was_adapted_to(model, example):
            left_out["whose frames the model was adapted to"] += 1
        else:
            kept.append(example)
    return kept, left_out


def _was_adapted_to(model: Model, example: Example) -> bool:
    if not model.recognizer.adapted_to:
        return False
    from omniflow.learn.fda import holds_any

    return holds_any(example.clip, model.recognizer.adapted_to)
