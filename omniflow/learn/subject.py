"""What a recognizer looks at: one person, over a stretch of one camera's frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from omniflow.camera import Camera


class Pictures(Protocol):
    """A frame's whole pictures, as in a data set's frames. What it does not hold is None."""

    @property
    def rgb(self) -> np.ndarray | None: ...
    @property
    def flow_forward(self) -> np.ndarray | None: ...
    @property
    def instances(self) -> np.ndarray | None: ...


@dataclass(frozen=True, eq=False)
class Subject:
    camera: Camera  # posed; only which way is up matters
    fps: float
    frames: range  # positions in `film`
    film: Sequence[Pictures] | None = None
    # (len(frames), 17, 3): x, y and a weight. A weight of 0 is a joint, or a whole frame, that was not found.
    keypoints: np.ndarray | None = None
    boxes: np.ndarray | None = None  # (len(frames), 4): x, y, w, h; all 0 where the person is not seen
    instance: int = 1  # the person's id in `instances`

    def __len__(self) -> int:
        return len(self.frames)

    def pictures(self, position: int) -> Pictures:
        assert self.film is not None
        return self.film[self.frames[position]]
