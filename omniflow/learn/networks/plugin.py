"""Name this module in a config's `custom_imports`."""

from omniflow.learn.networks import compatibility  # noqa: F401

# isort: split
from omniflow.learn.networks import dataset, models, muon, picture_steps, pose_steps, runner, steps  # noqa: F401
