"""Quicker training where the hardware allows it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from omniflow.learn.devices import has_bfloat16


def train_quickly(model: nn.Module) -> nn.Module:
    """Channels last, and the backbone in bfloat16 while it trains. Scores are always computed in float32."""
    backbone = channels_last(model).get_submodule("backbone")
    for layer in backbone.modules():
        if isinstance(layer, nn.Conv3d):
            layer.forward = partial(_convolve, layer.forward)  # type: ignore[method-assign]
    forward = backbone.forward

    def quick_forward(inputs: Tensor) -> Any:
        with torch.autocast(inputs.device.type, torch.bfloat16, backbone.training and has_bfloat16(inputs.device)):
            features = forward(inputs)
        return features.float() if isinstance(features, Tensor) else features

    backbone.forward = quick_forward  # type: ignore[method-assign]
    return model


def _convolve(forward: Callable[[Tensor], Tensor], inputs: Tensor) -> Tensor:
    """In bfloat16 on a CPU, torch 2.14 returns garbage for the weights' gradient if the volume is two frames deep."""
    if not (inputs.is_cpu and inputs.shape[2] == 2):
        return forward(inputs)
    with torch.autocast("cpu", enabled=False):
        return forward(inputs.float())


def channels_last(model: nn.Module) -> nn.Module:
    for weight in model.parameters():
        if layout := {4: torch.channels_last, 5: torch.channels_last_3d}.get(weight.dim()):
            weight.data = weight.data.contiguous(memory_format=layout)
    return model
