"""A clip's frames, one at a time, from a video or from a folder of pictures."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from math import ceil
from pathlib import Path
from typing import cast

import av
import numpy as np

from omniflow.dataset.pictures import decode_picture
from omniflow.errors import InputError

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".ts", ".mts", ".wmv", ".flv")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp")
# Playlists are left out: they would make FFmpeg open whatever they name.
_CONTAINERS = {"format_whitelist": "mov,avi,matroska,mpeg,mpegvideo,mpegts,asf,flv,h264,hevc"}
_FAR = 30  # frames: from here on, seeking is quicker than decoding


@dataclass(frozen=True)
class Pictures:
    path: Path
    files: tuple[Path, ...]
    fps: float
    size: tuple[int, int]

    @classmethod
    def open(cls, folder: Path, files: list[Path], fps: float) -> "Pictures":
        height, width, _ = _read_picture(files[0]).shape
        return cls(folder, tuple(files), fps, (width, height))

    @property
    def name(self) -> str:
        return self.path.name

    def count(self) -> int:
        return len(self.files)

    def frames(self, step: int) -> Iterator[np.ndarray]:
        for file in self.files[::step]:
            yield _of_size(_read_picture(file), self.size, str(file))

    def sample(self, most: int) -> Iterator[np.ndarray]:
        """Up to `most` pictures of any sizes, evenly from the first on."""
        return map(_read_picture, self.files[:: ceil(len(self.files) / most)])


@dataclass(frozen=True)
class Video:
    path: Path
    fps: float
    size: tuple[int, int]
    stated_frames: int  # 0 where the container does not say

    @classmethod
    def open(cls, path: Path) -> "Video":
        with _decoding(path) as (stream, frames):
            rate, first = stream.average_rate or stream.guessed_rate, next(frames, None)
            if first is None or not rate:
                raise InputError(f"{path}: the video has no frames, or no frame rate")
            return cls(path, float(rate), (first.width, first.height), stream.frames)

    @property
    def name(self) -> str:
        return self.path.stem

    def count(self) -> int:
        """By decoding, since the number in a header is often missing or wrong."""
        with _decoding(self.path) as (_, frames):
            return sum(1 for _ in frames)

    def frames(self, step: int) -> Iterator[np.ndarray]:
        with _decoding(self.path) as (_, frames):
            for number, frame in islice(enumerate(frames), 0, None, step):
                yield _of_size(frame.to_ndarray(format="rgb24"), self.size, f"{self.path}: frame {number}")

    def sample(self, most: int) -> Iterator[np.ndarray]:
        """Up to `most` frames, evenly from the first on. Of a long video, only key frames are decoded."""
        with _decoding(self.path) as (stream, _):
            container = cast(av.container.InputContainer, stream.container)
            duration = container.duration or 0
            step = ceil((duration / av.time_base * self.fps or self.count()) / most)
            if not duration or step < _FAR:
                yield from islice(self.frames(step), most)
                return
            shown = set()
            for part in range(most):
                if part:
                    container.seek((container.start_time or 0) + duration * part // most)
                frame = next(container.decode(video=0), None)
                if frame and frame.pts not in shown:
                    shown.add(frame.pts)
                    yield frame.to_ndarray(format="rgb24")


Film = Pictures | Video


@contextmanager
def _decoding(path: Path) -> Iterator[tuple[av.VideoStream, Iterator[av.VideoFrame]]]:
    try:
        with av.open(str(path.absolute()), container_options=_CONTAINERS, metadata_errors="ignore") as container:
            if not container.streams.video:
                raise InputError(f"{path}: the file holds no video")
            yield container.streams.video[0], container.decode(video=0)
    except av.FFmpegError as error:
        raise InputError(f"{path}: not a video, or damaged: {error.strerror}") from None


def _read_picture(path: Path) -> np.ndarray:
    try:
        return decode_picture(path.read_bytes())
    except ValueError:
        raise InputError(f"{path}: not a picture, or damaged") from None


def _of_size(rgb: np.ndarray, size: tuple[int, int], place: str) -> np.ndarray:
    height, width, _ = rgb.shape
    if (width, height) != size:
        raise InputError(f"{place}: {width}x{height} px, but the clip's first frame is {size[0]}x{size[1]}")
    return rgb
