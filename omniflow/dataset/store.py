"""Decodes one clip's files into the sparse form in which they were written."""

import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import zstandard

from omniflow.camera import Camera
from omniflow.dataset import layout
from omniflow.dataset.codec import PixelList, decode_plain, decode_smooth
from omniflow.dataset.header import ClipHeader
from omniflow.dataset.pictures import decode_picture
from omniflow.dataset.tracks import TrackReader
from omniflow.errors import InputError

_LONGEST_SIDE = 16384  # px
_DAMAGE = (ValueError, TypeError, LookupError, EOFError, RuntimeError, struct.error, zipfile.error, zstandard.ZstdError)


@lru_cache(maxsize=8)
def _decode_room_depth(data: bytes, step: float, width: int, height: int) -> np.ndarray:
    """Keyed by the file's contents, which the clips of a room share."""
    depth = decode_smooth(data, step, PixelList(width, height), 1).reshape(height, width)
    depth.flags.writeable = False
    return depth


class ClipStore:
    """A damaged file raises `InputError`, which names it."""

    def __init__(self, folder: Path, header: ClipHeader) -> None:
        self.folder, self.header = folder, header
        self._tracks: dict[str, TrackReader] = {}

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        path = self.folder / name
        try:
            yield path
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        except _DAMAGE as error:
            raise InputError(f"{path}: damaged: {error}") from error

    @contextmanager
    def _member(self, track: str, frame: int) -> Iterator[bytes]:
        with self._reading(layout.track_name(track)) as path:
            if track not in self._tracks:
                self._tracks[track] = TrackReader(path)
            yield self._tracks[track].read(frame)

    @cached_property
    def camera(self) -> Camera:
        with self._reading(layout.HEADER):
            camera = Camera.from_dict(self.header.camera)
            if not all(isinstance(side, int) and 0 < side <= _LONGEST_SIDE for side in (camera.width, camera.height)):
                raise ValueError(f"the camera's width and height must be from 1 to {_LONGEST_SIDE}")
            return camera

    @cached_property
    def shape(self) -> tuple[int, int]:
        return self.camera.height, self.camera.width

    def picture_path(self, kind: str, frame: int) -> Path:
        return self.folder / layout.picture_name(kind, frame, self.header.picture_suffix)

    def picture(self, kind: str, frame: int) -> np.ndarray:
        shape = self.shape
        with self._reading(layout.picture_name(kind, frame, self.header.picture_suffix)) as path:
            rgb = decode_picture(path.read_bytes())
            if rgb.shape[:2] != shape:
                raise ValueError("its size is not the camera's")
            return rgb

    def pixels(self, frame: int) -> PixelList:
        """The pixels that a frame's values belong to: the movers', or in a real clip all of them."""
        height, width = self.shape
        if self.header.origin == "real":
            return PixelList(width, height)
        with self._member("pixels", frame) as data:
            indices = decode_plain(data, "<u4", width * height).cumsum(dtype=np.int64)
            if len(indices) and indices[-1] >= width * height:
                raise ValueError(f"frame {frame} lists pixels beyond the picture")
            return PixelList(width, height, indices)

    def instances(self, frame: int, pixels: PixelList) -> np.ndarray:
        with self._member("instances", frame) as data:
            return decode_plain(data, "<u2", pixels.count).reshape(pixels.count)

    def classes(self, instances: np.ndarray) -> np.ndarray:
        with self._reading(layout.HEADER):
            return np.array(self.header.instance_classes, np.uint8).take(instances)

    def depth(self, frame: int, pixels: PixelList) -> np.ndarray:
        with self._member("depth", frame) as data:
            return decode_smooth(data, self.header.depth_step, pixels, 1)[0]

    def flow(self, direction: str, frame: int, pixels: PixelList) -> np.ndarray:
        with self._member(f"flow_{direction}", frame) as data:
            return decode_smooth(data, self.header.flow_step, pixels, 2).T

    def occluded(self, direction: str, frame: int, pixels: PixelList) -> np.ndarray:
        with self._member(f"occluded_{direction}", frame) as data:
            return decode_plain(data, np.uint8, pixels.count).reshape(pixels.count) != 0

    @cached_property
    def room_depth(self) -> np.ndarray:
        height, width = self.shape
        with self._reading(layout.ROOM_DEPTH) as path:
            return _decode_room_depth(path.read_bytes(), self.header.depth_step, width, height)

    @cached_property
    def room_instances(self) -> np.ndarray:
        height, width = self.shape
        with self._reading(layout.ROOM_INSTANCES) as path:
            return decode_plain(path.read_bytes(), "<u2", width * height).reshape(height, width)

    @cached_property
    def room_classes(self) -> np.ndarray:
        return self.classes(self.room_instances)

    @cached_property
    def boxes(self) -> np.ndarray:
        """(T, P, 4)"""
        with self._reading(layout.BOXES) as path:
            return np.load(path).reshape(self.header.frames, len(self.header.people), 4)

    @cached_property
    def keypoint_arrays(self) -> dict[str, np.ndarray]:
        """`frames` (K,) lists the annotated frames. `keypoints` and `keypoints_3d`, if there, are (K, P, 17, 3)."""
        with self._reading(layout.KEYPOINTS) as path, path.open("rb") as file, np.load(file) as stored:
            frames = stored["frames"]
            shape = (len(frames), len(self.header.people), 17, 3)
            names = [name for name in ("keypoints", "keypoints_3d") if name in stored]
            return {"frames": frames} | {name: stored[name].reshape(shape) for name in names}
