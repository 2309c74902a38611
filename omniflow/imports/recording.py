"""Recorded 3D joints, as the readers hand them over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from omniflow.conventions import KEYPOINTS
from omniflow.errors import InputError

JOINTS = (*KEYPOINTS, "head")
BODY, HEAD = slice(5, 17), 17
MAX_BYTES = 200_000_000
MAX_SECONDS = 3600
_FAR = 1e7  # some trackers write a huge number for a lost joint, others 0 or NaN
_MAX_GAP = 0.5  # s: a longer hole is not bridged


@dataclass(frozen=True)
class Span:
    """One action within a recording."""

    action: str
    counts_as: tuple[str, ...]
    take: str
    start: float  # s
    end: float


@dataclass(frozen=True, eq=False)
class Recording:
    path: Path
    name: str
    performer: str
    times: np.ndarray  # (T,) seconds, rising
    joints: np.ndarray  # (T, 18, 3) in the order of JOINTS; the face and the head may be NaN
    spans: tuple[Span, ...]

    def resampled(self, span: Span, fps: float) -> tuple[np.ndarray, np.ndarray]:
        """The span's joints at a steady rate, and which of those frames lie near enough to recorded ones."""
        start, end = max(span.start, self.times[0]), min(span.end, self.times[-1])
        times = start + np.arange(int((end - start) * fps + 1e-6) + 1) / fps
        after = np.searchsorted(self.times, times).clip(1, len(self.times) - 1)
        gaps = self.times[after] - self.times[after - 1]
        share = (times - self.times[after - 1]) / gaps
        joints = self.joints[after - 1] + share[:, None, None] * (self.joints[after] - self.joints[after - 1])
        return joints, (gaps <= _MAX_GAP) | (np.minimum(share, 1 - share) * gaps <= 0.5 / fps)


def joint_name(written: str) -> str:
    """The one spelling of `left_wrist`, `LeftWrist`, `WristLeft`, `l_wrist` and `LWrist`."""
    name = re.sub(r"[^a-z0-9]", "", written.lower())
    return _SPELLINGS.get(name, name)


_SPELLINGS = {
    spelling: joint
    for joint in KEYPOINTS[1:]
    for side, part in [joint.split("_")]
    for spelling in (side + part, part + side, side[0] + part, part + side[0])
}


def in_our_order(joints: np.ndarray, names: Sequence[str], place: Path) -> np.ndarray:
    """(T, J, 3) with these names, as (T, 18, 3)."""
    names = [joint_name(name) for name in names]
    if missing := [name for name in JOINTS[BODY] if name not in names]:
        raise InputError(f"{place}: these joints are needed, and not named: {', '.join(missing)}")
    if twice := [name for name in JOINTS if names.count(name) > 1]:
        raise InputError(f"{place}: named twice: {', '.join(twice)}")
    absent = np.full((len(joints), 3), np.nan)
    return np.stack([joints[:, names.index(name)] if name in names else absent for name in JOINTS], axis=1)


def steady_rows(times: np.ndarray, joints: np.ndarray, path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Drop the rows in which a joint of the body was lost, and keep one row for each moment."""
    lost = ~(np.abs(joints) < _FAR).all(axis=-1) | (joints == 0).all(axis=-1)
    joints = np.where(lost[..., None], np.nan, joints)
    rows = np.flatnonzero(~lost[:, BODY].any(axis=1) & np.isfinite(times))
    if len(back := np.flatnonzero(np.diff(times[rows]) < 0)):
        raise InputError(f"{path}: time runs backwards at data row {rows[back[0] + 1] + 1}; keep one recording a file")
    kept: list[int] = []
    for same in np.split(rows, np.flatnonzero(np.diff(times[rows])) + 1) if len(rows) else ():
        # A repeat may be a second, false skeleton: keep to the one that continues the motion.
        jumps = np.abs(joints[same, BODY] - joints[kept[-1] if kept else same[0], BODY]).sum(axis=(1, 2))
        kept.append(same[jumps.argmin()])
    if len(kept) < 2:
        raise InputError(f"{path}: fewer than two moments have all the joints of the body")
    if times[kept[-1]] - times[kept[0]] > MAX_SECONDS:
        raise InputError(f"{path}: lasts over {MAX_SECONDS} s; time must be in seconds")
    return times[kept], joints[kept]


def refuse_large(path: Path) -> None:
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: not a plain file of at most {MAX_BYTES // 10**6} MB")


def read_lines(path: Path) -> list[str]:
    refuse_large(path)
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def numbers(cells: Sequence[str], place: str) -> list[float]:
    """An empty cell, or NA, is NaN."""
    try:
        return [float(cell) if cell.strip().lower() not in ("", "na", "n/a") else np.nan for cell in cells]
    except ValueError as error:
        raise InputError(f"{place}: not a number:{str(error).partition(':')[2][:60]}") from None
