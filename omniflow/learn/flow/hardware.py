"""Where RAFT runs, and in which precision."""

import torch

from omniflow.errors import InputError
from omniflow.machine import usable_cores


def choose_device(wanted: str) -> torch.device:
    # torch counts the machine's cores, not a container's.
    torch.set_num_threads(min(torch.get_num_threads(), usable_cores()))
    if wanted == "gpu" and not torch.cuda.is_available():
        raise InputError("--device gpu: torch finds no CUDA device")
    return torch.device("cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """A CPU gains only if it has bfloat16 instructions."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.float16)
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())
