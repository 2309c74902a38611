"""RAFT as a flow estimator for frames of any size."""

import math
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from omniflow.camera import Camera
from omniflow.imports.estimators import resized
from omniflow.learn.devices import torch_device
from omniflow.learn.flow.network import CELL, SMALLEST_SIDE, mixed_precision, refine
from omniflow.learn.flow.options import EstimatorOptions
from omniflow.learn.flow.turns import merged
from omniflow.learn.flow.weights import Weights, load_weights
from omniflow.learn.flow.windows import USUAL_SIDE, changed_boxes, part, plan_windows

_GPU_BATCH_PIXELS = 8 * USUAL_SIDE**2


class Raft:
    def __init__(self, weights: Weights, options: EstimatorOptions) -> None:
        self.options = options
        self.name = f"RAFT-{weights.model} ({weights.source})" + " with TTA" * options.tta
        self._weights, self._device = weights, torch_device(options.device)
        self._network = weights.network.to(self._device, memory_format=torch.channels_last)

    @classmethod
    def load(cls, weights: str | os.PathLike[str] | None = None, **options: Any) -> "Raft":
        """`options` are the fields of `EstimatorOptions`."""
        return cls.of(EstimatorOptions(weights=weights and Path(weights), **options))

    @classmethod
    def of(cls, options: EstimatorOptions) -> "Raft":
        return cls(load_weights(options.weights, options.model), options)

    def changed(self, **options: Any) -> "Raft":
        return Raft(self._weights, self.options.model_copy(update=options))

    def flows(self, firsts: np.ndarray, seconds: np.ndarray, camera: Camera | None = None) -> np.ndarray:
        count, height, width, _ = firsts.shape
        by_size = defaultdict(list)
        for pair in range(count):
            boxes = [(0, 0, width, height)]
            if not self.options.whole_frame:
                boxes = changed_boxes(firsts[pair], seconds[pair], camera.valid if camera else None)
            for window in plan_windows(boxes, width, height, self.options.zoom):
                by_size[window.size].append((pair, window))

        flows = np.zeros((count, height, width, 2), np.float32)
        for size, alike in by_size.items():
            batch = max(1, _GPU_BATCH_PIXELS // math.prod(size)) if self._device.type == "cuda" else 1
            for chosen in (alike[start : start + batch] for start in range(0, len(alike), batch)):
                pictures = (
                    np.stack([resized(part(frames[pair], window.seen), size) for pair, window in chosen])
                    for frames in (firsts, seconds)
                )
                for flow, (pair, window) in zip(self._estimate(*pictures, camera=camera), chosen, strict=True):
                    window.paste(flow, flows[pair])
        return flows

    @torch.inference_mode()
    def _estimate(self, *pictures: np.ndarray, camera: Camera | None) -> np.ndarray:
        firsts, seconds = (torch.from_numpy(each).to(self._device).permute(0, 3, 1, 2) / 127.5 - 1 for each in pictures)
        if self.options.tta:
            flow = merged(self._padded, firsts, seconds, self.options.turns, camera.lens if camera else None)
        else:
            flow = self._padded(firsts, seconds)
        return flow.permute(0, 2, 3, 1).contiguous().cpu().numpy()

    def _padded(self, firsts: Tensor, seconds: Tensor) -> Tensor:
        height, width = firsts.shape[-2:]
        right, below = (max(SMALLEST_SIDE - side, -side % CELL) for side in (width, height))
        firsts, seconds = (functional.pad(each, (0, right, 0, below), "replicate") for each in (firsts, seconds))
        with mixed_precision(self._device):
            (flow,) = refine(self._network, firsts, seconds, self.options.updates)
        return flow[..., :height, :width]
