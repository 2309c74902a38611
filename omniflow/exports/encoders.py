"""PNG and NPZ files on ISA-L's deflate, which is several times quicker than the zlib of OpenCV and NumPy."""

import io
import struct

import numpy as np
from isal import isal_zlib

_BAND = 2**17  # bytes; so much stays in the processor's cache
_PNG_GREY, _PNG_RGB, _PNG_FILTER_UP = 0, 2, 2
_LAST_BLOCK = b"\x03\x00"  # an empty one, which ends a deflate stream
_ZIP_DEFLATED = struct.pack("<5H", 20, 0, 8, 0, 33)  # version needed, flags, method, time, and 1 January 1980


def png_bytes(image: np.ndarray) -> bytes:
    """Of (H, W) grey or (H, W, 3) RGB, as uint8 or uint16."""
    height, width = image.shape[:2]
    rows = np.ascontiguousarray(image, image.dtype.newbyteorder(">")).reshape(height, -1).view(np.uint8)
    stream, parts, step = isal_zlib.compressobj(1), [], max(1, _BAND // rows.shape[1])
    for top in range(0, height, step):
        band = rows[top : top + step]
        lines = np.empty((len(band), 1 + band.shape[1]), np.uint8)
        lines[:, 0] = _PNG_FILTER_UP
        lines[0, 1:] = band[0] - (rows[top - 1] if top else 0)
        np.subtract(band[1:], band[:-1], out=lines[1:, 1:])
        parts.append(stream.compress(lines.data))
    header = struct.pack(">IIBB3x", width, height, 8 * image.itemsize, _PNG_GREY if image.ndim == 2 else _PNG_RGB)
    chunks = b"IHDR" + header, b"".join([b"IDAT", *parts, stream.flush()]), b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk)) for chunk in chunks)
    return b"".join([b"\x89PNG\r\n\x1a\n", *framed])


class NpzEncoder:
    """As `np.savez_compressed`, for one frame after another: only the bands that have changed are compressed anew.

    `zipfile` cannot take compressed data, so the archive is put together here.
    """

    def __init__(self) -> None:
        self._bands: dict[tuple[str, int], tuple[bytes, bytes]] = {}  # as last seen: plain, and compressed

    def encode(self, arrays: dict[str, np.ndarray]) -> bytes:
        archive, directory = io.BytesIO(), b""
        for name, array in arrays.items():
            packed, checksum, size = self._deflate(name, np.ascontiguousarray(array))
            file_name = f"{name}.npy".encode()
            facts = _ZIP_DEFLATED + struct.pack("<IIIH2x", checksum, sum(map(len, packed)), size, len(file_name))
            directory += b"PK\1\2\x14\0" + facts + struct.pack("<10xI", archive.tell()) + file_name
            archive.writelines([b"PK\3\4", facts, file_name, *packed])
        end = struct.pack("<4xHHII2x", len(arrays), len(arrays), len(directory), archive.tell())
        archive.writelines([directory, b"PK\5\6", end])
        return archive.getvalue()

    def _deflate(self, name: str, array: np.ndarray) -> tuple[list[bytes], int, int]:
        """The pieces of a compressed .npy file, with its checksum and its plain size."""
        header = io.BytesIO()
        np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
        data = array.reshape(-1).view(np.uint8)
        packed, checksum = [_blocks(header.getvalue())], isal_zlib.crc32(header.getvalue())
        for start in range(0, len(data), _BAND):
            key, band = (name, start), data[start : start + _BAND].tobytes()
            if key not in self._bands or self._bands[key][0] != band:
                self._bands[key] = band, _blocks(band)
            packed.append(self._bands[key][1])
            checksum = isal_zlib.crc32(band, checksum)
        return [*packed, _LAST_BLOCK], checksum, header.tell() + len(data)


def _blocks(data: bytes) -> bytes:
    """Deflate blocks that refer to nothing before them and end on a whole byte, so that they can be joined."""
    stream = isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS)
    return stream.compress(data) + stream.flush(isal_zlib.Z_FULL_FLUSH)
