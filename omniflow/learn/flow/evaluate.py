"""`omniflow flow eval`: estimators against a data set's exact flow."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from omniflow.camera import Camera
from omniflow.dataset.parallel import with_progress
from omniflow.imports.estimators import DIS, FlowEstimator
from omniflow.learn.flow.estimator import Raft
from omniflow.learn.flow.options import EvalOptions
from omniflow.learn.flow.pairs import Pair, choose_pairs, split_to_score
from omniflow.learn.flow.scores import Scores, Truth

_BATCH, _BATCH_PIXELS = 16, 2**23


class ZeroFlow:
    name = "Zero flow"

    def flows(self, firsts: np.ndarray, seconds: np.ndarray, camera: Camera | None = None) -> np.ndarray:
        return np.zeros((*firsts.shape[:3], 2), np.float32)


BASELINES: dict[str, FlowEstimator] = {"zero": ZeroFlow(), "dis": DIS}


def evaluate(data: Path, options: EvalOptions) -> dict[str, Any]:
    """The network's scores, and under `baselines` those that it must beat."""
    split = split_to_score(data, options.split)
    pairs = choose_pairs(data, split, options.pairs)
    network = Raft.of(options)
    plain = {"without_tta": network.changed(tta=False)} if options.tta else {}
    scores = score_pairs(BASELINES | plain | {"network": network}, pairs)
    return scores.pop("network") | describe_pairs(pairs) | {"baselines": scores}


def describe_pairs(pairs: Sequence[Pair]) -> dict[str, Any]:
    clips = {pair.clip for pair in pairs}
    camera = pairs[0].clip.camera
    return {
        "split": pairs[0].clip.split,
        "pairs": len(pairs),
        "clips": len(clips),
        "rooms": len({clip.room for clip in clips}),
        "size": [camera.width, camera.height],
        "people_include_props": any("mask" not in clip.modalities for clip in clips),
    }


def score_pairs(estimators: Mapping[str, FlowEstimator], pairs: Sequence[Pair]) -> dict[str, dict[str, Any]]:
    scores = {key: Scores() for key in estimators}
    batches = list(_batches(pairs))
    for batch in with_progress(batches, "Scoring batches", len(batches)):
        camera, read = batch[0].clip.camera, [pair.read() for pair in batch]
        firsts, seconds = np.stack([pair.first for pair in read]), np.stack([pair.second for pair in read])
        truths = [Truth(pair, camera.lens) for pair in read]
        for key, estimator in estimators.items():
            for flow, truth in zip(estimator.flows(firsts, seconds, camera), truths, strict=True):
                scores[key].add(flow, truth)
    return {key: {"name": estimators[key].name} | each.summary() for key, each in scores.items()}


def _batches(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    for (_, (height, width)), group in groupby(pairs, lambda pair: (pair.clip.camera.lens, pair.clip.store.shape)):
        alike, count = list(group), max(1, min(_BATCH, _BATCH_PIXELS // (height * width)))
        yield from (alike[start : start + count] for start in range(0, len(alike), count))
