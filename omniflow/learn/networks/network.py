"""An MMAction2 network as a recognizer."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from mmaction.registry import MODELS
from mmengine.config import Config
from mmengine.dataset import pseudo_collate
from mmengine.registry import DefaultScope
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from omniflow.config.base import Settings
from omniflow.conventions import Device, Modality
from omniflow.errors import InputError
from omniflow.learn.devices import torch_device
from omniflow.learn.networks import compatibility, models, picture_steps, pose_steps  # noqa: F401
from omniflow.learn.networks.config_file import steps_in_testing
from omniflow.learn.networks.pipeline import Pipeline, own_steps
from omniflow.learn.networks.precision import channels_last
from omniflow.learn.networks.steps import Results, Unseen
from omniflow.learn.recognizer import Arrays, Job, Recognizer
from omniflow.learn.subject import Subject
from omniflow.machine import usable_cores

_BATCH = 8


class NetworkOptions(Settings):
    config: dict[str, Any]

    @property
    def needs(self) -> tuple[Modality, ...]:
        return Pipeline([step for step in steps_in_testing(self.config) if step["type"] in own_steps()]).needs


class Network(Recognizer):
    Options = NetworkOptions

    def __init__(self, settings: dict[str, Any], model: nn.Module, seen: tuple[str, ...] = ()) -> None:
        self._seen = seen
        self._settings, self._pipeline = settings, Pipeline(settings["pipeline"])
        self._model: Any = model.eval()

    @staticmethod
    def settings_of(config: Config) -> dict[str, Any]:
        plain = config.to_dict()
        settings = {"model": _harmless(plain["model"]), "pipeline": plain["test_dataloader"]["dataset"]["pipeline"]}
        Pipeline(settings["pipeline"])
        return json.loads(json.dumps(settings))

    @property
    def needs(self) -> tuple[Modality, ...]:
        return self._pipeline.needs

    @property
    def adapted_to(self) -> tuple[str, ...]:
        return tuple(self._settings["adapted_to"])

    @property
    def also_seen(self) -> tuple[str, ...]:
        return self._seen

    @classmethod
    def train(cls, options: NetworkOptions, job: Job) -> Self:
        from omniflow.learn.networks.fitting import fit

        return fit(options.config, job)  # type: ignore[return-value]

    def scores(self, subjects: Sequence[Subject]) -> np.ndarray:
        head = self._model.cls_head
        even = np.full(head.num_classes, 1 / head.num_classes)
        return self._each(subjects, even, lambda logits, _: logits.softmax(dim=1))

    def features(self, subjects: Sequence[Subject]) -> np.ndarray:
        """(N, D): what the last layer reads. They are 0 for a subject who is never seen."""
        return self._each(subjects, np.zeros(self._model.cls_head.in_channels), lambda _, features: features)

    def store(self) -> tuple[dict[str, Any], Arrays]:
        return self._settings, {name: tensor.cpu().numpy() for name, tensor in self._model.state_dict().items()}

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, device: Device) -> Self:
        weights = {name: torch.from_numpy(array) for name, array in arrays.items()}
        with DefaultScope.overwrite_default_scope("mmaction"), _NoRandomWeights():
            with torch.device("meta"):  # so that a file cannot ask for more memory than its own weights take
                MODELS.build(_harmless(settings["model"])).load_state_dict(weights, assign=True)
            model = MODELS.build(_harmless(settings["model"]))
        model.load_state_dict(weights)
        return cls(settings, channels_last(model).to(torch_device(device)))

    @torch.inference_mode()
    def _each(self, subjects: Sequence[Subject], unseen: np.ndarray, pick: Callable[..., Tensor]) -> np.ndarray:
        rows, model, read = np.tile(unseen, (len(subjects), 1)), self._model, []
        hook = model.cls_head.fc_cls.register_forward_pre_hook(lambda _, inputs: read.append(inputs[0]))
        with hook, ThreadPoolExecutor(min(usable_cores(), _BATCH)) as pool:
            for start in range(0, len(subjects), _BATCH):
                samples = list(pool.map(self._sample, subjects[start : start + _BATCH]))
                if seen := list(compress(range(start, len(subjects)), samples)):
                    inputs = model.data_preprocessor(pseudo_collate(list(filter(None, samples))))["inputs"]
                    features, others = model.extract_feat(inputs, test_mode=True)
                    rows[seen] = pick(model.cls_head(features, **others), read.pop()).cpu().numpy()
        return rows

    def _sample(self, subject: Subject) -> Results | None:
        try:
            return self._pipeline({"subject": subject, "rng": None})
        except Unseen:
            return None


class _NoRandomWeights(TorchFunctionMode):
    """They would only be replaced, and on the meta device, drawing them imports torch's compiler."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func in (Tensor.normal_, Tensor.uniform_, nn.init.normal_, nn.init.uniform_, nn.init.kaiming_uniform_):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **(kwargs or {}))


def _harmless(part: Any) -> Any:
    """A model's config that opens no file and names only registered layers: MMEngine imports any dotted `type`."""
    if isinstance(part, list | tuple):
        return tuple(map(_harmless, part))
    if not isinstance(part, dict):
        return part
    kind = part.get("type", "AvgConsensus")
    known = kind == "AvgConsensus" or kind in MODELS.module_dict or kind in MODELS.root.module_dict
    if not known or not str(kind).isidentifier() or any(str(key).startswith("_") for key in part):
        raise InputError(f"model: {str(kind)[:60]!r} is not a layer of MMAction2 or OmniFlow, as a model file needs")
    opens_files = {
        key: None for key in part if "pretrain" in key or key == "init_cfg" or Path(key).stem.endswith("path")
    }
    return {key: _harmless(value) for key, value in (part | opens_files).items()}
