"""Keeping a pool busy until every clip is finished, or has failed too often."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from omniflow.batch.child import Fault
from omniflow.batch.disk import DiskBudget
from omniflow.batch.jobs import ClipQueue
from omniflow.batch.pool import Pool, Report
from omniflow.batch.progress import Progress
from omniflow.batch.set_folder import failure_log
from omniflow.config.generate import Config
from omniflow.dataset.layout import finished_clips
from omniflow.errors import InputError
from omniflow.scene.schedule import in_making_order

_HOPELESS = 10  # failed clips, in a set that has no finished one


class Dispatcher:
    def __init__(self, config: Config, clips: Sequence[int], pool: Pool, progress: Progress, disk: DiskBudget) -> None:
        self._config, self._clips, self._pool, self._progress, self._disk = config, len(clips), pool, progress, disk
        self._queue = ClipQueue(in_making_order(config, clips), config.clips_per_room)
        self._busy: dict[str, int] = {}
        self._since: dict[str, float] = {}
        self._attempts: Counter[int] = Counter()
        self._failures: dict[int, str] = {}

    def run(self) -> dict[int, str]:
        """The clips that could not be made, each with its cause."""
        while self._queue or self._busy:
            for worker in self._pool.workers:
                if worker not in self._busy and (index := self._queue.take(worker, self._busy)) is not None:
                    self._busy[worker], self._since[worker] = index, time.monotonic()
                    self._pool.start(worker, index, self._attempts[index])
            for report in self._pool.wait():
                self._hear(report)
            self._progress.show(self._pool.cores)
        return self._failures

    def _hear(self, report: Report) -> None:
        if report.news == "frame":
            self._progress.frame(self._busy[report.worker])
            return
        index = self._busy.pop(report.worker)
        if isinstance(report.news, Fault):
            self._queue.failed(report.worker)
            self._retry_or_give_up(index, report.news)
        else:
            self._queue.finished(report.worker, time.monotonic() - self._since[report.worker])
            self._progress.end(index)
            self._disk.measure(index)
            self._disk.require(self._clips - self._progress.ended - len(self._busy))

    def _retry_or_give_up(self, index: int, fault: Fault) -> None:
        root = self._config.out
        if fault.disk_full:
            raise InputError(f"{root}: the disk is full ({fault.cause}). Make room, and the same command resumes.")
        self._attempts[index] += 1
        if self._attempts[index] <= self._config.batch.retries:
            self._progress.say(f"Clip {index} will be tried again: {fault.cause}")
            self._progress.restart(index)
            self._queue.put_back(index)
            return
        self._failures[index] = fault.cause
        self._progress.end(index)
        self._progress.say(f"Clip {index} failed: {fault.cause}\n  Details: {failure_log(root, index)}")
        with suppress(OSError):
            failure_log(root, index).write_text(f"{fault.cause}\n\n{fault.details}", encoding="utf-8", errors="replace")
        if len(self._failures) == _HOPELESS and not finished_clips(root):
            raise InputError(f"stopped, since the first {_HOPELESS} clips all failed: {fault.cause}")
