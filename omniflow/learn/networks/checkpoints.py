"""MMEngine checkpoints that hold only tensors and plain data, and are only ever read as such."""

from pathlib import Path
from typing import Any, NamedTuple

from mmengine.hooks import Hook

from omniflow.errors import InputError
from omniflow.learn.card import Card
from omniflow.learn.torch_files import read_tensors


class Checkpoint(NamedTuple):
    contents: dict[str, Any]
    card: Card
    adapted_to: tuple[str, ...]


class PlainCheckpoints(Hook):
    def before_save_checkpoint(self, runner: Any, checkpoint: dict[str, Any]) -> None:
        hub = checkpoint["message_hub"]
        kept = {key: value for key, value in hub["runtime_info"].items() if key == "keep_ckpt_ids"}
        checkpoint["message_hub"] = {"log_scalars": {}, "runtime_info": kept, "resumed_keys": dict.fromkeys(kept, True)}
        checkpoint["meta"] |= {"card": runner.card.model_dump_json(), "adapted_to": list(runner.adapted_to)}


def read_checkpoint(path: Path) -> Checkpoint:
    contents = read_tensors(path)
    try:
        meta = contents["meta"]
        meta.pop("config", None)  # MMEngine would run it as Python
        return Checkpoint(contents, Card.model_validate_json(meta["card"]), tuple(meta["adapted_to"]))
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError(f"{path}: not a checkpoint of an OmniFlow run, or damaged") from None


def latest_checkpoint(folder: Path) -> Path | None:
    return max(folder.glob("epoch_[0-9]*.pth"), key=lambda path: (len(path.name), path.name), default=None)
