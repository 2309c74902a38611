"""A network's training as `omniflow train` runs it: quiet, resumed, and with short errors."""

import sys
import time
from typing import Any
from uuid import uuid4

import mmengine.device.utils
from mmengine.config import Config
from mmengine.hooks import Hook
from mmengine.utils import import_modules_from_strings

from omniflow.errors import InputError
from omniflow.learn.devices import torch_device
from omniflow.learn.networks.checkpoints import latest_checkpoint
from omniflow.learn.networks.network import Network
from omniflow.learn.networks.plugin import runner as runners
from omniflow.learn.recognizer import Job

_LINE_EVERY = 20.0  # seconds


def fit(given: dict[str, Any], job: Job) -> Network:
    config = Config(given, cfg_text="in memory", filename="config.py")
    config.update(data_root=str(job.data), work_dir=str(job.out), log_level="ERROR")
    config.experiment_name = uuid4().hex  # else runs that start in one second share MMEngine's state
    import_modules_from_strings(**config.custom_imports)
    mmengine.device.utils.DEVICE = torch_device(job.device).type  # MMEngine has no setting for it
    if latest_checkpoint(job.out):
        config.update(resume=True, load_from=None)
    try:
        runner = runners.OmniFlowRunner.from_card(config, job.card, len(job.examples))
        runner.register_hook(_Progress(), "LOWEST")
        return runner.fit()
    except InputError as error:  # from a loader's worker, it comes wrapped in that one's traceback
        raise InputError(str(error).strip().rpartition("InputError: ")[2]) from None
    except (TypeError, KeyError, AssertionError, ValueError, RuntimeError) as error:
        cause = " ".join(str(error).strip().splitlines()[-1:])[:300]
        raise InputError(f"{job.out}: MMAction2 cannot train this config: {type(error).__name__}: {cause}") from error


class _Progress(Hook):
    def before_train(self, runner: Any) -> None:
        self._started, self._first, self._said = time.monotonic(), runner.iter, time.monotonic()
        resumed = f", from epoch {runner.epoch + 1}" if runner.epoch else ""
        size = f"{len(runner.train_dataloader.dataset):,} clips of {len(runner.card.actions)} actions"
        _say(f"Training on {size} for {runner.max_epochs} epochs on the {_place(runner)}{resumed}.")

    def after_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None) -> None:
        now, done = time.monotonic(), runner.iter + 1
        if now - self._said < _LINE_EVERY and done != runner.max_iters:
            return
        self._said = now
        loss, waiting, step = (
            runner.message_hub.get_scalar(f"train/{key}").mean(50) for key in ("loss", "data_time", "time")
        )
        left = (now - self._started) / (done - self._first) * (runner.max_iters - done)
        _say(
            f"epoch {runner.epoch + 1}/{runner.max_epochs}  loss {loss:.2f}  {left / 60:.1f} min left"
            f"  waiting for data {waiting / step:.0%}"
        )

    def after_val_epoch(self, runner: Any, metrics: Any = None) -> None:
        _say(f"epoch {runner.epoch}: mean class accuracy on val {metrics['acc/mean_class_accuracy']:.3f}")


def _place(runner: Any) -> str:
    return "GPU" if next(runner.model.parameters()).is_cuda else "CPU"


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
