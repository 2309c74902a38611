"""What every flow estimator offers, and the one that needs no weights."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Protocol

import cv2
import numpy as np

from omniflow.camera import Camera

_DIS_SMALLEST_SIDE = 32  # px: room for its pyramid


class FlowEstimator(Protocol):
    @property
    def name(self) -> str: ...

    def flows(self, firsts: np.ndarray, seconds: np.ndarray, camera: Camera | None = None) -> np.ndarray:
        """Two (N, H, W, 3) uint8 stacks -> (N, H, W, 2) float32. Outside the camera's circle it means nothing."""


class Dis:
    name = "DIS, medium preset"

    def flows(self, firsts: np.ndarray, seconds: np.ndarray, camera: Camera | None = None) -> np.ndarray:
        dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        height, width = firsts.shape[1:3]
        margins = [(0, max(0, _DIS_SMALLEST_SIDE - side)) for side in (height, width)]
        greys = (
            [np.pad(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), margins, "edge") for rgb in pair]
            for pair in zip(firsts, seconds, strict=True)
        )
        return np.stack([dis.calc(*pair, None)[:height, :width] for pair in greys])  # type: ignore[call-overload]


DIS = Dis()


def with_forward_flow(
    frames: Iterator[np.ndarray], estimator: FlowEstimator = DIS, camera: Camera | None = None
) -> Iterator[tuple[np.ndarray, np.ndarray | None]]:
    """Each RGB frame with its flow to the next one. The last has None."""
    for now, after in pairwise(chain(frames, [None])):
        assert now is not None
        yield now, None if after is None else estimator.flows(now[None], after[None], camera)[0]


def resized(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """To (width, height)."""
    now = picture.shape[1::-1]
    method = cv2.INTER_AREA if size < now else cv2.INTER_LINEAR
    return picture if size == now else cv2.resize(picture, size, interpolation=method)
