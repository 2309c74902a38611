"""Reading an MMAction2 config, and filling in what depends on the data and the machine."""

import copy
import math
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import mmengine.config.config
from mmengine.config import Config

from omniflow.config.base import suggest
from omniflow.config.load import parse_assignment
from omniflow.errors import InputError
from omniflow.learn.card import Card
from omniflow.machine import usable_cores

LOADERS = ("train_dataloader", "val_dataloader", "test_dataloader")
_MOST_EPOCHS = 100  # so that a small set is done soon


def _open_past_bom(file: str, mode: str = "r", encoding: str | None = None) -> IO[str]:
    return Path(file).open(mode, encoding="utf-8-sig" if mode == "r" else encoding)


vars(mmengine.config.config)["open"] = _open_past_bom  # Python accepts a BOM, but MMEngine's reader does not


def read_network_config(path: Path, assignments: Iterable[str]) -> dict[str, Any]:
    """A config is Python, and is run."""
    try:
        config = Config.fromfile(path, import_custom_modules=False)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
        line = getattr(error, "lineno", None) or (lines[-1] if lines else None)
        cause = " ".join(str(getattr(error, "msg", error)).split())[:200]
        raise InputError(f"{path}{f', line {line}' * bool(line)}: {type(error).__name__}: {cause}") from None
    if config.get("runner_type") != "OmniFlowRunner":
        raise InputError(f"{path}: not a config for OmniFlow's data; start from one that `omniflow presets` lists")
    for key, value, place in map(parse_assignment, assignments):
        if (top := key.partition(".")[0]) not in config:
            raise InputError(f"{place}: unknown key; {suggest(top, config)}")
        try:
            config.merge_from_dict({key: value})
        except (TypeError, KeyError) as error:
            raise InputError(f"{place}: {str(error).partition('. ')[0][:200]}") from None
    return config.to_dict()


def completed(given: Config, card: Card, clips: int, validates: bool, on_gpu: bool) -> Config:
    """`clips` counts the train split."""
    config = copy.deepcopy(given)
    config.model.cls_head.num_classes = len(card.actions)
    if not validates:
        config.val_dataloader = config.val_cfg = config.val_evaluator = None
    loaders = [config[name] for name in LOADERS if config.get(name)]
    for loader in loaders:
        loader.dataset.pipeline = copy.deepcopy(_pipeline(config, loader))
    _apply_steps(config.get("steps") or {}, [step for loader in loaders for step in loader.dataset.pipeline])
    for loader in loaders:
        loader.dataset.update(data_root=config.data_root, actions=list(card.actions), merge=dict(card.merge))
        if loader.get("num_workers") is None:
            workers = min(usable_cores() - 1, 12) if on_gpu else math.ceil(usable_cores() / 4)
            loader.num_workers = workers if loader.dataset.split == "train" else workers // 2
        loader.persistent_workers = loader.num_workers > 0
    if config.train_cfg.max_epochs is None:
        config.train_cfg.max_epochs = min(math.ceil(config.samples / max(clips, 1)), _MOST_EPOCHS)
    epochs = config.train_cfg.max_epochs
    if not isinstance(epochs, int) or epochs < 1:
        raise InputError(f"epochs: should be a whole number from 1, not {epochs!r}")
    config.train_cfg.setdefault("val_interval", math.ceil(epochs / 5))
    return config


def steps_in_testing(config: dict[str, Any]) -> list[dict[str, Any]]:
    """As `completed` will leave them."""
    steps = copy.deepcopy(_pipeline(config, config["test_dataloader"]))
    others = [copy.deepcopy(step) for name in LOADERS if config.get(name) for step in _pipeline(config, config[name])]
    _apply_steps(config.get("steps") or {}, [*steps, *others])
    return steps


def _pipeline(config: Any, loader: Any) -> list[dict[str, Any]]:
    return loader["dataset"].get("pipeline", config.get("pipeline"))


def _apply_steps(changes: dict[str, dict[str, Any]], steps: list[dict[str, Any]]) -> None:
    """`steps.NAME.KEY` sets a key in every pipeline's step of that name."""
    names = list(dict.fromkeys(step["type"] for step in steps))
    for name, keys in changes.items():
        if name not in names:
            cause = "only RGB networks can be adapted" if name == "Adapt" else suggest(name, names)
            raise InputError(f"steps.{name}: this config has no such step; {cause}")
        if not isinstance(keys, dict):
            raise InputError(f"steps.{name}: name one of its keys, as in steps.CropPictures.size=128")
    for step in steps:
        step.update(changes.get(step["type"], {}))
