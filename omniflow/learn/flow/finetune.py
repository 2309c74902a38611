"""`omniflow flow finetune`."""

import hashlib
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from omniflow.dataset.layout import FILE_LIST
from omniflow.errors import InputError
from omniflow.learn.devices import torch_device
from omniflow.learn.flow.options import FinetuneOptions, Recipe
from omniflow.learn.flow.pairs import Pair, choose_pairs
from omniflow.learn.flow.patches import read_patches
from omniflow.learn.flow.trainer import Trainer
from omniflow.learn.flow.weights import load_weights, read_file, write_file

_DEFAULTS = {
    "cpu": {"steps": 500, "batch": 4, "crop": 128, "learning_rate": 3e-4},
    "cuda": {"steps": 1500, "batch": 32, "crop": 192, "learning_rate": 5e-4},
}
_MOST_STEPS_A_PAIR = 5  # by default, so that a trial on a few clips is quick
FEWEST_STEPS = 150  # a few dozen can leave the network worse than it was
_SAVE_EVERY = 30.0  # seconds


def with_defaults(options: FinetuneOptions, pairs: int) -> FinetuneOptions:
    defaults = _DEFAULTS[torch_device(options.device).type]
    defaults = defaults | {"steps": min(defaults["steps"], max(FEWEST_STEPS, _MOST_STEPS_A_PAIR * pairs))}
    unset = {name: value for name, value in defaults.items() if getattr(options, name) is None}
    return options.model_copy(update=unset | {"pairs": pairs})


def finetune(data: Path, out: Path, options: FinetuneOptions) -> None:
    """Until it is done, the state lies beside `out`, and the same call goes on from there."""
    pairs = choose_pairs(data, "train", options.pairs, options.seed)
    options = with_defaults(options, len(pairs))
    weights, device = load_weights(options.weights, options.model), torch_device(options.device)
    run = options.model_dump(include={*Recipe.model_fields, "pairs", "zoom"})
    run |= {"start": weights.digest, "data": _digest(pairs), "optimizer": "muon"}
    if out.exists():
        _written_by(run, out)
        print(f"{out} is already finished.", file=sys.stderr)
        return
    unfinished = out.with_name(f"{out.name}.unfinished")
    saved = _written_by(run, unfinished) if unfinished.exists() else None
    out.parent.mkdir(parents=True, exist_ok=True)
    trainer = Trainer(weights, run, read_patches(pairs, run["crop"], options.zoom, options.seed, device))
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
        changed = [name for name in run if content["training"].get(name) != run[name]]
    except (InputError, OSError, KeyError, AttributeError):
        raise InputError(f"{file}: already exists, {advice}") from None
    if changed:
        raise InputError(f"{file}: comes from a run that differs in {', '.join(changed)}, {advice}")
    return content
