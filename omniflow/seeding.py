"""Random streams that depend on nothing but the seed and a concern's name."""

import hashlib

import numpy as np


def stream(seed: int, *concern: str | int) -> np.random.Generator:
    """An independent generator for one concern, such as ``stream(seed, "room", 3, "light")``."""
    name = "/".join(map(str, (seed, *concern)))
    return np.random.default_rng(int.from_bytes(hashlib.sha256(name.encode()).digest()))
