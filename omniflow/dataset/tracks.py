"""A track is a ZIP file with one Zstandard member for each frame that has a value."""

import struct
import zipfile
from pathlib import Path

from omniflow.dataset.layout import numbered

_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the lengths of a member's name and of its extra field


def _member_name(frame: int) -> str:
    return f"{numbered(frame)}.zst"


class TrackWriter:
    def __init__(self, path: Path) -> None:
        self._archive = zipfile.ZipFile(path, "w")

    def add(self, frame: int, data: bytes) -> None:
        member = zipfile.ZipInfo(_member_name(frame))  # dated 1980, whatever the clock says
        member.create_system = 3  # the same bytes on Windows
        member.external_attr = 0o644 << 16
        self._archive.writestr(member, data)

    def close(self) -> None:
        self._archive.close()


class TrackReader:
    """Holds no open file, so threads and forked data loaders can share it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with zipfile.ZipFile(path) as archive:
            self._spans = {member.filename: (member.header_offset, member.file_size) for member in archive.infolist()}

    def read(self, frame: int) -> bytes:
        offset, size = self._spans[_member_name(frame)]
        with self._path.open("rb") as file:
            file.seek(offset)
            file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), 1)
            return file.read(size)
