"""Skeleton recordings in plain form: `<action>/<performer>_<anything>.csv`, or `.npy` with a `joints.txt`."""

import csv
import re
from pathlib import Path

import numpy as np

from omniflow.errors import InputError
from omniflow.imports.names import a_few, entries, entry_named, performer_and_room, squash
from omniflow.imports.recording import (
    JOINTS,
    Recording,
    Span,
    in_our_order,
    joint_name,
    numbers,
    read_lines,
    refuse_large,
    steady_rows,
)
from omniflow.motion.sources import action_name

_NAMES = "joints.txt"
_TIME_COLUMNS = ("time", "time(s)", "times", "seconds", "t", "timestamp")
_HEADER = re.compile(r"shoulder[^,;\t]{0,20}x\W*[,;\t]", re.IGNORECASE)
_COORDINATE = re.compile(r"(.+?)[\s_.:-]*([xyz])")


def read_joint_tables(source: Path, rate: float | None, notes: list[str]) -> list[Recording]:
    recordings, left_out = [], []
    for folder in filter(Path.is_dir, entries(source)):
        for path in entries(folder):
            if path.suffix.lower() in (".csv", ".tsv"):
                times, joints = _read_csv(path, rate)
            elif path.suffix.lower() == ".npy":
                times, joints = _read_array(path, entry_named(folder, _NAMES) or entry_named(source, _NAMES), rate)
            else:
                left_out += [str(path)] * (path.name.lower() != _NAMES)
                continue
            times, joints = steady_rows(times, joints, path)
            action = action_name(folder.name)
            span = Span(action, (action,), f"{folder.name}/{path.name}", times[0], times[-1])
            recordings.append(Recording(path, path.stem, performer_and_room(path.stem)[0], times, joints, (span,)))
    if left_out:
        notes.append(f"neither .csv nor .npy, and left out: {a_few(left_out)}")
    return recordings


def _seconds(frames: np.ndarray, rate: float | None, path: Path) -> np.ndarray:
    if rate is None:
        raise InputError(f"{path}: has no `time` column; give its frames a second with --source-fps")
    return frames / rate


def _read_csv(path: Path, rate: float | None) -> tuple[np.ndarray, np.ndarray]:
    lines = read_lines(path)
    above = next((number for number, line in enumerate(lines) if _HEADER.search(line)), None)  # titles and the like
    if above is None:
        raise InputError(f"{path}: a line must name the columns, such as time,left_shoulder_x,left_shoulder_y")
    delimiter = max(",;\t", key=lines[above].count)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(above + reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise InputError(f"{path}: line {above + reader.line_num}: {error}") from None
    header = [cell.strip().lower() for cell in rows[0][1]]
    names, columns = _joint_columns(header, path)
    timed = [column for column, cell in enumerate(header) if squash(cell) in _TIME_COLUMNS]
    clock = (timed or [column for column, cell in enumerate(header) if cell == "frame"])[:1]
    columns += clock
    values = []
    for number, row in rows[1:]:
        if len(row) <= max(columns) or any(map(str.strip, row[len(header) :])):
            raise InputError(f"{path}: line {number}: {len(row)} cells, but the header has {len(header)}")
        # Spreadsheets that separate cells with semicolons write decimal commas.
        cells = [row[column].replace(",", ".") if delimiter == ";" else row[column] for column in columns]
        values.append(numbers(cells, f"{path}: line {number}"))
    table = np.array(values).reshape(-1, len(columns))
    ticks = table[:, -1] if clock else np.arange(len(table))
    joints = in_our_order(table[:, : 3 * len(names)].reshape(-1, len(names), 3), names, path)
    return ticks if timed else _seconds(ticks, rate, path), joints


def _joint_columns(header: list[str], path: Path) -> tuple[list[str], list[int]]:
    """The joints that we use, and the columns of the x, y and z of each."""
    found: dict[str, dict[str, int]] = {}
    for column, cell in enumerate(header):
        if (match := _COORDINATE.fullmatch(cell[:200])) and (name := joint_name(match[1])) in JOINTS:
            axes = found.setdefault(name, {})
            if axes.setdefault(match[2], column) != column:
                raise InputError(f"{path}: two columns are {name}_{match[2]}")
    if missing := [f"{name}_{axis}" for name, axes in found.items() for axis in "xyz" if axis not in axes]:
        raise InputError(f"{path}: joints need x, y and z, and these columns are missing: {a_few(missing)}")
    return list(found), [axes[axis] for axes in found.values() for axis in "xyz"]


def _read_array(path: Path, names_file: Path | None, rate: float | None) -> tuple[np.ndarray, np.ndarray]:
    if names_file is None:
        raise InputError(f"{path}: needs a {_NAMES} beside it or one folder up, with one joint's name on each line")
    names = [line for line in read_lines(names_file) if line.strip()]
    refuse_large(path)
    try:
        array = np.lib.format.open_memmap(path, mode="r")  # never unpickles, and trusts no stated size
    except (ValueError, EOFError):
        raise InputError(f"{path}: not a NumPy array of numbers, or damaged") from None
    if array.shape[1:] != (len(names), 3) or array.dtype.kind not in "fiu":
        raise InputError(
            f"{path}: {array.dtype} of shape {array.shape}, but {names_file} calls for numbers of shape "
            f"(frames, {len(names)}, 3)"
        )
    return _seconds(np.arange(len(array)), rate, path), in_our_order(np.array(array, float), names, names_file)
