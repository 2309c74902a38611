"""Reading pictures between their pixels."""

import torch
from torch import Tensor
from torch.nn import functional


def pixel_grid(height: int, width: int, device: torch.device) -> Tensor:
    """(H, W, 2): each pixel's x and y."""
    rows, columns = (torch.arange(side, dtype=torch.float32, device=device) for side in (height, width))
    return torch.stack(torch.meshgrid(columns, rows, indexing="xy"), -1)


def sample(pictures: Tensor, places: Tensor, mode: str = "bilinear", beyond: str = "zeros") -> Tensor:
    """(N, C, H, W) at the pixels (N, h, w, 2) -> (N, C, h, w)."""
    height, width = pictures.shape[-2:]
    grid = torch.stack([places[..., 0] * (2 / (width - 1)), places[..., 1] * (2 / (height - 1))], -1) - 1
    return functional.grid_sample(pictures, grid, mode, beyond, align_corners=True)
