"""Running torchvision's RAFT, and a learned upsampler for the small one."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.models.optical_flow import RAFT
from torchvision.models.optical_flow.raft import MaskPredictor

from omniflow.learn.devices import has_bfloat16

CELL = 8  # px of the picture for each feature
SMALLEST_SIDE = 128  # px: the coarsest correlation level needs two cells


def mixed_precision(device: torch.device) -> torch.autocast:
    if device.type == "cuda":
        return torch.autocast("cuda", torch.float16)
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(device))


def add_upsampler(network: RAFT) -> None:
    """Give RAFT-small the large one's convex upsampling, which can follow an outline. It starts out bilinear."""
    predictor = MaskPredictor(in_channels=network.update_block.hidden_state_size, hidden_size=96, multiplier=1)
    within_cell = (torch.arange(CELL) + 0.5) / CELL - 0.5
    along = (1 - (torch.arange(-1, 2)[:, None] - within_cell).abs()).clamp(min=0)
    # A neighbour with no weight at all would never get a gradient.
    shares = torch.einsum("ay,bx->abyx", along, along) + 0.005
    with torch.no_grad():
        predictor.conv.weight.zero_()
        predictor.conv.bias.copy_(shares.log().flatten())
    network.mask_predictor = predictor


def refine(network: RAFT, firsts: Tensor, seconds: Tensor, updates: int, every: bool = False) -> Iterator[Tensor]:
    """The flow (N, 2, H, W) after the last update, or after each. Pictures are (N, 3, H, W), from -1 to 1.

    The same answers as `RAFT.forward`, which upsamples every update and waits for the GPU in each.
    """
    pictures = torch.cat([firsts, seconds]).contiguous(memory_format=torch.channels_last)
    before, after = network.feature_encoder(pictures).float().chunk(2)
    correlation = _Correlation(before, after, network)
    state_size = network.update_block.hidden_state_size
    encoded = network.context_encoder(pictures[: len(firsts)])
    state, context = encoded[:, :state_size].tanh(), encoded[:, state_size:].relu()
    flow = torch.zeros_like(encoded[:, :2], dtype=torch.float32)
    for update in range(1, updates + 1):
        flow = flow.detach()
        state, change = network.update_block(state, context, correlation.around(flow), flow.to(state.dtype))
        flow = flow + change
        if every or update == updates:
            yield _upsampled(flow, None if network.mask_predictor is None else network.mask_predictor(state))


def _upsampled(flow: Tensor, mask: Tensor | None) -> Tensor:
    """Each pixel mixes the flows of the 3 by 3 cells around it."""
    count, _, height, width = flow.shape
    if mask is None:
        return CELL * functional.interpolate(flow, scale_factor=CELL, mode="bilinear", align_corners=True)
    with torch.autocast(flow.device.type, enabled=False):
        shares = mask.permute(0, 2, 3, 1).reshape(-1, 9, CELL**2).float().softmax(1)
        neighbours = functional.unfold(CELL * flow, 3, padding=1).mT.reshape(-1, 2, 9)
        cells = (neighbours @ shares).view(count, height, width, 2, CELL, CELL)
    return cells.permute(0, 3, 1, 4, 2, 5).reshape(count, 2, CELL * height, CELL * width)


def pixel_grid(height: int, width: int, device: torch.device) -> Tensor:
    """(H, W, 2): each pixel's x and y."""
    rows, columns = (torch.arange(side, dtype=torch.float32, device=device) for side in (height, width))
    return torch.stack(torch.meshgrid(columns, rows, indexing="xy"), -1)


def sample(pictures: Tensor, places: Tensor, mode: str = "bilinear", beyond: str = "zeros") -> Tensor:
    """(N, C, H, W) at the pixels (N, h, w, 2) -> (N, C, h, w)."""
    height, width = pictures.shape[-2:]
    grid = torch.stack([places[..., 0] * (2 / (width - 1)), places[..., 1] * (2 / (height - 1))], -1) - 1
    return functional.grid_sample(pictures, grid, mode, beyond, align_corners=True)


class _Correlation:
    """How well each cell of the first picture matches each cell of the second, at four scales."""

    def __init__(self, first: Tensor, second: Tensor, network: RAFT) -> None:
        _, channels, height, width = first.shape
        radius = network.corr_block.radius
        self._cells = pixel_grid(height, width, first.device)
        # The weights expect x to change along the window's rows.
        self._window = pixel_grid(2 * radius + 1, 2 * radius + 1, first.device).flip(-1) - radius
        self._levels = []
        with torch.autocast(first.device.type, enabled=False):
            queries = first.flatten(2).mT / channels**0.5
            for level in range(network.corr_block.num_levels):
                second = functional.avg_pool2d(second, 2) if level else second
                self._levels.append((queries @ second.flatten(2)).view(-1, 1, *second.shape[-2:]))

    def around(self, flow: Tensor) -> Tensor:
        targets = self._cells + flow.permute(0, 2, 3, 1)
        windows = [
            sample(volume, targets.reshape(-1, 1, 1, 2) / 2**level + self._window).view(*targets.shape[:3], -1)
            for level, volume in enumerate(self._levels)
        ]
        return torch.cat(windows, -1).permute(0, 3, 1, 2)
