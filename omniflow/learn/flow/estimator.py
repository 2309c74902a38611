"""RAFT as a flow estimator for frames of any size."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from omniflow.camera import Camera
from omniflow.errors import InputError
from omniflow.imports.estimators import resized
from omniflow.learn.devices import torch_device
from omniflow.learn.flow.network import CELL, SMALLEST_SIDE, mixed_precision, refine
from omniflow.learn.flow.options import EstimatorOptions
from omniflow.learn.flow.turns import merged
from omniflow.learn.flow.weights import Weights, load_weights

# Sides of squares, in px. Memory grows with the square of the area.
_USUAL_SIDE, _LARGEST_SIDE = 640, 1536
_GPU_BATCH_PIXELS = 8 * _USUAL_SIDE**2


def zoom_for(width: int, height: int, asked: float | None) -> float:
    """Small frames are doubled, as a limb is thinner than RAFT's cell. Large ones shrink, which bounds the memory."""
    return asked or min(2, _USUAL_SIDE / (width * height) ** 0.5)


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
        zoom = zoom_for(width, height, self.options.zoom)
        size = max(2, round(width * zoom)), max(2, round(height * zoom))
        scale = np.array(size, np.float32) / np.array([width, height], np.float32)
        estimate: Callable[[Tensor, Tensor], Tensor] = self._padded
        if self.options.tta:
            lens = camera and camera.lens.scaled(*scale)
            estimate = lambda *pair: merged(self._padded, *pair, self.options.turns, lens)  # noqa: E731
        batch = max(1, _GPU_BATCH_PIXELS // (size[0] * size[1])) if self._device.type == "cuda" else 1
        flows = np.empty((count, height, width, 2), np.float32)
        for start in range(0, count, batch):
            with torch.inference_mode():
                found = estimate(*(self._input(each[start : start + batch], size) for each in (firsts, seconds)))
                found = (found.permute(0, 2, 3, 1) / found.new_tensor(scale)).contiguous().cpu()
            for place, flow in enumerate(found.numpy(), start):
                flows[place] = resized(flow, (width, height))
        return flows

    def _input(self, pictures: np.ndarray, size: tuple[int, int]) -> Tensor:
        _require_fit(*size)
        stack = torch.from_numpy(np.stack([resized(picture, size) for picture in pictures]))
        return stack.to(self._device).permute(0, 3, 1, 2) / 127.5 - 1

    def _padded(self, firsts: Tensor, seconds: Tensor) -> Tensor:
        height, width = firsts.shape[-2:]
        _require_fit(width, height)
        right, below = (max(SMALLEST_SIDE - side, -side % CELL) for side in (width, height))
        firsts, seconds = (functional.pad(each, (0, right, 0, below), "replicate") for each in (firsts, seconds))
        with mixed_precision(self._device):
            (flow,) = refine(self._network, firsts, seconds, self.options.updates)
        return flow[..., :height, :width]


def _require_fit(width: int, height: int) -> None:
    if max(width, SMALLEST_SIDE) * max(height, SMALLEST_SIDE) > _LARGEST_SIDE**2:
        raise InputError(
            f"the network would see {width}x{height} px, and takes at most the area of "
            f"{_LARGEST_SIDE}x{_LARGEST_SIDE}; lower --zoom"
        )
