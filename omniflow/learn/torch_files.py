"""Other people's PyTorch weights. No file can run code."""

import warnings
from pathlib import Path
from typing import Any

import torch
from torchvision.models import WeightsEnum

from omniflow.errors import InputError


def read_tensors(file: Path) -> Any:
    with file.open("rb") as stream, warnings.catch_warnings(action="ignore"):
        try:
            return torch.load(stream, map_location="cpu", weights_only=True)
        except Exception:  # torch raises a dozen kinds
            raise InputError(f"{file}: not a PyTorch file of plain tensors, or damaged") from None


def download_tensors(weights: WeightsEnum, flag: str) -> dict[str, torch.Tensor]:
    """Once, into torch's cache. `flag` is the option that takes a file instead."""
    try:
        return dict(weights.get_state_dict(check_hash=True, weights_only=True))
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "reason", error)
        raise InputError(f"could not download {weights.url}: {cause}; fetch it elsewhere, and pass {flag}") from None
