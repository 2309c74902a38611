"""Arrays to Zstandard frames and back.

Flow and depth are smooth, so they are rounded to whole steps and differenced, first down the columns and then along
the rows. Nearly all that remains fits in a byte.
"""

from functools import cached_property

import cv2
import numpy as np
import zstandard
from numpy.typing import DTypeLike

ESCAPE = 255  # a byte that stands for a larger residual, which follows after all the bytes


class PixelList:
    """The pixels that values belong to, in row order: the listed flat indices, or with None the whole picture."""

    def __init__(self, width: int, height: int, indices: np.ndarray | None = None) -> None:
        self.width, self.height, self.indices = width, height, indices
        self.count = width * height if indices is None else len(indices)
        self.where = slice(None) if indices is None else indices  # picks them from a flat picture

    def places(self, indices: np.ndarray) -> np.ndarray:
        """(N, 2): x and y of flat indices. Each column lies together, which makes reductions many times quicker."""
        return np.stack(np.divmod(indices, self.width)[::-1]).T

    @cached_property
    def _column_order(self) -> np.ndarray:
        assert self.indices is not None
        return np.argsort((self.indices % self.width).astype(np.uint16), kind="stable")  # 16 bits: a radix sort

    def by_columns(self, values: np.ndarray) -> np.ndarray:
        if self.indices is None:
            return cv2.transpose(values.reshape(self.height, self.width)).ravel()
        return values.take(self._column_order)

    def by_rows(self, values: np.ndarray) -> np.ndarray:
        if self.indices is None:
            return cv2.transpose(values.reshape(self.width, self.height)).ravel()
        restored = np.empty_like(values)
        restored[self._column_order] = values
        return restored


def _compress(*parts: np.ndarray) -> bytes:
    """One frame, with a block for each part, so that each gets its own code table."""
    size = sum(part.nbytes for part in parts)
    stream = zstandard.ZstdCompressor(level=1, write_checksum=True).compressobj(size)
    blocks = [stream.compress(part.tobytes()) + stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for part in parts]
    return b"".join([*blocks, stream.flush()])


def _decompress(data: bytes, most_bytes: int) -> bytes:
    if zstandard.frame_content_size(data) > most_bytes:
        raise ValueError("more data than the picture has room for")
    return zstandard.ZstdDecompressor().decompress(data)


def encode_plain(values: np.ndarray, dtype: DTypeLike) -> bytes:
    return _compress(values.astype(dtype, copy=False))


def decode_plain(data: bytes, dtype: DTypeLike, most: int) -> np.ndarray:
    return np.frombuffer(_decompress(data, most * np.dtype(dtype).itemsize), dtype)


def differences(values: np.ndarray) -> np.ndarray:
    """What a running sum undoes."""
    result = values.copy()
    result[1:] -= values[:-1]
    return result


def encode_smooth(channels: np.ndarray, step: float, pixels: PixelList) -> bytes:
    """`channels` is (C, N) float32. Each value comes back within half a step."""
    scaled = np.rint(np.multiply(channels, 1 / step, dtype=np.float64, order="C"))
    if scaled.size and not -(2**31) < scaled.min() <= scaled.max() < 2**31:
        raise ValueError("cannot store a value that is not finite, or is out of range")
    residuals = np.concatenate(
        [differences(pixels.by_rows(differences(pixels.by_columns(channel)))) for channel in scaled.astype(np.int32)]
    )
    codes = ((residuals << 1) ^ (residuals >> 31)).view(np.uint32)  # 0, -1, 1, -2, ... become 0, 1, 2, 3, ...
    large = codes[codes >= ESCAPE].astype("<u4")
    return _compress(np.minimum(codes, ESCAPE).astype(np.uint8), *large.view(np.uint8).reshape(-1, 4).T)


def decode_smooth(data: bytes, step: float, pixels: PixelList, channels: int) -> np.ndarray:
    count = channels * pixels.count
    raw = np.frombuffer(_decompress(data, 5 * count), np.uint8)
    codes = raw[:count].astype(np.uint32)
    codes[raw[:count] == ESCAPE] = raw[count:].reshape(4, -1).T.copy().view("<u4").ravel()
    residuals = ((codes >> 1) ^ -(codes & 1)).view(np.int32).reshape(channels, pixels.count)
    steps = [
        pixels.by_rows(pixels.by_columns(channel.cumsum(dtype=np.int32)).cumsum(dtype=np.int32))
        for channel in residuals
    ]
    return np.multiply(steps, step, dtype=np.float32, casting="unsafe")
