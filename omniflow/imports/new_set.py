"""What both importers end with: a ceiling camera, and a set that appears whole or not at all."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
from scipy.spatial.transform import Rotation

from omniflow.dataset.draft import draft_of
from omniflow.dataset.layout import MANIFEST, clip_folder
from omniflow.dataset.manifest import write_manifest
from omniflow.dataset.parallel import for_each_clip
from omniflow.imports.options import ImportOptions


class PlannedClip(Protocol):
    @property
    def index(self) -> int: ...

    def write(self, folder: Path) -> list[str]:
        """Returns what the user must know."""


def ceiling_pose(position: Sequence[float], heading: float = 0) -> np.ndarray:
    """Looking straight down. At a heading of 0 degrees the image's top is +Y."""
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_euler("z", heading, degrees=True).as_matrix() * [1, -1, -1]
    pose[:3, 3] = position
    return pose


def write_set(out: Path, kind: str, clips: Sequence[PlannedClip], options: ImportOptions, notes: list[str]) -> None:
    """`notes` gains those of the clips."""
    with draft_of(out, "import", last=MANIFEST) as draft:
        results = for_each_clip(partial(_write_clip, draft), clips, "Importing", options.workers)
        with closing(results):  # stops the workers before their files are removed
            notes += [note for result in results for note in result]
        config = options.model_dump(mode="json", exclude={"workers", "camera", "annotations"})
        write_manifest(draft, {"clips": len(clips), "config": config, "identity": {"imported": kind}})


def _write_clip(root: Path, clip: PlannedClip) -> list[str]:
    return clip.write(clip_folder(root, clip.index))
