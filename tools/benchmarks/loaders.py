"""CPU time of the training loaders. See docs/command-speed.md."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmengine.config import Config

from omniflow.learn.card import Card
from omniflow.learn.flow.pairs import choose_pairs
from omniflow.learn.flow.patches import read_patches
from omniflow.learn.networks.config_file import completed
from omniflow.learn.networks.plugin import dataset
from omniflow.learn.recipes import read_recipe
from omniflow.learn.training import training_examples

_MODELS = ("posec3d_cpu", "tsn_rgb_cpu", "tsn_flow_cpu")
_SECONDS = 1.0  # for each model
_PAIRS, _CROP = 8, 128


def loaders(data: Path, seed: int) -> Iterator[tuple[str, float]]:
    """A network's samples are those of its later epochs, when each clip has been opened."""
    for model in _MODELS:
        samples = training_samples(model, data)
        np.random.seed(seed)  # noqa: NPY002  # as MMEngine does
        yield f"{model}, a training sample (ms)", _each_sample(samples)
    pairs = choose_pairs(data, "train", _PAIRS, seed)
    started = time.process_time()
    read_patches(pairs, _CROP, None, seed, torch.device("cpu"))
    yield "RAFT, a training pair (ms)", 1000 * (time.process_time() - started) / len(pairs)


def training_samples(model: str, data: Path) -> Any:
    recipe, examples = read_recipe(model), training_examples(data)
    card = Card.of(model, recipe.kind, recipe.merge, examples)
    config = completed(Config(recipe.options.config | {"data_root": str(data)}), card, len(examples), False, False)
    return dataset.DATASETS.build(config.train_dataloader.dataset)


def _each_sample(samples: Any) -> float:
    for example in samples.examples:
        _ = example.subject, example.keypoints_3d
    samples[0]
    started, done = time.process_time(), 0
    while (seconds := time.process_time() - started) < _SECONDS:
        samples[done % len(samples)]
        done += 1
    return 1000 * seconds / done
