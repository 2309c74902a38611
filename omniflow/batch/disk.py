"""Stopping early when the disk cannot hold the set."""

import shutil
from collections import deque
from pathlib import Path
from statistics import fmean

from rich.filesize import decimal

from omniflow.batch.set_folder import folder_bytes
from omniflow.dataset.layout import clip_folder, finished_clips
from omniflow.errors import InputError

_ENOUGH_CLIPS = 8  # to trust their mean


class DiskBudget:
    """Goes by the forecast until clips can be measured. It stops a run only when even a low guess does not fit."""

    def __init__(self, root: Path, forecast_bytes: float) -> None:
        self._root, self._forecast = root, forecast_bytes
        self._sizes: deque[int] = deque(maxlen=256)
        for index in finished_clips(root)[-4 * _ENOUGH_CLIPS :]:
            self.measure(index)

    def measure(self, index: int) -> None:
        self._sizes.append(folder_bytes(clip_folder(self._root, index)))

    def needed(self, clips: int) -> int:
        return round(clips * (fmean(self._sizes) if self._sizes else self._forecast))

    def free(self) -> int:
        root = self._root.absolute()
        return shutil.disk_usage(next(folder for folder in (root, *root.parents) if folder.exists())).free

    def require(self, clips: int) -> None:
        confidence = min(1.0, 0.25 + 0.75 * len(self._sizes) / _ENOUGH_CLIPS)
        if confidence * self.needed(clips) > self.free():
            raise InputError(
                f"{self._root}: {clips:,} more clips need about {decimal(self.needed(clips))}, and the disk has "
                f"{decimal(self.free())} free. Make room or lower --clips; finished clips are kept."
            )
