"""Where torch runs."""

from functools import cache

import torch

from omniflow.conventions import Device
from omniflow.errors import InputError
from omniflow.machine import usable_cores


def torch_device(wanted: Device) -> torch.device:
    torch.set_num_threads(min(torch.get_num_threads(), usable_cores()))  # torch does not know a container's limit
    if wanted == "gpu" and not torch.cuda.is_available():
        raise InputError("--device gpu: torch finds no CUDA GPU here")
    return torch.device("cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu")


@cache
def has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
