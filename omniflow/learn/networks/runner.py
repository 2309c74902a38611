"""MMEngine's runner for our configs. `omniflow train` and MMAction2's own tools both use it."""

from pathlib import Path
from typing import Any

from mmaction.registry import RUNNERS
from mmengine.config import Config
from mmengine.device import get_device
from mmengine.dist import is_main_process
from mmengine.model import is_model_wrapper
from mmengine.runner import Runner
from torch import nn

from omniflow.config.yaml_file import validate
from omniflow.errors import InputError
from omniflow.learn.card import Card
from omniflow.learn.classes import Classes
from omniflow.learn.examples import read_examples
from omniflow.learn.model import MODEL_FILE, Model
from omniflow.learn.networks.checkpoints import PlainCheckpoints, latest_checkpoint, read_checkpoint
from omniflow.learn.networks.config_file import completed
from omniflow.learn.networks.network import Network
from omniflow.learn.networks.precision import train_quickly
from omniflow.learn.recipes import Shared
from omniflow.learn.training import training_examples


@RUNNERS.register_module()
class OmniFlowRunner(Runner):
    card: Card
    model: Any
    _resume: bool
    _load_from: Any
    _adapted_before: tuple[str, ...] = ()  # in the checkpoint that it started from

    @classmethod
    def from_cfg(cls, cfg: Config) -> "OmniFlowRunner":  # type: ignore[override]
        """The classes come from the data's train split, or for a set that has none, from `load_from`."""
        if not cfg.get("data_root"):
            raise InputError("data_root: name the data set, as in --cfg-options data_root=out/study")
        root, clips = Path(cfg.data_root), 0
        if cfg.get("load_from") and not read_examples(root, ["train"]):
            card = read_checkpoint(Path(cfg.load_from)).card
        else:
            examples = training_examples(root)
            merge = validate(Shared, {"kind": "network", "merge": cfg.get("merge") or {}}, "the config").groups
            card, clips = Card.of(Path(cfg.filename or "network").stem, "network", merge, examples), len(examples)
        return cls.from_card(cfg, card, clips)

    @classmethod
    def from_card(cls, cfg: Config, card: Card, clips: int) -> "OmniFlowRunner":
        """`clips` counts the train split."""
        root, classes = Path(cfg.data_root), Classes.of(card.actions, card.merge)
        validates = bool(cfg.get("val_cfg")) and any(map(classes.right_answers, read_examples(root, ["val"])))
        runner = super().from_cfg(completed(cfg, card, clips, validates, get_device() != "cpu"))
        assert isinstance(runner, cls)
        runner.card = card
        runner.register_hook(PlainCheckpoints())
        return runner

    @property
    def adapted_to(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._adapted_before, *self.train_dataloader.dataset.adapted_to]))

    def build_model(self, model: Any) -> nn.Module:
        return train_quickly(super().build_model(model))

    def fit(self) -> Network:
        """Train, without writing the model file."""
        settings = Network.settings_of(self.cfg)  # refuses now what could not be stored afterwards
        if self._resume and not self._load_from and (latest := latest_checkpoint(Path(self.work_dir))):
            self._load_from = str(latest)
        self._resume = self._resume and bool(self._load_from)
        super().train()
        if not all(weight.isfinite().all() for weight in self.model.parameters()):
            raise InputError(
                f"{self.work_dir}: training diverged; try a lower optim_wrapper.optimizer.lr in a new folder"
            )
        return Network(settings | {"adapted_to": list(self.adapted_to)}, self._bare_model, self.card.seen)

    def train(self) -> nn.Module:
        network = self.fit()
        if is_main_process():
            Model(self.card, network).save(Path(self.work_dir) / MODEL_FILE)
        return self.model

    def test(self) -> dict[str, Any]:
        """The classes are the checkpoint's, whatever the tested set holds."""
        card = read_checkpoint(Path(self._load_from)).card
        self.card = card.model_copy(update={"merge": self.card.merge or card.merge})
        config = completed(self.cfg, self.card, 0, False, get_device() != "cpu")
        config.test_dataloader.dataset.unseen_by = self._load_from
        self._test_dataloader = config.test_dataloader
        self.model = self.wrap_model(config.get("model_wrapper_cfg"), self.build_model(config.model))
        return super().test()

    def load_checkpoint(self, filename: str, *_: Any, **__: Any) -> dict[str, Any]:  # type: ignore[override]
        """Training may start from a network of other classes, whose head is then left out."""
        contents, card, self._adapted_before = read_checkpoint(Path(filename))
        weights, same = contents["state_dict"], card.actions == self.card.actions
        if not same:
            weights = {name: tensor for name, tensor in weights.items() if not name.startswith("cls_head.")}
        self._bare_model.load_state_dict(weights, strict=same)
        self.card = self.card.having_seen(card.seen)
        self._has_loaded = True
        return contents

    def save_checkpoint(self, out_dir: str, filename: str, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        """Under another name first, so that a kill leaves no half of a checkpoint."""
        super().save_checkpoint(out_dir, f".{filename}", *args, **kwargs)
        if is_main_process():
            Path(out_dir, f".{filename}").replace(Path(out_dir, filename))

    @property
    def _bare_model(self) -> nn.Module:
        return self.model.module if is_model_wrapper(self.model) else self.model
