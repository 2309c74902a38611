"""Runs one job for each clip, on every core."""

import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

import cv2
from rich.console import Console
from rich.progress import track

from omniflow.machine import usable_cores

Result = TypeVar("Result")

_TRIAL = 0.5  # seconds of work that show how long the rest will take
_WORTH_A_POOL = 4.0  # seconds of work that is left; starting the workers takes about one


def _results(job: Callable[[Path], Result], folders: Sequence[Path], workers: int) -> Iterator[Result]:
    started = time.monotonic()
    for done, folder in enumerate(folders, 1):
        yield job(folder)
        left, spent = len(folders) - done, time.monotonic() - started
        if min(workers, left) > 1 and spent > _TRIAL and spent / done * left > _WORTH_A_POOL:
            pool = ProcessPoolExecutor(
                min(workers, left), multiprocessing.get_context("spawn"), cv2.setNumThreads, (1,)
            )
            try:
                yield from pool.map(job, folders[done:], chunksize=max(1, int(0.2 * done / spent)))
            finally:
                pool.shutdown(cancel_futures=True)
            return


def for_each_clip(
    job: Callable[[Path], Result], folders: Sequence[Path], title: str, workers: int | None = None
) -> Iterator[Result]:
    """Results in order, with a progress bar. `job` must be picklable."""
    console = Console(stderr=True)
    results = _results(job, folders, workers or usable_cores())
    yield from track(results, title, len(folders), console=console, transient=True, disable=not console.is_terminal)
