"""Runs every check on every clip."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from omniflow.dataset.check.faults import by_frames, in_clip, ranges
from omniflow.dataset.check.files import file_faults
from omniflow.dataset.check.geometry import geometry_faults
from omniflow.dataset.check.labels import SetLabels, header_faults
from omniflow.dataset.header import ClipHeader
from omniflow.dataset.layout import CLIPS, HEADER, MANIFEST, clip_folder, numbered
from omniflow.dataset.manifest import manifest_is_intact
from omniflow.dataset.parallel import for_each_clip
from omniflow.dataset.reader import Clip, Dataset
from omniflow.errors import InputError

_MOST_NAMED = 20  # more missing clips than this are told as ranges


def _check_clip(folder: Path, geometry: bool) -> tuple[ClipHeader | None, list[str]]:
    clip, header, unreadable = Clip(folder), None, []
    try:
        header = clip.header
    except InputError as error:
        unreadable.append(str(error))
    bad_files = list(file_faults(folder, header))
    faults = [in_clip(clip.name, fault, name) for name, fault in bad_files]
    if header:
        faults += [in_clip(clip.name, fault, HEADER) for fault in header_faults(header, int(clip.name))]
    if header and geometry:
        found: list[tuple[int | None, str]] = []
        try:
            with np.errstate(all="ignore"):  # damaged values are reported, not warned about
                found.extend(geometry_faults(clip))
        except InputError as error:
            unreadable.append(str(error))
        faults += [in_clip(clip.name, fault) for fault in by_frames(found)]
    named = tuple(f"{folder / name}:" for name, _ in bad_files)
    faults += [
        f"{CLIPS}{error.removeprefix(str(folder.parent))}" for error in unreadable if not error.startswith(named)
    ]
    return header, faults


def find_faults(data: Dataset, geometry: bool = True, workers: int | None = 1) -> Iterator[str]:
    """One line for each fault, as it is found. With `workers` None, every core is used."""
    intact = manifest_is_intact(data.root)
    if not intact:
        yield f"{MANIFEST}: altered: its checksum differs"
    planned = data.manifest["clips"] if intact else max(data.indices, default=0)
    missing = sorted(set(range(planned)) - set(data.indices))
    if len(missing) > _MOST_NAMED:
        yield f"{CLIPS}: {len(missing)} clips are missing: {ranges(missing)}"
    else:
        yield from (in_clip(numbered(index), "the clip is missing") for index in missing)

    labels = SetLabels(data.manifest if intact else {})
    folders = [clip_folder(data.root, index) for index in data.indices]
    results = for_each_clip(partial(_check_clip, geometry=geometry), folders, "Checking", workers)
    for folder, (header, faults) in zip(folders, results, strict=True):
        yield from faults
        if header:
            yield from (in_clip(folder.name, fault, HEADER) for fault in labels.add(header))
    yield from labels.faults()
