"""Muon (Jordan and others, 2024) for convolutions. Small networks that start from nothing learn much sooner with it."""

from typing import Any

import torch
from torch import Tensor

from omniflow.learn.devices import has_bfloat16

_MOMENTUM = 0.9


class ConvMuon(torch.optim.AdamW):
    """AdamW for all else, with the same settings. torch's own Muon takes only matrices."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.dim() > 2 and weight.grad is not None:
                    self._update(weight, weight.grad, group["lr"], group["weight_decay"])
                    weight.grad = None  # so that AdamW passes it over
        return super().step(closure)

    def _update(self, weight: Tensor, gradient: Tensor, rate: float, decay: float) -> None:
        state = self.state[weight]
        if not state:
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))  # AdamW loads no state without `step`
        ahead = gradient.lerp(state["momentum"].lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM).movedim(1, -1)
        direction = _orthogonal(ahead.flatten(1))
        like_adamw = 0.2 * max(direction.shape) ** 0.5
        weight.mul_(1 - rate * decay).add_(direction.reshape(ahead.shape).movedim(-1, 1), alpha=-rate * like_adamw)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Brings all singular values near 1, in five Newton-Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = (matrix / (matrix.norm() + 1e-12)).to(torch.bfloat16 if has_bfloat16(matrix.device) else torch.float32)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
