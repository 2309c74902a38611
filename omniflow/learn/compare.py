"""Trains and tests many recognizers on one data set."""

import hashlib
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from omniflow.config.presets import models
from omniflow.conventions import Device
from omniflow.dataset.files import fingerprint, json_bytes, read_json, replace_file
from omniflow.dataset.layout import FILE_LIST
from omniflow.dataset.reader import Clip
from omniflow.errors import InputError
from omniflow.learn.background_test import background_test, performances
from omniflow.learn.comparison import NAME, Comparison, Entry
from omniflow.learn.examples import Example, read_examples
from omniflow.learn.members import Member
from omniflow.learn.model import MODEL_FILE, Model, load_model, model_path
from omniflow.learn.testing import evaluate
from omniflow.learn.training import RUN_FILE, train

_KEPT_SCORES = ".scores"
_TIMED_CLIPS = 16


@dataclass(frozen=True)
class Sets:
    data: Path  # to train on and to test on
    keypoints: Path | None = None  # to train on instead, for models that need only keypoints
    tests: Sequence[Path] = ()  # also to test on
    background: Path | None = None


def every_preset(full: bool = False) -> list[str]:
    """Of those that come in two sizes, the full one or the CPU's."""
    names = models()
    return [name for name in names if not (name.endswith("_cpu") if full else f"{name}_cpu" in names)]


def compare(members: Sequence[Member], sets: Sets, out: Path, device: Device = "auto") -> Comparison:
    """Trains what `out` lacks, and writes comparison.md, .csv, .json and .png there. `members.read_members` helps."""
    study = _Study({member.name: member for member in members}, sets, out, device)
    comparison = Comparison()
    for number, member in enumerate(members, 1):
        print(f"{member.name} ({number} of {len(members)})", file=sys.stderr)
        if lacking := study.lacking(member, sets.data):
            comparison.notes.append(f"{member.name} is left out: {lacking}")
        else:
            comparison.entries.append(study.entry(member, comparison.notes))
    if not comparison.entries:
        raise InputError(comparison.notes[0])
    comparison.write(out)
    return comparison


class _Study:
    def __init__(self, members: dict[str, Member], sets: Sets, out: Path, device: Device) -> None:
        """Refuses unfit sets and folders before any training."""
        self._members, self._sets, self._out, self._device = members, sets, out, device
        self._examples, self._digest = cache(_test_examples), cache(self._contents)
        for data in (sets.data, *sets.tests):
            self._examples(data)
        if sets.background:
            performances(self._examples(sets.background), sets.background)
        if not (out / _KEPT_SCORES).is_dir() and (taken := next(out.glob(f"{NAME}.*"), None)):
            raise InputError(f"{taken}: would be overwritten; name another folder")
        (out / _KEPT_SCORES).mkdir(parents=True, exist_ok=True)

    def lacking(self, member: Member, data: Path) -> str:
        held = set.intersection(*(set(example.clip.modalities) for example in self._examples(data)))
        lacking = [modality for modality in member.needs if modality not in held]
        return f"{data} has no {' or '.join(lacking)}" if lacking else ""

    def entry(self, member: Member, notes: list[str]) -> Entry:
        sets, file = self._sets, model_path(self._finished(member))
        model = load_model(file, self._device)
        scored = partial(self._scored, model, fingerprint(file)["sha256"])

        def if_fit(test: Callable[[Model, Path], dict[str, Any]], data: Path) -> dict[str, Any] | None:
            try:
                if cause := self.lacking(member, data):
                    raise InputError(cause)
                return scored(test, data)
            except InputError as error:
                notes.append(f"{member.name} is not scored: {error}")
                return None

        result = scored(evaluate, sets.data)
        notes += [f"{member.name}: {count} clips {cause} are left out" for cause, count in result["left_out"].items()]
        labels = [data.resolve().name for data in sets.tests]
        labels = labels if len(set(labels)) == len(labels) else list(map(str, sets.tests))
        return Entry(
            name=member.name,
            needs=member.needs,
            megabytes=file.stat().st_size / 1e6,
            milliseconds=1000 * _cpu_seconds(load_model(file, "cpu"), self._examples(sets.data)),
            result=result,
            tests={label: if_fit(evaluate, data) for label, data in zip(labels, sets.tests, strict=True)},
            background=if_fit(background_test, sets.background) if sets.background else None,
        )

    def _finished(self, member: Member) -> Path:
        folder, recipe = self._out / member.name, member.recipe
        if member.run or ((folder / MODEL_FILE).exists() and not (folder / RUN_FILE).exists()):
            return member.run or folder
        if member.kind == "fusion":  # its members are the runs beside it
            parts = [self._members.get(part.name, part) for part in recipe.options.members]
            finished = tuple(part.model_copy(update={"run": self._finished(part)}) for part in parts)
            recipe = replace(recipe, options=recipe.options.model_copy(update={"members": finished}))
        data = self._sets.keypoints if self._sets.keypoints and member.needs == ("keypoints",) else self._sets.data
        train(recipe, data, folder, self._device)
        return folder

    def _scored(
        self, model: Model, weights: str, test: Callable[[Model, Path], dict[str, Any]], data: Path
    ) -> dict[str, Any]:
        key = f"{version('omniflow')} {test.__name__} {weights} {self._digest(data)}"
        kept = self._out / _KEPT_SCORES / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"
        if not kept.exists():
            replace_file(kept, json_bytes(test(model, data)))
        return read_json(kept)

    def _contents(self, data: Path) -> str:
        return " ".join(fingerprint(example.clip.folder / FILE_LIST)["sha256"] for example in self._examples(data))


def _test_examples(data: Path) -> list[Example]:
    if examples := read_examples(data, ["test"]):
        return examples
    raise InputError(f"{data}: the test split is empty")


def _cpu_seconds(model: Model, examples: Sequence[Example]) -> float:
    """For a clip, from its files to its scores. CPU time, unlike the clock's, holds on a busy machine."""
    chosen = examples[:: max(1, len(examples) // _TIMED_CLIPS)][:_TIMED_CLIPS]
    model.scores([example.subject for example in chosen[:1]])  # the first call sets things up
    started = time.process_time()
    model.scores([Example(Clip(example.clip.folder)).subject for example in chosen])
    return (time.process_time() - started) / len(chosen)
