"""An OmniFlow data set for MMAction2, and its metric."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmaction.registry import DATASETS, METRICS
from mmengine.evaluator import BaseMetric

from omniflow.conventions import Split, mirror_image
from omniflow.dataset.reader import Clip
from omniflow.errors import InputError
from omniflow.learn.classes import Classes, Merge
from omniflow.learn.examples import Example, read_examples, require
from omniflow.learn.networks.checkpoints import read_checkpoint
from omniflow.learn.networks.pipeline import Pipeline
from omniflow.learn.networks.steps import Results, Unseen
from omniflow.learn.scoring import score
from omniflow.learn.testing import fit_to_score


@DATASETS.register_module()
class OmniFlowDataset(torch.utils.data.Dataset):
    """The runner fills in all but `split` and `pipeline`. `unseen_by` is the checkpoint that is being tested."""

    def __init__(
        self,
        split: Split,
        pipeline: Sequence[Mapping[str, Any]],
        data_root: str,
        actions: Sequence[str],
        merge: Merge,
        unseen_by: str | None = None,
    ) -> None:
        self._training, self._actions = split == "train", Classes.of(actions, {})
        self.pipeline = Pipeline(pipeline, foreign=self._training)
        self.adapted_to = self.pipeline.adapted_to if self._training else ()  # read once, before the workers start
        self.metainfo = {"actions": list(actions), "merge": {group: list(each) for group, each in merge.items()}}
        if unseen_by:
            _, card, adapted_to = read_checkpoint(Path(unseen_by))
            self.examples = fit_to_score(card, adapted_to, Path(data_root), split)[0]
        else:
            self.examples = list(filter(self._actions.right_answers, read_examples(Path(data_root), [split])))
        require(self.examples, self.pipeline.needs)

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: int) -> Results:
        # MMEngine seeds NumPy's global generator for each worker.
        rng = np.random.default_rng(np.random.randint(2**31)) if self._training else None  # noqa: NPY002
        for example in (self.examples[(index + skipped) % len(self)] for skipped in range(len(self))):
            answers = {
                "label": self._actions.right_answers(example)[0],
                "mirrored_label": self._actions.of_action.get(mirror_image(example.action)),
            }
            try:
                return self.pipeline({"subject": example.subject, "example": example, "rng": rng} | answers)
            except Unseen:  # the next clip stands in, and the metric counts it once
                continue
        raise InputError(f"{self.examples[index].clip.folder.parents[1]}: no clip of this split shows its person")


@METRICS.register_module()
class ActionMetric(BaseMetric):
    """The figures of `omniflow test`. MMAction2's own count a class that is absent, but answered, as 0%."""

    default_prefix = "acc"

    def process(self, data_batch: Any, data_samples: Sequence[dict[str, Any]]) -> None:
        self.results += [(sample["clip"], sample["pred_score"].cpu().numpy()) for sample in data_samples]

    def compute_metrics(self, results: list[tuple[str, np.ndarray]]) -> dict[str, float]:
        assert self.dataset_meta is not None
        classes, by_clip = Classes.of(self.dataset_meta["actions"], self.dataset_meta["merge"]), dict(results)
        examples = [Example(Clip(Path(folder))) for folder in by_clip]
        figures = score(classes, examples, classes.merged(np.stack(list(by_clip.values()))))
        return {key: value for key, value in figures.items() if isinstance(value, float)}
