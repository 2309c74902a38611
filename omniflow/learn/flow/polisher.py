"""A small U-Net that corrects RAFT's flow at half the picture's size, where RAFT's 8 px cells see no detail."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from omniflow.learn.flow.sampling import pixel_grid, sample

_CLUES, _STEP_CLUES = 16, 3
_REACH = 3  # px at half size, to the neighbours whose flow a pixel can take
_FLAT = 2e-4  # squared gradients below this say nothing about motion
_GAIN = 30  # brings differences of a few grey levels near 1


class Polisher(nn.Module):
    """Each pixel mixes its flow with its neighbours' and with none, and adds a correction."""

    def __init__(self, state_size: int) -> None:
        super().__init__()
        self.fine = nn.Sequential(*_layer(_CLUES + _STEP_CLUES, 32), *_layer(32, 32))
        self.to_middle = nn.Sequential(*_layer(32, 48, stride=2))
        self.middle = nn.Sequential(*_layer(48 + _STEP_CLUES, 48))
        self.to_coarse = nn.Sequential(*_layer(48, 64, stride=2))
        self.coarse = nn.Sequential(
            *_layer(64 + _STEP_CLUES + state_size, 64, side=1),
            *_layer(64, 64),
            *_layer(64, 64, dilation=2),
            nn.Conv2d(64, 48, 1),
        )
        self.middle_again = nn.Sequential(*_layer(48, 48), nn.Conv2d(48, 32, 1))
        self.fine_again = nn.Sequential(*_layer(32, 32))
        self.answer = nn.Conv2d(32, 12, 1)
        with torch.no_grad():  # at first, it changes next to nothing
            self.answer.weight.zero_()
            self.answer.bias = nn.Parameter(4.0 * (torch.arange(12) == 4))

    def forward(self, firsts: Tensor, seconds: Tensor, flow: Tensor, state: Tensor) -> Tensor:
        """Pictures and flow are at half size; the flow is in whole pixels. `state` is RAFT's hidden state."""
        with torch.no_grad(), torch.autocast(flow.device.type, enabled=False):
            clues, steps = _clues(firsts, seconds, flow)
        fine = self.fine(_joined(clues, steps[0]))
        middle = self.middle(_joined(self.to_middle(fine), steps[1]))
        coarse = self.coarse(_joined(self.to_coarse(middle), steps[2], state))
        middle = self.middle_again(middle + functional.interpolate(coarse, scale_factor=2))
        answer = self.answer(self.fine_again(fine + functional.interpolate(middle, scale_factor=2)))
        shares, correction = answer.contiguous().float().split([10, 2], 1)
        padded = functional.pad(flow, [_REACH] * 4, "replicate")
        height, width = flow.shape[-2:]
        offsets = [(y, x) for y in range(0, 3 * _REACH, _REACH) for x in range(0, 3 * _REACH, _REACH)]
        for share, (y, x) in zip(shares.softmax(1).split(1, 1), offsets, strict=False):  # the tenth is no flow
            correction = correction + share * padded[..., y : y + height, x : x + width]
        return correction


def _clues(firsts: Tensor, seconds: Tensor, flow: Tensor) -> tuple[Tensor, list[Tensor]]:
    """What the flow leaves unexplained, and the Lucas-Kanade steps that would explain it, at three scales."""
    places = pixel_grid(flow.shape[2], flow.shape[3], flow.device) + flow.permute(0, 2, 3, 1) / 2
    warped = sample(seconds, places, beyond="border")
    left, change = warped - firsts, seconds - firsts
    down, across = torch.gradient((warped + firsts) / 2, dim=(2, 3))
    factors = (across, across), (across, down), (down, down), (across, left), (down, left)
    products = torch.stack([(one * other).sum(1) for one, other in factors], 1)
    smooth = functional.interpolate(functional.avg_pool2d(flow, 4), scale_factor=4, mode="bilinear")
    greys = [each.mean(1, keepdim=True) for each in (across, down, left.abs() - change.abs())]
    clues = torch.cat([_GAIN * torch.cat([left, change, *greys], 1), flow, 2 * (flow - smooth)], 1)
    steps = [_step(functional.avg_pool2d(products, scale)) for scale in (1, 2, 4)]
    return torch.cat([firsts, _squashed(clues) / 2], 1), steps


def _step(products: Tensor) -> Tensor:
    """(N, 3, H, W): the least-squares motion of each 3 by 3 window, and how much texture it rests on."""
    xx, xy, yy, xt, yt = functional.avg_pool2d(products, 3, 1, 1).unbind(1)
    xx, yy = xx + _FLAT, yy + _FLAT
    scale = 4 / (xx * yy - xy * xy)
    return _squashed(torch.stack([(xy * yt - yy * xt) * scale, (xy * xt - xx * yt) * scale, 10 * (xx + yy).sqrt()], 1))


def _squashed(values: Tensor) -> Tensor:
    return values * (1 + values.abs()).rsqrt()


def _joined(*parts: Tensor) -> Tensor:
    return torch.cat([part.to(parts[0].dtype).contiguous(memory_format=torch.channels_last) for part in parts], 1)


def _layer(inputs: int, outputs: int, side: int = 3, stride: int = 1, dilation: int = 1) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, side, stride, dilation * (side // 2), dilation), nn.ReLU(inplace=True)]
