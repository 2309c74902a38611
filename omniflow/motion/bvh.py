"""Read BVH files as they come from real tools."""

import gzip
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np

from omniflow.errors import InputError
from omniflow.motion.rotations import about, length, rotate

MAX_BYTES = 256 * 2**20  # after decompression
MAX_HIERARCHY_LINES = 50_000
MAX_JOINTS = 2000
MAX_DEPTH = 200
MAX_FRAMES = 500_000
MAX_JOINT_FRAMES = 10_000_000  # joints times frames
MAX_VALUE = 1e9
FPS_RANGE = (0.1, 10_000)

BLOCK = 2000  # frames read or posed at a time

SUFFIX = re.compile(r"\.bvh(\.gz)?$", re.IGNORECASE)
CHANNELS = [f"{axis}{kind}" for kind in ("position", "rotation") for axis in "xyz"]
_MOTION = re.compile(r"\bMOTION\s+Frames\s*:\s*(\S+)\s+Frame\s*Time\s*:\s*(\S+)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Bvh:
    """A file as it is: its own axes and units, and every frame."""

    name: str
    fps: float
    joint_names: list[str]
    parents: list[int]  # -1 for the root; parents come first
    offsets: np.ndarray  # (J, 3)
    end_sites: dict[int, np.ndarray]  # offsets, by joint
    channels: list[list[int]]  # for each joint, indices into CHANNELS
    values: np.ndarray  # (T, C)

    @cached_property
    def positions(self) -> np.ndarray:
        """(T, J, 3) of every joint."""
        return np.concatenate([self.posed(slice(at, at + BLOCK))[1] for at in range(0, len(self.values), BLOCK)])

    def posed(self, frames: slice | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """World rotations (T, J, 3, 3) and positions (T, J, 3) in some frames."""
        columns = iter(self.values[frames].T)
        count = len(self.values[frames])
        rotations, positions = np.empty((len(self.parents), count, 3, 3)), np.empty((len(self.parents), count, 3))
        for joint, parent in enumerate(self.parents):
            rotation = rotations[parent] if parent >= 0 else np.eye(3)
            offset = np.tile(self.offsets[joint], (count, 1))
            kept = parent >= 0 and self._channels_displace
            for channel, column in zip(self.channels[joint], columns, strict=False):
                if channel < 3:  # as a rule it replaces the offset; adding would count that twice
                    offset[:, channel] = column + kept * offset[:, channel]
                elif column.any():
                    rotation = rotation @ about(channel - 3, np.radians(column))
            rotations[joint] = rotation
            positions[joint] = offset if parent < 0 else positions[parent] + rotate(rotations[parent], offset)
        return rotations.swapaxes(0, 1), positions.swapaxes(0, 1)

    @cached_property
    def _channels_displace(self) -> bool:
        """MakeHuman and others write how far bones are from their offsets: zeros, where we would expect the bones."""
        owners = np.repeat(np.arange(len(self.channels)), [len(own) for own in self.channels])
        moves = (np.concatenate(self.channels) < 3) & (owners > 0)
        given = np.sqrt(np.bincount(owners[moves], self.values[-1, moves] ** 2, len(self.channels)))
        bones = [joint for joint in np.unique(owners[moves]) if self.offsets[joint].any()]
        return len(bones) > 1 and bool(np.median(given[bones] / length(self.offsets[bones])) < 0.25)


def read_bvh(path: str | PathLike[str]) -> Bvh:
    """Read a `.bvh` or `.bvh.gz` file."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    content = bytearray()
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            while len(content) <= MAX_BYTES and (chunk := file.read(2**22)):
                content += chunk
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read: {error}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES >> 20} MB, the limit for a BVH file")
    return parse_bvh(content, str(path))


def parse_bvh(content: bytes | bytearray, name: str) -> Bvh:
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    header = _MOTION.search(text, 0, 2**22)
    if not re.search(r"\b(HIERARCHY|ROOT)\b", text[:10_000], re.IGNORECASE):
        raise InputError(f"{name}: not a BVH file in UTF-8: it does not start with HIERARCHY")
    if header is None:
        raise InputError(f"{name}: no 'MOTION', 'Frames:' and 'Frame Time:' follow the hierarchy; is it truncated?")
    tree = _Hierarchy(name)
    tree.read(text[: header.start()])
    try:
        frames, fps = int(header[1]), 1 / float(header[2])
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name}: 'Frames: {header[1][:20]}' or 'Frame Time: {header[2][:20]}' is not valid") from None
    if not FPS_RANGE[0] <= fps <= FPS_RANGE[1]:
        raise InputError(f"{name}: 'Frame Time: {header[2][:20]}' is not between 0.0001 and 10 seconds")
    most = min(MAX_FRAMES, MAX_JOINT_FRAMES // len(tree.names))
    if not 1 <= frames <= most:
        raise InputError(f"{name}: 'Frames: {header[1][:20]}' must be from 1 to {most} for {len(tree.names)} joints")
    # Frame times are written with few digits: .0083333 means 120 a second.
    fps = float(round(fps)) if abs(fps - round(fps)) < 5e-4 * fps else fps
    first_line = text.count("\n", 0, header.end()) + 1
    values = _read_values(text[header.end() :], frames, sum(map(len, tree.channels)), name, first_line)
    return Bvh(name, fps, tree.names, tree.parents, np.array(tree.offsets), tree.end_sites, tree.channels, values)


def _read_values(text: str, frames: int, width: int, name: str, first_line: int) -> np.ndarray:
    if width == 0:
        raise InputError(f"{name}: no joint has CHANNELS")
    if text.count("\n") > 4 * MAX_FRAMES or len(text) > (frames + 1) * width * 100 + 2**20:
        raise InputError(f"{name}: holds far more than the {frames} frames that 'Frames:' announces")
    rows = [(number, line) for number, line in enumerate(text.rstrip("\0\x1a").split("\n"), first_line) if line.strip()]
    if len(rows) > frames + 1:  # some exporters count the intervals
        raise InputError(f"{name}: 'Frames:' announces {frames}, but there are {len(rows)}")
    blocks = [_read_block(rows[at : at + BLOCK], width, name) for at in range(0, len(rows), BLOCK)]
    if len(rows) < frames:
        raise InputError(f"{name}: truncated: 'Frames:' announces {frames}, but there are {len(rows)}")
    return np.concatenate(blocks)


def _read_block(rows: list[tuple[int, str]], width: int, name: str) -> np.ndarray:
    """numpy reads it quickly; only a block that it refuses is gone through word by word, to name the place."""
    with suppress(ValueError):
        if all(len(line) < 100 * width for _, line in rows):
            values = np.loadtxt([line for _, line in rows], ndmin=2, comments=None)
            if values.shape[1] == width and (np.abs(values) < MAX_VALUE).all():
                return values
    numbers = []
    for number, line in rows:
        words = line.split(maxsplit=width)
        numbers.append(_numbers(words[:width], f"{name}, line {number}"))
        if len(words) != width:
            found = f"{len(words)} numbers" if len(words) < width else "more numbers"
            raise InputError(f"{name}, line {number}: {found} where the hierarchy has {width} channels")
    return np.array(numbers)


def _numbers(words: list[str], place: str) -> list[float]:
    numbers = []
    for word in words:
        try:
            numbers.append(float(word))
        except ValueError:
            raise InputError(f"{place}: {word[:20]!r} is not a number") from None
        if not abs(numbers[-1]) < MAX_VALUE:
            raise InputError(f"{place}: {word[:20]!r} is not a finite number below {MAX_VALUE:g}")
    return numbers


class _Hierarchy:
    """Braces may share a line with anything, and a joint's name runs to the end of its line or to a brace."""

    END_SITE = -2

    def __init__(self, name: str) -> None:
        self.name = name
        self.names: list[str] = []
        self.parents: list[int] = []
        self.offsets: list[list[float]] = []
        self.channels: list[list[int]] = []
        self.end_sites: dict[int, np.ndarray] = {}
        self._open: list[int] = []
        self._announced: int | None = None

    def read(self, text: str) -> None:
        lines = text.split("\n")
        if len(lines) > MAX_HIERARCHY_LINES:
            raise InputError(f"{self.name}: the hierarchy is longer than {MAX_HIERARCHY_LINES} lines")
        for number, line in enumerate(lines, 1):
            if not line.lstrip().startswith(("#", "//")):
                for piece in re.split(r"([{}])", line):
                    self._statements(piece.split(), f"{self.name}, line {number}")
        if self._open or self._announced is not None or not self.names:
            raise InputError(f"{self.name}: the hierarchy is incomplete: a ROOT or a brace is missing")

    def _statements(self, words: list[str], place: str) -> None:
        if len(words) > 100:
            raise InputError(f"{place}: the line is too long")
        while words:
            word, rest = words[0].lower(), words[1:]
            used = 0
            if word == "{" and self._announced is not None:
                self._open.append(self._announced)
                self._announced = None
            elif self._announced is not None:
                raise InputError(f"{place}: expected '{{', found {words[0][:20]!r}")
            elif word == "}" and self._open:
                self._open.pop()
            elif word in ("root", "joint"):
                self._add_joint(" ".join(rest), place)
                used = len(rest)
            elif word in ("end", "endsite") and self._in_joint:
                self._announced, used = self.END_SITE, len(rest)
            elif word == "offset" and self._open and len(rest) >= 3:
                offset = _numbers(rest[:3], place)
                used = 6 if len(rest) == 6 and not rest[3].isalpha() else 3  # SOMA adds three rest angles
                if self._in_joint:
                    self.offsets[self._open[-1]] = offset
                else:
                    self.end_sites[self._open[-2]] = np.array(offset)
            elif word == "channels" and self._in_joint:
                used = self._add_channels(rest, place)
            elif word != "hierarchy":
                raise InputError(f"{place}: unexpected or incomplete {words[0][:20]!r}")
            words = rest[used:]

    @property
    def _in_joint(self) -> bool:
        return bool(self._open) and self._open[-1] != self.END_SITE

    def _add_joint(self, name: str, place: str) -> None:
        if self.names and not self._in_joint:
            raise InputError(f"{place}: a joint outside the first ROOT; a file may hold one skeleton")
        if len(self.names) == MAX_JOINTS or len(self._open) == MAX_DEPTH:
            raise InputError(f"{place}: more than {MAX_JOINTS} joints, or nested deeper than {MAX_DEPTH}")
        self._announced = len(self.names)
        self.names.append(name)
        self.parents.append(self._open[-1] if self._open else -1)
        self.offsets.append([0.0, 0.0, 0.0])
        self.channels.append([])

    def _add_channels(self, words: list[str], place: str) -> int:
        count = int(words[0]) if words and words[0] in list("0123456") else -1
        names = [word.lower() for word in words[1 : count + 1]]
        if len(names) != count or not set(names) <= set(CHANNELS) or self._open[-1] != len(self.names) - 1:
            raise InputError(
                f"{place}: CHANNELS wants a count and that many of Xposition ... Zrotation, before any child"
            )
        self.channels[-1] = [CHANNELS.index(name) for name in names]
        return count + 1
