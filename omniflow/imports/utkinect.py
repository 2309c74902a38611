"""UTKinect-Action3D (Xia, Chen and Aggarwal, 2012): `actionLabel.txt` and `joints_s01_e01.txt`."""

from pathlib import Path

import numpy as np

from omniflow.errors import InputError
from omniflow.imports.names import entries, entry_named, performer_and_room, squash
from omniflow.imports.recording import Recording, Span, in_our_order, numbers, read_lines, steady_rows

LABELS = "actionLabel.txt"
VAL_SUBJECTS = ("s01", "s02", "s03")
NUMBERS_A_SECOND = 60.0  # a walker's step takes 38 numbers, and they rise two at a time

_JOINTS = (
    *("hip_centre", "spine", "shoulder_centre", "head"),
    *(f"{side}_{part}" for side in ("left", "right") for part in ("shoulder", "elbow", "wrist", "hand")),
    *(f"{side}_{part}" for side in ("left", "right") for part in ("hip", "knee", "ankle", "foot")),
)
# Its push and pull are arm gestures, not push_object and pull_object.
_COUNTS_AS = {
    "walk": ("walk", "walk_old_man"),
    "sitdown": ("sit_and_stand_up",),
    "standup": ("sit_and_stand_up",),
    "pickup": ("upbend_from_knees", "upbend_from_waist"),
}


def read_utkinect(labels: Path, rate: float, notes: list[str]) -> list[Recording]:
    folder = entry_named(labels.parent, "joints") or labels.parent  # the original download has this folder
    files = {file.name.lower(): file for file in entries(folder)}
    recordings = []
    for name, ranges in _read_labels(labels).items():
        if not (path := files.get(f"joints_{name}.txt")):
            notes.append(f"{labels} lists {name}, but joints_{name}.txt is missing")
            continue
        table = _read_table(path)
        joints = in_our_order(table[:, 1:].reshape(-1, len(_JOINTS), 3), _JOINTS, path)
        times, joints = steady_rows(table[:, 0] / rate, joints, path)
        spans = []
        for action, first, last in ranges:
            if np.count_nonzero((times >= first / rate) & (times <= last / rate)) < 2:
                notes.append(f"{name} has no frames of {action} ({first:g} to {last:g}), which was left out")
                continue
            take = f"{name}/{action}/{first:g}"
            spans.append(Span(action, _COUNTS_AS.get(squash(action), ()), take, first / rate, last / rate))
        recordings.append(Recording(path, name, performer_and_room(name)[0], times, joints, tuple(spans)))
    return recordings


def _read_labels(path: Path) -> dict[str, list[tuple[str, float, float]]]:
    recordings: dict[str, list[tuple[str, float, float]]] = {}
    ranges = None
    for number, line in enumerate(read_lines(path), 1):
        match line.replace(":", " : ").split():
            case []:
                pass
            case [name]:
                ranges = recordings.setdefault(name.lower(), [])
            case [action, ":", *frames] if len(frames) == 2 and ranges is not None:
                first, last = numbers(frames, f"{path}: line {number}")
                ranges.append((action, first, last))
            case _:
                raise InputError(f"{path}: line {number}: expected a name such as s01_e01, then `walk: FIRST LAST`")
    return recordings


def _read_table(path: Path) -> np.ndarray:
    rows, columns = [], 1 + 3 * len(_JOINTS)
    for number, line in enumerate(read_lines(path), 1):
        if cells := line.split():
            if len(cells) != columns:
                raise InputError(f"{path}: line {number}: {len(cells)} numbers, not a frame number and 20 joints")
            rows.append(numbers(cells, f"{path}: line {number}"))
    return np.array(rows).reshape(-1, columns)
