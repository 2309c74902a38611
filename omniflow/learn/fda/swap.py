"""Giving a clip the low-frequency amplitudes of one target."""

import cv2
import numpy as np

from omniflow.errors import InputError
from omniflow.learn.fda.circle import SIDE, bounds, square
from omniflow.learn.fda.targets import Targets

DEFAULT_BETA = 0.01
MAX_BETA = 0.12  # all that a square holds
_BETA_SIDE = 256  # px: beta is the paper's for a picture of this size, whatever the real size
_FRAMES_IN_MEAN = 3


def adapt(
    frames: list[np.ndarray], valid: np.ndarray, targets: Targets, beta: float, rng: np.random.Generator
) -> list[np.ndarray]:
    """New copies of one clip's whole uint8 RGB frames. Pixels outside `valid` neither change nor count.

    The camera is fixed, so all frames get the change that their mean needs, and nothing flickers.
    """
    target = targets.squares[rng.integers(len(targets.squares))]
    some = frames[:: -(-len(frames) // _FRAMES_IN_MEAN)]
    mean = some[0]
    for count, frame in enumerate(some[1:], 2):
        mean = cv2.addWeighted(mean, 1 - 1 / count, frame, 1 / count, 0)
    box = bounds(valid)
    change = cv2.resize(amplitude_change(square(mean, valid), target, beta), valid[box].shape[::-1])
    # Two saturating steps in uint8 are quicker than a round trip through floats.
    raised, lowered = (np.zeros_like(mean) for _ in range(2))
    for steps, sign in ((raised, 1), (lowered, -1)):
        part = cv2.convertScaleAbs(cv2.threshold(sign * change, 0, 0, cv2.THRESH_TOZERO)[1])
        steps[box] = cv2.bitwise_and(part, part, mask=valid[box].view(np.uint8))
    return [cv2.subtract(cv2.add(frame, raised), lowered) for frame in frames]


def amplitude_change(source: np.ndarray, target: np.ndarray, beta: float) -> np.ndarray:
    """What to add to the square `source`, so that it keeps its phases and has the low amplitudes of `target`."""
    if not 0 <= beta <= MAX_BETA:
        raise InputError(f"beta must be from 0 to {MAX_BETA}, not {beta}")
    cycles = int(beta * _BETA_SIDE)
    waves = np.exp(-2j * np.pi / SIDE * np.outer(np.arange(-cycles, cycles + 1), np.arange(SIDE))).astype(np.complex64)
    ours, theirs = (waves @ np.moveaxis(each, 2, 0) @ waves.T for each in (source, target))
    # A wave that is only rounding error has no phase, and one of chance would not mirror that of its opposite.
    phase = np.where(np.abs(ours) > 1, ours / np.maximum(np.abs(ours), 1), 1)
    change = waves.conj().T @ (np.abs(theirs) * phase - ours) @ waves.conj() / SIDE**2
    return np.ascontiguousarray(np.moveaxis(change.real, 0, 2), np.float32)
