"""Runs one job for each clip, on every core."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

import cv2
from rich.console import Console
from rich.progress import track

from omniflow.errors import InputError
from omniflow.machine import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

_TRIAL = 0.5  # seconds of work that show how long the rest will take
_WORTH_A_POOL = 4.0  # seconds of work that is left; starting the workers takes about one
_LOG_EVERY = 30.0  # seconds


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _start_worker() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def in_pool(job: Callable[[Item], Result], items: Sequence[Item], workers: int, chunk: int) -> Iterator[Result]:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from pool.map(job, items, chunksize=chunk)
    except BrokenProcessPool as error:
        raise InputError("a worker was killed, probably for lack of memory; try fewer --workers") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _results(job: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    started = time.monotonic()
    for done, item in enumerate(items, 1):
        yield job(item)
        left, spent = len(items) - done, time.monotonic() - started
        if min(workers, left) > 1 and spent > _TRIAL and spent / done * left > _WORTH_A_POOL:
            yield from in_pool(job, items[done:], min(workers, left), max(1, int(0.2 * done / spent)))
            return


def for_each_clip(
    job: Callable[[Item], Result], items: Sequence[Item], title: str, workers: int | None = None
) -> Generator[Result, None, None]:
    """Results in order. `job` must be picklable. Closing the generator stops the workers."""
    yield from with_progress(_results(job, items, workers or usable_cores()), title, len(items))


def with_progress(results: Iterable[Result], title: str, count: int) -> Iterator[Result]:
    """With a progress bar, or in a log with a line now and then."""
    if sys.stderr.isatty() and sys.stdout.isatty():  # the bar takes over what is printed meanwhile
        yield from track(results, title, count, console=Console(stderr=True), transient=True)
        return
    logged = time.monotonic()
    for done, result in enumerate(results, 1):
        if time.monotonic() - logged > _LOG_EVERY:
            print(f"{title}: {done} of {count}", file=sys.stderr)
            logged = time.monotonic()
        yield result
