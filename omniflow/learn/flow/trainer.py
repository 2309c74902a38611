"""The steps of fine-tuning: the loss and the optimizer."""

import time
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from omniflow.learn.flow.augment import Batch, crops, recoloured
from omniflow.learn.flow.network import add_polisher, add_upsampler, mixed_precision, refine
from omniflow.learn.flow.patches import Patches
from omniflow.learn.flow.weights import Weights, stored_tensors
from omniflow.learn.muon import ConvMuon
from omniflow.seeding import stream

_UPDATES, _DECAY = 5, 0.8  # of the sequence loss
_PERSON_WEIGHT = 5  # against the room's 1
_NEW, _NEW_RATE = ("mask_predictor.", "polisher."), 4  # times the others' learning rate
_WARM_UP = 0.03  # of the steps


def sequence_loss(flows: Iterable[Tensor], batch: Batch) -> Tensor:
    """The mean end-point error over valid pixels, with more weight on people and on later updates."""
    weight = batch.valid * (1 + (_PERSON_WEIGHT - 1) * batch.people)
    weight = weight / weight.sum().clamp(min=1)
    total, shares = weight.new_zeros(()), 0.0
    for flow in flows:
        error = ((flow - batch.flow).square().sum(1) + 1e-4).sqrt()  # smooth at 0
        total, shares = _DECAY * total + (error * weight).sum(), _DECAY * shares + 1
    return total / shares


class Trainer:
    """Each step's crops depend only on the seed and its number, so a resumed run sees the same ones."""

    def __init__(self, weights: Weights, run: dict[str, Any], patches: Patches) -> None:
        self.step, self._run, self._patches, self._device = 0, run, patches, patches.pictures.device
        network = self._network = weights.network
        torch.manual_seed(stream(run["seed"], "flow upsampler").integers(2**62))
        if network.mask_predictor is None:
            add_upsampler(network)
        if not hasattr(network, "polisher"):
            add_polisher(network)
        network.to(self._device, memory_format=torch.channels_last)
        groups = [
            {"params": [each for name, each in network.named_parameters() if name.startswith(_NEW) == new]}
            for new in (False, True)
        ]
        self._optimizer = ConvMuon(groups, weight_decay=0.01)
        self._scaler = torch.GradScaler(self._device.type, 2**12, enabled=self._device.type == "cuda")

    def state(self) -> dict[str, Any]:
        return {"step": self.step, "optimizer": self._optimizer.state_dict(), "scaler": self._scaler.state_dict()}

    def restore(self, saved: dict[str, Any]) -> None:
        self.step = saved["state"]["step"]
        self._network.load_state_dict(stored_tensors(saved))
        self._optimizer.load_state_dict(saved["state"]["optimizer"])
        if saved["state"]["scaler"]:  # a CPU has none
            self._scaler.load_state_dict(saved["state"]["scaler"])

    def train_for(self, seconds: float) -> float:
        """Returns the mean loss."""
        end, losses = time.monotonic() + seconds, [self._train_step()]
        while self.step < self._run["steps"] and time.monotonic() < end:
            losses.append(self._train_step())
        return torch.stack(losses).mean().item()

    def _train_step(self) -> Tensor:
        run, optimizer, scaler = self._run, self._optimizer, self._scaler
        progress = (self.step + 0.5) / run["steps"]
        for group, factor in zip(optimizer.param_groups, (1, _NEW_RATE), strict=True):
            group["lr"] = factor * run["learning_rate"] * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        rng = stream(run["seed"], "flow step", self.step)
        batch = crops(self._patches, run["batch"], run["crop"], rng)
        firsts, seconds = recoloured(batch, rng)
        with mixed_precision(self._device):
            loss = sequence_loss(refine(self._network, firsts, seconds, _UPDATES, every=True), batch)
        optimizer.zero_grad()
        scaler.scale(loss).backward()
        scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1)
        scaler.step(optimizer)
        scaler.update()
        self.step += 1
        return loss.detach()
