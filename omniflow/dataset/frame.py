"""One frame, as whole-picture arrays."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from omniflow.dataset.codec import PixelList
from omniflow.dataset.header import FRAME_STEPS
from omniflow.dataset.store import ClipStore

Value = TypeVar("Value")


class _decoded_once(Generic[Value]):
    """Python 3.11's `cached_property` has one lock for all instances, so threads would decode one at a time."""

    def __init__(self, decode: Callable[["Frame"], Value]) -> None:
        self._decode = decode
        self.__doc__ = decode.__doc__

    def __get__(self, frame: "Frame | None", owner: type) -> Value:
        if frame is None:
            return self  # type: ignore[return-value]
        return vars(frame).setdefault(self._decode.__name__, self._decode(frame))


class Frame:
    """Each array is decoded on first use and is the caller's to change. What the clip does not hold is None."""

    def __init__(self, store: ClipStore, index: int) -> None:
        self._store = store
        self._holds = store.header.modalities
        self.index = index

    def __repr__(self) -> str:
        return f"Frame({str(self._store.folder)!r}, {self.index})"

    @property
    def rgb_path(self) -> Path | None:
        return self._store.picture_path("rgb", self.index) if "rgb" in self._holds else None

    @_decoded_once
    def rgb(self) -> np.ndarray | None:
        """(H, W, 3) uint8"""
        return self._store.picture("rgb", self.index) if "rgb" in self._holds else None

    @_decoded_once
    def sharp_rgb(self) -> np.ndarray | None:
        """The same picture without motion blur."""
        return self._store.picture("sharp", self.index) if self._store.header.sharp else None

    @_decoded_once
    def flow_forward(self) -> np.ndarray | None:
        """(H, W, 2) float32: pixels right and down, to the next frame."""
        return self._flow("forward")

    @_decoded_once
    def flow_backward(self) -> np.ndarray | None:
        """(H, W, 2) float32: pixels right and down, to the previous frame."""
        return self._flow("backward")

    @_decoded_once
    def occluded_forward(self) -> np.ndarray | None:
        """(H, W) bool: no visible match in the next frame."""
        return self._occluded("forward")

    @_decoded_once
    def occluded_backward(self) -> np.ndarray | None:
        """(H, W) bool: no visible match in the previous frame."""
        return self._occluded("backward")

    @_decoded_once
    def instances(self) -> np.ndarray | None:
        """(H, W) int32. Person i is i + 1."""
        if "mask" not in self._holds:
            return None
        room = self._store.room_instances.astype(np.int32)
        return self._paste(room, self._store.instances(self.index, self._pixels))

    @_decoded_once
    def classes(self) -> np.ndarray | None:
        """(H, W) uint8: positions in `omniflow.conventions.CLASSES`."""
        if "mask" not in self._holds:
            return None
        movers = self._store.instances(self.index, self._pixels)
        return self._paste(self._store.room_classes.copy(), self._store.classes(movers))

    @_decoded_once
    def depth(self) -> np.ndarray | None:
        """(H, W) float32: metres from the lens centre."""
        if "depth" not in self._holds:
            return None
        return self._paste(self._store.room_depth.copy(), self._store.depth(self.index, self._pixels))

    @_decoded_once
    def boxes(self) -> np.ndarray | None:
        """(P, 4) int32: x, y, w, h of each person's visible pixels."""
        return self._store.boxes[self.index].copy() if "mask" in self._holds else None

    @_decoded_once
    def keypoints(self) -> np.ndarray | None:
        """(P, 17, 3) float32: x, y, visibility."""
        return self._keypoints("keypoints")

    @_decoded_once
    def keypoints_3d(self) -> np.ndarray | None:
        """(P, 17, 3) float32: metres in the camera frame."""
        return self._keypoints("keypoints_3d")

    @_decoded_once
    def _pixels(self) -> PixelList:
        return self._store.pixels(self.index)

    def _paste(self, picture: np.ndarray, values: np.ndarray) -> np.ndarray:
        picture.reshape(-1)[self._pixels.where] = values
        return picture

    def _flow(self, direction: str) -> np.ndarray | None:
        if not self._store.header.has_flow(direction, self.index):
            return None
        still = np.zeros((*self._store.shape, 2), np.float32)
        vectors = np.stack(list(self._store.flow(direction, self.index, self._pixels).T), axis=-1)
        self._paste(still.view(np.uint64), vectors.view(np.uint64).ravel())  # u and v as one item: much quicker
        return still

    def _occluded(self, direction: str) -> np.ndarray | None:
        if not self._store.header.has_flow(direction, self.index) or self._store.header.origin == "real":
            return None
        covered = np.zeros(self._store.shape, bool)
        covered.ravel()[self._store.pixels(self.index + FRAME_STEPS[direction]).indices] = True
        return self._paste(covered, self._store.occluded(direction, self.index, self._pixels))

    def _keypoints(self, name: str) -> np.ndarray | None:
        if "keypoints" not in self._holds or name not in self._store.keypoint_arrays:
            return None
        rows = np.flatnonzero(self._store.keypoint_arrays["frames"] == self.index)
        return self._store.keypoint_arrays[name][rows[0]].copy() if len(rows) else None
