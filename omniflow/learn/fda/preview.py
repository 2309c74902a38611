"""Rendered frames at several betas, beside the real frames that they were adapted to."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np

from omniflow.camera.camera import fit_sides
from omniflow.dataset.reader import Dataset
from omniflow.errors import InputError
from omniflow.imports.estimators import resized
from omniflow.learn.fda.circle import find_circle
from omniflow.learn.fda.swap import adapt
from omniflow.learn.fda.targets import Targets, target_frames
from omniflow.seeding import stream
from omniflow.viewer.save import choose_clips
from omniflow.viewer.sheets import arrange, captioned

_ROWS, _SIDE = 4, 288
_UNUSED = (70, 20, 90)


def preview(data: Path, target: Path, betas: Sequence[float]) -> np.ndarray:
    """One row for each of a few clips."""
    clips = choose_clips(Dataset(data), (), None, None, _ROWS)
    lit = [rgb for rgb in target_frames(target, 2 * _ROWS) if find_circle(rgb).any()]
    if not lit:
        raise InputError(f"{target}: the frames are black")
    rows = []
    for clip, real in zip(clips, cycle(lit[:: max(1, len(lit) // _ROWS)])):
        rgb = clip[clip.people[0].key if clip.people else 0].rgb
        if rgb is None:
            raise InputError(f"{clip.folder}: the clip has no pictures; it holds only {', '.join(clip.modalities)}")
        targets, rng = Targets.of(iter([real])), stream(0, "fda")
        tiles = [(rgb, f"clip {clip.name}")]
        tiles += [(adapt([rgb], clip.camera.valid, targets, beta, rng)[0], f"beta {beta:g}") for beta in betas]
        tiles.append(
            (np.where(find_circle(real)[..., None], real, np.array(_UNUSED, np.uint8)), "target (purple: unused)")
        )
        rows.append(
            [captioned(resized(each, fit_sides(each.shape[1] / len(each), _SIDE)), text) for each, text in tiles]
        )
    return arrange(rows)
