"""One frame's mover pixels, with a quick way to look them up by place."""

import numpy as np

from omniflow.dataset.header import FRAME_STEPS
from omniflow.dataset.store import ClipStore

_MOST_JUDGED = 4000
_SQUARE = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


def sample(rows: np.ndarray) -> np.ndarray:
    """Evenly spread, and enough to judge a share by."""
    return rows[:: 1 + len(rows) // _MOST_JUDGED]


class Movers:
    """Arrays have a row for each mover pixel. What the clip does not hold is None."""

    def __init__(self, store: ClipStore, frame: int) -> None:
        header, pixels = store.header, store.pixels(frame)
        assert pixels.indices is not None
        self.indices = pixels.indices
        self.places = pixels.places(self.indices)
        self.instances = store.instances(frame, pixels) if "mask" in header.modalities else None
        self.depth = store.depth(frame, pixels) if "depth" in header.modalities else None
        directions = [direction for direction in FRAME_STEPS if header.has_flow(direction, frame)]
        self.flow = {direction: store.flow(direction, frame, pixels) for direction in directions}
        self.occluded = {direction: store.occluded(direction, frame, pixels) for direction in directions}

        # A box around the movers, with an empty border that every place beyond it is clipped to.
        self._first, self._last = self.places.min(axis=0, initial=2**20) - 1, self.places.max(axis=0, initial=0) + 1
        self._first = np.minimum(self._first, self._last)
        self._rows = np.full((self._last - self._first + 1)[::-1], -1, np.int32)
        self._rows[tuple((self.places - self._first).T[::-1])] = np.arange(len(self.indices))

    def rows_at(self, places: np.ndarray) -> np.ndarray:
        """The row of each whole-numbered place (..., 2), or -1 where the room shows."""
        x, y = (
            np.clip(places[..., axis] - self._first[axis], 0, self._last[axis] - self._first[axis]) for axis in (0, 1)
        )
        return self._rows.take(y * self._rows.shape[1] + x)

    def rows_around(self, places: np.ndarray) -> np.ndarray:
        """(4, N): the rows of the four pixels that surround each place."""
        return self.rows_at(np.floor(places).astype(np.int64) + _SQUARE[:, None])

    def owners(self, rows: np.ndarray) -> np.ndarray:
        """Instance ids, with 0 for the room. Without masks, every mover is 1."""
        return (rows >= 0).astype(np.uint16) if self.instances is None else np.append(self.instances, 0)[rows]

    def interior(self, rows: np.ndarray) -> np.ndarray:
        """Which of these pixels have four neighbours that show the same object."""
        steps = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
        owners = self.owners(self.rows_at(self.places[rows] + steps[:, None]))
        return (owners == owners[0]).all(axis=0)
