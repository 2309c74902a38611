"""A score for footage that has no true flow: how well the flow carries the next frame back onto this one."""

from collections.abc import Mapping
from itertools import islice, pairwise
from pathlib import Path

import cv2
import numpy as np

from omniflow.conventions import Split
from omniflow.dataset.parallel import with_progress
from omniflow.imports.estimators import FlowEstimator
from omniflow.imports.footage import open_film
from omniflow.viewer.sheets import spread

_BLUR, _MARGIN = 1 / 500, 1 / 200  # of the shorter side
_CHANGE = 8  # grey levels; compression noise stays below it
_MOST_PAIRS = 25  # of a film


def warp_errors(estimators: Mapping[str, FlowEstimator], path: Path, split: Split) -> dict[str, float | None]:
    """Mean absolute differences where the picture moves, in levels of 255.

    A film's first third is for choosing settings, and the rest is its test split.
    """
    film = open_film(path, fps=1)
    pairs = range(film.count() - 1)
    part = pairs[len(pairs) // 3 :] if split == "test" else pairs[: len(pairs) // 3]
    chosen = {part[place] for place in spread(len(part), _MOST_PAIRS)}
    frames = (pair for number, pair in enumerate(islice(pairwise(film.frames(1)), part.stop)) if number in chosen)
    totals, pixels = dict.fromkeys(estimators, 0.0), 0
    for first, second in with_progress(frames, "Warping", len(chosen)):
        region = moving_region(first, second)
        pixels += np.count_nonzero(region)
        for key, estimator in estimators.items():
            totals[key] += warp_error(first, second, estimator.flows(first[None], second[None])[0], region)
    return {key: total / pixels if pixels else None for key, total in totals.items()}


def moving_region(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(H, W) bool, from the pictures alone. The corners, where cameras print the time, are left out."""
    height, width = first.shape[:2]
    side = min(height, width)
    change = cv2.GaussianBlur(cv2.cvtColor(cv2.absdiff(first, second), cv2.COLOR_RGB2GRAY), (0, 0), _BLUR * side)
    margin = np.ones([2 * round(_MARGIN * side) + 1] * 2, np.uint8)
    in_circle = np.linspace(-1, 1, height)[:, None] ** 2 + np.linspace(-1, 1, width) ** 2 <= 1
    return cv2.dilate((change > _CHANGE).view(np.uint8), margin).view(bool) & in_circle


def warp_error(first: np.ndarray, second: np.ndarray, flow: np.ndarray, region: np.ndarray) -> float:
    """Averaged over the colours, and summed over the region."""
    rows, columns = np.indices(region.shape, np.float32, sparse=True)
    warped = cv2.remap(
        second, columns + flow[..., 0], rows + flow[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )
    return float(cv2.absdiff(first, warped)[region].sum() / 3)
