"""Name this module in a config's `custom_imports`."""

from omniflow.learn.networks import compatibility  # noqa: F401

# isort: split
from mmaction.registry import OPTIMIZERS

from omniflow.learn.muon import ConvMuon
from omniflow.learn.networks import dataset, models, picture_steps, pose_steps, runner, steps  # noqa: F401

OPTIMIZERS.register_module(module=ConvMuon)
