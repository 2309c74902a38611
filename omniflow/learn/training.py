"""Training one recipe into a run's folder. The same call resumes it."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from omniflow.conventions import Device
from omniflow.dataset.files import json_bytes, read_json, replace_file
from omniflow.dataset.manifest import read_manifest
from omniflow.errors import InputError
from omniflow.learn.card import Card
from omniflow.learn.classes import Classes
from omniflow.learn.examples import Example, actions_of, read_examples
from omniflow.learn.model import MODEL_FILE, Model, load_model
from omniflow.learn.recipes import Recipe
from omniflow.learn.recognizer import Job, recognizer_class

RUN_FILE = "run.json"
_LOCK = ".lock"


def train(recipe: Recipe, data: Path, out: Path, device: Device = "auto") -> Model:
    """The model, which is also saved in `out`. A finished run is only loaded."""
    examples = training_examples(data)
    Classes.of(actions_of(examples), recipe.merge)  # refuses a wrong group before the work
    identity = {"kind": recipe.kind, "merge": recipe.merge, "data": _describe(data, examples)}
    with _claimed(out, identity | recipe.options.model_dump(mode="json")):
        if (out / MODEL_FILE).exists():
            return load_model(out, device)
        job = Job(data, out, examples, Card.of(recipe.name, recipe.kind, recipe.merge, examples), device)
        recognizer = recognizer_class(recipe.kind, recipe.name).train(recipe.options, job)
        model = Model(job.card.having_seen(recognizer.also_seen), recognizer)
        model.save(out / MODEL_FILE)
        return model


def training_examples(data: Path) -> list[Example]:
    examples = read_examples(data, ["train"])
    if len(actions_of(examples)) < 2:
        held = f"only {examples[0].action}" if examples else "no clips"
        raise InputError(f"{data}: training needs at least two actions, and the train split has {held}")
    return examples


def _describe(data: Path, examples: Sequence[Example]) -> dict[str, Any]:
    """By contents, so that a run resumes after its data has moved."""
    labels = [read_manifest(data).get("identity"), *((example.clip.name, example.take) for example in examples)]
    return {"training_clips": len(examples), "sha256": hashlib.sha256(json.dumps(labels).encode()).hexdigest()[:16]}


@contextmanager
def _claimed(out: Path, identity: dict[str, Any]) -> Iterator[None]:
    record, content = out / RUN_FILE, json_bytes(identity)
    if out.exists() and not record.exists() and (not out.is_dir() or _contents(out)):
        raise InputError(f"{out}: holds other files; name a new or empty folder")
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / _LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"{out}: another run is training here") from None
    with lock:
        # A run that stopped before it had any weights leaves the folder free.
        begun = any(path.suffix in (".pth", ".safetensors") for path in out.rglob("*"))
        if begun and (difference := next(_differences(read_json(record), json.loads(content)), "")):
            raise InputError(f"{out}: holds another run ({difference}); name a new folder")
        replace_file(record, content)
        yield


def _contents(folder: Path) -> set[str]:
    return {entry.name for entry in folder.iterdir() if not entry.name.startswith(".")}


def _differences(old: Any, new: Any, key: str = "") -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for inner in [inner for inner in old | new if inner != "num_workers"]:  # a run may move to another machine
            yield from _differences(old.get(inner), new.get(inner), f"{key}.{inner}".lstrip("."))
    elif old != new:
        yield f"{key} was {str(old)[:60]}, and is now {str(new)[:60]}"
