"""Running torchvision's RAFT, with the parts that fine-tuning adds to it."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.models.optical_flow import RAFT
from torchvision.models.optical_flow.raft import MaskPredictor

from omniflow.learn.devices import has_bfloat16
from omniflow.learn.flow.polisher import Polisher
from omniflow.learn.flow.sampling import pixel_grid, sample

CELL = 8  # px of the picture for each feature
SMALLEST_SIDE = 128  # px: the coarsest correlation level needs two cells
_POLISHES = 2


def mixed_precision(device: torch.device) -> torch.autocast:
    if device.type == "cuda":
        return torch.autocast("cuda", torch.float16)
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(device))


def swap_norms(network: RAFT) -> None:
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.InstanceNorm2d):
            network.set_submodule(name, _InstanceNorm())


class _InstanceNorm(nn.Module):
    """torch's own turns channels-last pictures round and back, which is slow on a CPU."""

    def forward(self, pictures: Tensor) -> Tensor:
        if pictures.is_cuda:
            return functional.instance_norm(pictures)
        return torch.cat([functional.batch_norm(each, None, None, training=True) for each in pictures.split(1)])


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


def add_polisher(network: RAFT) -> None:
    network.polisher = Polisher(network.update_block.hidden_state_size)


def refine(network: RAFT, firsts: Tensor, seconds: Tensor, updates: int, every: bool = False) -> list[Tensor]:
    """The final flow (N, 2, H, W), or that after each update and polish. Pictures are (N, 3, H, W), from -1 to 1.

    The last update's is `RAFT.forward`'s. The others borrow its upsampling, which is costly to train.
    """
    pictures = torch.cat([firsts, seconds]).contiguous(memory_format=torch.channels_last)
    before, after = network.feature_encoder(pictures).float().chunk(2)
    correlation = _Correlation(before, after, network)
    state_size = network.update_block.hidden_state_size
    encoded = network.context_encoder(pictures[: len(firsts)])
    state, context = encoded[:, :state_size].tanh(), encoded[:, state_size:].relu()
    flows = [torch.zeros_like(encoded[:, :2], dtype=torch.float32)]
    for _ in range(updates):
        flow = flows[-1].detach()
        state, change = network.update_block(state, context, correlation.around(flow), flow.to(state.dtype))
        flows.append(flow + change)
    mask = None if network.mask_predictor is None else network.mask_predictor(state)
    flows = list(_upsampled(torch.cat(flows[1 if every else -1 :], 1), mask).split(2, 1))
    if hasattr(network, "polisher"):
        firsts, seconds, flow = (functional.avg_pool2d(each.contiguous(), 2) for each in (firsts, seconds, flows[-1]))
        for _ in range(_POLISHES):
            flow = network.polisher(firsts, seconds, flow, state)
            flows.append(functional.interpolate(flow, scale_factor=2, mode="bilinear"))
    return flows if every else flows[-1:]


def _upsampled(flows: Tensor, mask: Tensor | None) -> Tensor:
    """Each pixel mixes the flows of the 3 by 3 cells around it."""
    count, channels, height, width = flows.shape
    if mask is None:
        return CELL * functional.interpolate(flows, scale_factor=CELL, mode="bilinear", align_corners=True)
    with torch.autocast(flows.device.type, enabled=False):
        shares = mask.permute(0, 2, 3, 1).reshape(-1, 9, CELL**2).float().softmax(1)
        neighbours = functional.unfold(CELL * flows, 3, padding=1).mT.reshape(-1, channels, 9)
        cells = (neighbours @ shares).view(count, height, width, channels, CELL, CELL)
    return cells.permute(0, 3, 1, 4, 2, 5).reshape(count, channels, CELL * height, CELL * width)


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
