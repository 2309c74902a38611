"""`omniflow flow finetune`."""

import hashlib
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from omniflow.dataset.layout import FILE_LIST
from omniflow.errors import InputError
from omniflow.learn.devices import torch_device
from omniflow.learn.flow.augment import Batch, crops, recoloured
from omniflow.learn.flow.network import add_upsampler, mixed_precision, refine
from omniflow.learn.flow.options import FinetuneOptions, Recipe
from omniflow.learn.flow.pairs import Pair, choose_pairs
from omniflow.learn.flow.patches import Patches, read_patches
from omniflow.learn.flow.weights import Weights, load_weights, read_file, write_file
from omniflow.seeding import stream

_DEFAULTS = {
    "cpu": {"steps": 500, "batch": 4, "crop": 128, "learning_rate": 4e-4},
    "cuda": {"steps": 1500, "batch": 32, "crop": 192, "learning_rate": 6e-4},
}
MOST_STEPS_A_PAIR = 5  # by default, so that a trial on a few clips is quick
_FEWEST_STEPS = 150  # a few dozen can leave the network worse than it was
_UPDATES, _DECAY = 6, 0.8  # of the sequence loss
_PERSON_WEIGHT = 5  # against the room's 1
_UPSAMPLER_RATE = 3  # times the others' learning rate
_SAVE_EVERY = 30.0  # seconds


def with_defaults(options: FinetuneOptions, pairs: int) -> FinetuneOptions:
    defaults = _DEFAULTS[torch_device(options.device).type]
    defaults = defaults | {"steps": min(defaults["steps"], max(_FEWEST_STEPS, MOST_STEPS_A_PAIR * pairs))}
    unset = {name: value for name, value in defaults.items() if getattr(options, name) is None}
    return options.model_copy(update=unset | {"pairs": pairs})


def finetune(data: Path, out: Path, options: FinetuneOptions) -> None:
    """Until it is done, the state lies beside `out`, and the same call goes on from there."""
    pairs = choose_pairs(data, "train", options.pairs, options.seed)
    options = with_defaults(options, len(pairs))
    weights, device = load_weights(options.weights, options.model), torch_device(options.device)
    run = options.model_dump(include={*Recipe.model_fields, "pairs", "zoom"})
    run |= {"start": weights.digest, "data": _digest(pairs)}
    if out.exists():
        _written_by(run, out)
        print(f"{out} is already finished.", file=sys.stderr)
        return
    unfinished = out.with_name(f"{out.name}.unfinished")
    saved = _written_by(run, unfinished) if unfinished.exists() else None
    out.parent.mkdir(parents=True, exist_ok=True)
    trainer = _Trainer(weights, run, read_patches(pairs, run["crop"], options.zoom, options.seed, device))
    if saved:
        trainer.restore(saved)
    print(
        f"Training RAFT-{weights.model} on {len(pairs)} pairs, on the {'GPU' if device.type == 'cuda' else 'CPU'}: "
        f"steps {trainer.step + 1} to {run['steps']}, of {run['batch']} crops each",
        file=sys.stderr,
    )
    while trainer.step < run["steps"]:
        write_file(unfinished, weights, training=run, state=trainer.state())
        loss = trainer.train_for(_SAVE_EVERY)
        if not all(each.isfinite().all() for each in weights.network.parameters()):
            unfinished.unlink()
            raise InputError(f"training diverged before step {trainer.step}; lower --learning-rate")
        print(f"{out.name}: step {trainer.step} of {run['steps']}, loss {loss:.3f}", file=sys.stderr)
    write_file(out, weights, training=run)
    unfinished.unlink()


def sequence_loss(flows: Iterable[Tensor], batch: Batch) -> Tensor:
    """The mean end-point error over valid pixels, with more weight on people and on later updates."""
    weight = batch.valid * (1 + (_PERSON_WEIGHT - 1) * batch.people)
    weight = weight / weight.sum().clamp(min=1)
    total, shares = weight.new_zeros(()), 0.0
    for flow in flows:
        error = ((flow - batch.flow).square().sum(1) + 1e-4).sqrt()  # smooth at 0
        total, shares = _DECAY * total + (error * weight).sum(), _DECAY * shares + 1
    return total / shares


class _Trainer:
    """Each step's crops depend only on the seed and its number, so a resumed run sees the same ones."""

    def __init__(self, weights: Weights, run: dict[str, Any], patches: Patches) -> None:
        self.step, self._run, self._patches, self._device = 0, run, patches, patches.pictures.device
        network = self._network = weights.network
        if network.mask_predictor is None:
            torch.manual_seed(stream(run["seed"], "flow upsampler").integers(2**62))
            add_upsampler(network)
        network.to(self._device, memory_format=torch.channels_last)
        upsampler = list(network.mask_predictor.parameters())
        rest = [each for name, each in network.named_parameters() if not name.startswith("mask_predictor.")]
        self._optimizer = torch.optim.AdamW([{"params": rest}, {"params": upsampler}], weight_decay=1e-4, fused=True)
        self._scaler = torch.GradScaler(self._device.type, 2**12, enabled=self._device.type == "cuda")

    def state(self) -> dict[str, Any]:
        return {"step": self.step, "optimizer": self._optimizer.state_dict(), "scaler": self._scaler.state_dict()}

    def restore(self, saved: dict[str, Any]) -> None:
        self.step = saved["state"]["step"]
        self._network.load_state_dict(saved["weights"])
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
        for group, factor in zip(optimizer.param_groups, (1, _UPSAMPLER_RATE), strict=True):
            group["lr"] = factor * run["learning_rate"] * min(progress / 0.05, (1 - progress) / 0.95)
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


def _digest(pairs: Sequence[Pair]) -> str:
    digest = hashlib.sha256()
    for pair in pairs:
        digest.update((pair.clip.folder / FILE_LIST).read_bytes() + b"%d" % pair.frame)
    return digest.hexdigest()


def _written_by(run: dict[str, Any], file: Path) -> dict[str, Any]:
    """The file's content, if this very run wrote it."""
    advice = "and is never overwritten; delete it, or name another --out"
    try:
        content = read_file(file)
        changed = [name for name in run if content["training"][name] != run[name]]
    except (InputError, OSError, KeyError, TypeError):
        raise InputError(f"{file}: already exists, {advice}") from None
    if changed:
        raise InputError(f"{file}: comes from a run that differs in {', '.join(changed)}, {advice}")
    return content
