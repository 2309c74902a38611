"""What MMAction2's networks lack: ImageNet weights for any number of channels, a narrow C3D, and quick heatmaps."""

import re
from pathlib import Path
from typing import Any

import torch
from mmaction.models import C3D, ActionDataPreprocessor, ResNet
from mmaction.registry import MODELS
from mmcv.cnn import ConvModule
from safetensors.torch import load_file
from torch import Tensor, nn

from omniflow.errors import InputError
from omniflow.learn.devices import has_bfloat16
from omniflow.learn.networks.pose_steps import JOINTS


@MODELS.register_module()
class ImageNetResNet(ResNet):
    """`pretrained` is a timm ResNet: its name on the Hugging Face Hub, its safetensors file, or None for no weights."""

    def __init__(self, rgb_first: bool = False, **others: Any) -> None:
        """`rgb_first`: of more than three channels, the first three are a picture."""
        super().__init__(**others)
        self.rgb_first = rgb_first

    def _inflated(self, filters: Tensor) -> Tensor:
        """Channels that are no colours share the grey filters, so together they have the gain of a picture."""
        colours = 3 if self.rgb_first or self.in_channels == 3 else 0
        others = self.in_channels - colours
        grey = filters.sum(dim=1, keepdim=True).repeat(1, others, 1, 1) / max(others, 1)
        return torch.cat([filters[:, :colours], grey], dim=1)

    def init_weights(self) -> None:
        if self.pretrained is None:
            super().init_weights()
            return
        weights = {_mmaction_name(name): tensor for name, tensor in load_file(_weights_file(self.pretrained)).items()}
        first = weights.get("conv1.conv.weight")
        if first is not None:
            weights["conv1.conv.weight"] = self._inflated(first)
        own = self.state_dict()
        if any(name not in weights or weights[name].shape != tensor.shape for name, tensor in own.items()):
            raise InputError(f"model.backbone.pretrained: {self.pretrained} is not a ResNet-{self.depth}")
        self.load_state_dict({name: weights[name] for name in own})


def _mmaction_name(name: str) -> str:
    name = name.replace("downsample.0", "downsample.conv").replace("downsample.1", "downsample.bn")
    return re.sub(r"\b(conv|bn)(\d)\.", r"conv\2.\1.", name)


def _weights_file(source: str) -> str:
    from huggingface_hub import hf_hub_download

    if Path(source).is_file():
        return source
    try:
        return hf_hub_download(source, "model.safetensors")
    except (OSError, ValueError) as error:
        raise InputError(
            f"model.backbone.pretrained: {source} is no file, and could not be downloaded ({type(error).__name__}). "
            "Name its model.safetensors with --set model.backbone.pretrained=FILE, or use null to start without it"
        ) from None


@MODELS.register_module()
class AnyC3D(C3D):
    """C3D for any number of input channels and any clip size. `width` 64 and `features` 4096 are the original's."""

    def __init__(self, in_channels: int, width: int = 64, features: int = 4096, **others: Any) -> None:
        with torch.device("meta"):  # the original's layers are replaced before they take any memory
            super().__init__(**others)
        widths = {"1a": 1, "2a": 2, "3a": 4, "3b": 4, "4a": 8, "4b": 8, "5a": 8, "5b": 8}
        for name, factor in widths.items():
            layer = ConvModule(
                in_channels, width * factor, 3, padding=1, conv_cfg=self.conv_cfg, norm_cfg=self.norm_cfg
            )
            setattr(self, f"conv{name}", layer)
            in_channels = width * factor
        for pool in (self.pool2, self.pool3, self.pool4):
            pool.ceil_mode = True
        self.pool5 = nn.AdaptiveMaxPool3d((1, 2, 2))
        self.fc6, self.fc7 = nn.Linear(in_channels * 4, features), nn.Linear(features, features)


@MODELS.register_module()
class Heatmaps(ActionDataPreprocessor):
    """Draws PoseC3D's volume where the network runs, so the loader moves only coordinates: 17 joints and 6 planes."""

    def __init__(self, size: int, sigma: float = 0.022) -> None:
        """`sigma` is in crop widths."""
        super().__init__(format_shape="NCTHW")
        if not (isinstance(size, int) and 8 <= size <= 512):
            raise InputError(f"model.data_preprocessor.size: should be from 8 to 512, not {size!r}")
        self.size, self.sigma = size, max(sigma, 0.5 / size)

    def cast_data(self, data: Any) -> Any:
        """One copy to the device, where MMEngine would make two for each sample."""
        return data | {"inputs": torch.stack(tuple(data["inputs"])).to(self.device)}

    def preprocess(self, inputs: Tensor, data_samples: Any, training: bool = False) -> tuple[Tensor, Any]:
        joints, planes = inputs[:, :, :JOINTS], inputs[:, :, JOINTS:].flatten(2)
        line = (torch.arange(self.size, device=inputs.device) + 0.5) / self.size - 0.5
        across, down = (
            torch.exp(((line[:, None] - joints[:, :, None, :, axis]) / self.sigma).square().clamp(max=40) / -2)
            for axis in (0, 1)
        )
        planes = planes[:, :, None].expand(-1, -1, self.size, -1)
        # The joints cover few pixels, so the planes are kept faint beside them.
        across = torch.cat([across * joints[:, :, None, :, 2] * 4, planes / 2], dim=-1)
        down = torch.cat([down, torch.ones_like(planes)], dim=-1)
        if training and has_bfloat16(inputs.device):
            across, down = across.bfloat16(), down.bfloat16()
        volume = down[:, :, :, None] * across[:, :, None]  # N T H W C, the order that convolutions read fastest
        return volume.permute(0, 4, 1, 2, 3)[:, None], data_samples
