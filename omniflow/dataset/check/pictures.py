"""Do the pictures show what the labels say?

Noise, blur and plain clothes can leave a picture with nothing to tell. So a test fails only where the pictures
clearly tell another story than the labels.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from omniflow.dataset.check.movers import Movers, sample
from omniflow.dataset.check.votes import Vote

_OVERVIEW = 128  # px


class Picture:
    def __init__(self, rgb: np.ndarray, valid: np.ndarray) -> None:
        self.rgb = rgb
        self.step = max(1, max(valid.shape) // _OVERVIEW)
        height, width = (max(1, side // self.step) for side in valid.shape)
        whole_cells = np.s_[: height * self.step, : width * self.step]
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)[whole_cells]
        self.overview = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32)
        self.inside = valid[whole_cells][:: self.step, :: self.step]

    def at(self, places: np.ndarray) -> np.ndarray:
        """(N, 3): the colours at (N, 2) places."""
        spots = places[None].astype(np.float32)
        return cv2.remap(self.rgb, spots, None, cv2.INTER_LINEAR)[0].astype(np.float32)  # type: ignore[call-overload]

    def near(self, *frames: Movers) -> np.ndarray:
        """Which cells of the overview are on or beside a mover."""
        cells = np.zeros(self.overview.shape, np.uint8)
        for movers in frames:
            x, y = np.minimum(movers.places // self.step, np.array(cells.shape[::-1]) - 1).T
            cells[y, x] = 1
        return cv2.dilate(cells, np.ones((3, 3), np.uint8)).view(bool)


def picture_votes(now: Picture, after: Picture, here: Movers, there: Movers) -> Iterator[Vote]:
    near = now.near(here, there)
    room = now.inside & ~near
    first, second = (cv2.blur(picture.overview, (5, 5))[room] for picture in (now, after))
    if room.mean() > 0.3 and max(first.std(), second.std()) > 10:
        alike = np.cov(first, second)[0, 1] > 0.5 * first.std() * second.std() + 1e-3
        yield Vote("the room in the picture is not the one in the next picture", not alike, 1, 0, 0)

    changed = len(np.setxor1d(here.indices, there.indices, assume_unique=True))
    change = cv2.blur(cv2.absdiff(now.overview, after.overview), (2, 2))
    if changed > 12 * now.step**2 and change[room].max(initial=0) > 20:
        elsewhere = change[room].max() > 6 * change[near].max()
        yield Vote("the pictures change where the masks do not move", elsewhere, 1, 0.5, 1)

    if "forward" not in here.flow:
        return
    flow = here.flow["forward"]
    rows = sample(np.flatnonzero(~here.occluded["forward"] & (np.hypot(*flow.T) > 0.7)))
    if len(rows) < 100:
        return
    colours = now.at(here.places[rows])
    along, still, against = (
        np.abs(after.at(here.places[rows] + factor * flow[rows]) - colours).mean() for factor in (1, 0, -1)
    )
    # A patch of sun holds still on someone who walks through it, so one frame alone must be far off to count.
    rival = min(still, against)
    yield Vote("the picture does not follow the flow", along > 2 * rival + 2, 1, 0, 0)
    yield Vote("most pictures do not follow the flow", along > 1.15 * rival + 0.3, 1, 0.6, 1)
