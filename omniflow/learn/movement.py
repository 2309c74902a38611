"""How much a person moves. A recognizer must choose one of its actions even for someone who keeps still."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from omniflow.learn.examples import Example
from omniflow.learn.subject import Subject

_PART = 0.3  # seconds, over which an estimator's jitter is averaged away
_SHOULDERS, _ARMS = slice(5, 7), slice(7, 11)
_CLIPS_OF_AN_ACTION = 60
_CALMEST = 10  # percent


def movement(subject: Subject) -> float:
    """In body sizes: how far an arm ranges from the shoulders, or half of how far all joints range, if that is more.

    Someone who stands sways as much as someone who drinks. The arms tell them apart.
    """
    assert subject.keypoints is not None
    found = subject.keypoints[..., 2:] > 0
    rays = np.where(found, subject.camera.unproject(subject.keypoints[..., :2]), np.nan)
    parts = np.clip(round(len(rays) / subject.fps / _PART), min(2, len(rays)), len(rays))
    length = round(len(rays) / parts)
    places = _median(rays[np.linspace(0, len(rays) - length, parts).round().astype(int) + np.arange(length)[:, None]])
    ranges, sizes = _span(places, axis=0), _span(places, axis=1)
    if not (sizes > 0).any():
        return 0.0
    arms = _span(places[:, _ARMS] - _median(places[:, _SHOULDERS].swapaxes(0, 1))[:, None], axis=0)
    return float(np.nanmax([*arms, np.sqrt(np.nanmean(ranges**2)) / 2]) / np.nanmax(sizes))


def least_movement(examples: Sequence[Example]) -> dict[str, float]:
    """That of each action's calmest clips. Actions without keypoints are left out."""
    values = defaultdict[str, list[float]](list)
    for example in examples:
        if len(values[example.action]) < _CLIPS_OF_AN_ACTION and "keypoints" in example.clip.modalities:
            values[example.action].append(movement(example.subject) if example.subject.keypoints is not None else 0)
    return {action: round(float(np.percentile(own, _CALMEST)), 4) for action, own in values.items() if own}


def _median(values: np.ndarray) -> np.ndarray:
    """Along the first axis, without NaNs, which sort last. `np.nanmedian` is 20 times slower on so few numbers."""
    middle = np.maximum(np.isfinite(values).sum(axis=0, keepdims=True) - 1, 0) / 2
    ordered = np.sort(values, axis=0)
    lower, upper = (np.take_along_axis(ordered, side(middle).astype(int), 0)[0] for side in (np.floor, np.ceil))
    return (lower + upper) / 2


def _span(places: np.ndarray, axis: int) -> np.ndarray:
    return np.linalg.norm(np.fmax.reduce(places, axis) - np.fmin.reduce(places, axis), axis=-1)
