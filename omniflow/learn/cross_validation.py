"""Leaving one performer out: a test for sets too small to split, in which every clip is scored once."""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from omniflow.conventions import Device
from omniflow.dataset.files import json_bytes
from omniflow.dataset.layout import HEADER, MANIFEST, clip_folder
from omniflow.errors import InputError
from omniflow.learn.classes import Classes
from omniflow.learn.examples import Example, actions_of, read_examples, require
from omniflow.learn.recipes import Recipe
from omniflow.learn.scoring import score
from omniflow.learn.training import train


def leave_one_out(recipe: Recipe, data: Path, out: Path, device: Device = "auto") -> dict[str, Any]:
    """The figures of `scoring.score` over all folds, and `top1_by_performer`. The set's own splits play no part."""
    examples = read_examples(data)
    actions, performers = actions_of(examples), np.array([example.performer for example in examples])
    names = list(map(str, np.unique(performers)))
    if len(names) < 2:
        raise InputError(f"{data}: leaving one performer out needs at least two, and the set has {len(names)}")
    for name in names:
        if len(actions_of([example for example in examples if example.performer != name])) < 2:
            raise InputError(f"{data}: without the performer {name}, fewer than two actions are left to learn")
    classes, scores = Classes.of(actions, recipe.merge), np.zeros((len(examples), len(actions)))
    top1 = {}
    for number, name in enumerate(names, 1):
        print(f"Without {name} ({number} of {len(names)})", file=sys.stderr)
        with TemporaryDirectory() as fold:
            _link_for_training([example for example in examples if example.performer != name], data, Path(fold))
            model = train(recipe, Path(fold), out / f"fold_{number}", device)
        if f"performer {name}" in model.card.seen:
            raise InputError(f"{recipe.name}: a finished member has learnt from {name}, who cannot be left out")
        held = np.flatnonzero(performers == name)
        own = [examples[at] for at in held]
        require(own, model.recognizer.needs)
        known = [actions.index(action) for action in model.card.actions]
        scores[held[:, None], known] = model.recognizer.scores([example.subject for example in own])
        guesses = classes.merged(scores[held]).argmax(axis=1)
        top1[name] = float(np.mean([at in classes.right_answers(each) for at, each in zip(guesses, own, strict=True)]))
    return {"model": recipe.name, "top1_by_performer": top1} | score(classes, examples, classes.merged(scores))


def _link_for_training(examples: Sequence[Example], data: Path, root: Path) -> None:
    """A set of links in which these clips are the train split, since networks read a set and not a list."""
    (root / MANIFEST).symlink_to(data.resolve() / MANIFEST)
    for clip in (example.clip for example in examples):
        folder = clip_folder(root, int(clip.name))
        folder.mkdir(parents=True)
        (folder / HEADER).write_bytes(json_bytes(clip.header.model_dump() | {"split": "train"}))
        for path in clip.folder.iterdir():
            if path.name != HEADER:
                (folder / path.name).symlink_to(path)
