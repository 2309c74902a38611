"""A trained recognizer with all that is needed to use it, as one safetensors file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from omniflow.config.yaml_file import validate
from omniflow.conventions import Device
from omniflow.dataset.files import replace_file
from omniflow.errors import InputError
from omniflow.learn.card import Card
from omniflow.learn.classes import Classes, Merge
from omniflow.learn.recognizer import Recognizer, recognizer_class
from omniflow.learn.subject import Subject

MODEL_FILE = "model.safetensors"
_KEY = "omniflow-model"
_VERSION = 1


@dataclass(frozen=True)
class Model:
    card: Card
    recognizer: Recognizer

    @cached_property
    def classes(self) -> Classes:
        return Classes.of(self.card.actions, self.card.merge)

    def scores(self, subjects: Sequence[Subject]) -> np.ndarray:
        """(N, classes) probabilities."""
        return self.classes.merged(self.recognizer.scores(subjects))

    def with_merge(self, merge: Merge) -> "Model":
        return replace(self, card=self.card.model_copy(update={"merge": merge}))

    def save(self, path: Path) -> None:
        settings, arrays = self.recognizer.store()
        card = self.card.model_copy(update={"settings": settings})
        # safetensors writes an array's memory as it lies.
        arrays = {name: np.require(array, requirements="C") for name, array in arrays.items()}
        replace_file(path, save(arrays, {_KEY: card.model_dump_json()}))


def model_path(run: Path) -> Path:
    return run / MODEL_FILE if run.is_dir() else run


def load_model(run: str | Path, device: Device = "auto") -> Model:
    """`run` is a run's folder, or its model file. Nothing in the file is ever run as code."""
    path = model_path(Path(run))
    if not path.is_file():
        cause = "has no model yet; `omniflow train` finishes it" if Path(run).is_dir() else "no such run or model file"
        raise InputError(f"{run}: {cause}")
    try:
        with safe_open(path, "numpy") as file:
            fields = dict(json.loads((file.metadata() or {})[_KEY]))
            arrays = file.get_tensors()
    except (SafetensorError, ValueError, TypeError, KeyError, RecursionError):
        raise InputError(f"{path}: not an OmniFlow model file, or damaged") from None
    if isinstance(fields.get("version"), int) and fields["version"] > _VERSION:
        raise InputError(f"{path}: written by a later OmniFlow (model version {fields['version']}); upgrade to read it")
    card = validate(Card, fields, str(path))
    try:
        model = Model(card, recognizer_class(card.kind, "its card").restore(card.settings, arrays, device))
        if model.recognizer.scores([]).shape[1] != len(card.actions):
            raise ValueError("its weights are for another number of actions")
        return model
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, TypeError, LookupError, RuntimeError, AssertionError, AttributeError) as error:
        raise InputError(f"{path}: damaged: {' '.join(str(error).split())[:200]}") from None
