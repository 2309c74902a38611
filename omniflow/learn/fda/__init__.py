"""Fourier domain adaptation (Yang and Soatto, 2020): rendered frames take on the light and colour of real ones."""

from omniflow.learn.fda.fingerprints import holds_any
from omniflow.learn.fda.swap import DEFAULT_BETA, MAX_BETA, adapt
from omniflow.learn.fda.targets import Targets

__all__ = ["DEFAULT_BETA", "MAX_BETA", "Targets", "adapt", "holds_any"]
