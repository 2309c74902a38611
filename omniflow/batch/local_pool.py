"""Worker processes on this machine, watched for crashes and hangs."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import connection
from queue import Empty, SimpleQueue
from typing import Any

from omniflow.batch.child import Child, Fault
from omniflow.batch.devices import TracerProxy, new_tracer, serve_tracer
from omniflow.batch.pool import Report
from omniflow.batch.sizing import share_cores, worker_count
from omniflow.batch.worker import MakerFactory, serve_clips
from omniflow.config.generate import Config
from omniflow.machine import usable_cores, usable_memory

_WAIT_SECONDS = 0.1
_WATCH_SECONDS = 1.0


@dataclass(eq=False)
class _Gpu:
    device: str
    server: Child | None = None
    ready: bool = False  # its kernels are loaded
    new_proxy: Callable[[], TracerProxy] | None = None


@dataclass
class _Watch:
    """How long a busy worker has shown no sign of life."""

    patience: int
    since_frame: float = 0.0
    since_cpu: float = 0.0
    cpu_seconds: float = 0.0


@dataclass(eq=False)
class _Worker:
    name: str
    gpu: _Gpu | None
    child: Child | None = None
    room: int | None = None
    clips: int = 0  # given to this child
    watch: _Watch | None = None  # None while idle


class LocalPool:
    """A `Pool` of at most `clips` workers. Processes start when they are first needed."""

    def __init__(
        self, config: Config, new_maker: MakerFactory, clips: int, gpus: Sequence[str], cores: int | None = None
    ) -> None:
        self._config, self._new_maker = config, new_maker
        cores = cores or usable_cores()
        count = min(clips, worker_count(config, cores, usable_memory(), len(gpus)))
        self._gpus = [_Gpu(device) for device in gpus[:count]]
        self._threads = 1 if gpus else max(1, cores // count)  # Cycles takes the cores that no worker is on
        # Blender's own thread pool ignores Cycles' setting and spins on every core that it sees.
        allowed = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") and not gpus else []
        self._own_cores = share_cores(allowed, count)
        self._workers = {
            str(i): _Worker(str(i), self._gpus[i % len(self._gpus)] if gpus else None) for i in range(count)
        }
        self._inbox: SimpleQueue[tuple[Child, Any]] = SimpleQueue()
        self._watched = time.monotonic()
        self.workers = list(self._workers)
        self.cores = min(cores, count * (self._threads if "rgb" in config.modalities else 1))
        devices = ", ".join(gpu.device for gpu in self._gpus) or "the CPU"
        self.description = f"{count} worker{'s' * (count > 1)} on {devices}"

    def start(self, worker: str, index: int, attempt: int) -> None:
        slot = self._workers[worker]
        room = index // self._config.clips_per_room
        if room != slot.room and slot.clips >= self._config.batch.clips_per_worker:
            self._retire(slot)
        if slot.child is None:
            cores = self._own_cores[int(worker)]
            slot.child = Child(
                self._inbox, serve_clips, self._config, self._new_maker, self._tracer_factory(slot.gpu), cores
            )
        slot.child.send(index)
        slot.room, slot.clips, slot.watch = room, slot.clips + 1, _Watch(patience=2 ** min(attempt, 10))

    def wait(self) -> list[Report]:
        try:
            messages = [self._inbox.get(timeout=_WAIT_SECONDS)]
        except Empty:
            messages = []
        messages += [self._inbox.get() for _ in range(self._inbox.qsize())]
        reports = [report for child, news in messages for report in self._hear(child, news)]
        return reports + self._end_hung_workers()

    def close(self) -> None:
        for slot in self._workers.values():
            self._retire(slot)
        for gpu in self._gpus:
            self._end_server(gpu, Fault("the run ended"))

    def _tracer_factory(self, gpu: _Gpu | None) -> Callable[[], Any] | None:
        if gpu is None:
            return partial(new_tracer, "cpu", self._threads) if "rgb" in self._config.modalities else None
        if gpu.server is None:
            address, key = connection.arbitrary_address(connection.default_family), os.urandom(32)  # type: ignore[attr-defined]
            workers = sum(slot.gpu is gpu for slot in self._workers.values())
            make_tracer = partial(new_tracer, gpu.device, 1)
            gpu.server, gpu.ready = Child(self._inbox, serve_tracer, address, key, make_tracer, workers), False
            gpu.new_proxy = partial(TracerProxy, gpu.device, address, key)
        return gpu.new_proxy

    def _hear(self, child: Child, news: Any) -> list[Report]:
        for gpu in self._gpus:
            if gpu.server is child and news == "ready":
                gpu.ready = True
            elif gpu.server is child:
                return self._end_server(gpu, replace(news, cause=f"Blender on {gpu.device}: {news.cause}"))
        slot = next((slot for slot in self._workers.values() if slot.child is child), None)
        if slot is None:  # the last words of one that was ended here
            return []
        if isinstance(news, Fault):
            return self._fail(slot, news)
        assert slot.watch
        slot.watch = None if news == "done" else replace(slot.watch, since_frame=0.0, since_cpu=0.0)
        return [Report(slot.name, news)]

    def _end_hung_workers(self) -> list[Report]:
        passed = time.monotonic() - self._watched
        if passed < _WATCH_SECONDS:
            return []
        self._watched += passed
        passed = min(passed, 2 * _WATCH_SECONDS)  # longer means that the whole run was suspended
        settings = self._config.batch
        frame_timeout = settings.frame_timeout or 900 * max(1, self._config.size / 512) ** 2
        reports = []
        for slot in self._workers.values():
            if not (watch := slot.watch):
                continue
            used = sum(child.cpu_seconds() for child in (slot.child, slot.gpu and slot.gpu.server) if child)
            if not slot.gpu or slot.gpu.ready:  # compiling kernels may take any time, as long as it uses the CPU
                watch.since_frame += passed
            watch.since_cpu += passed
            if abs(used - watch.cpu_seconds) > 0.05:
                watch.cpu_seconds, watch.since_cpu = used, 0.0
            if watch.since_cpu > settings.idle_timeout * watch.patience:
                fault = Fault(f"the worker hung: it used no CPU for {watch.since_cpu:.0f} s (batch.idle_timeout)")
            elif watch.since_frame > frame_timeout * watch.patience:
                fault = Fault(f"the worker hung: no frame in {watch.since_frame:.0f} s (batch.frame_timeout)")
            else:
                continue
            reports += self._end_server(slot.gpu, fault) if slot.gpu else self._fail(slot, fault)
        return reports

    def _end_server(self, gpu: _Gpu, fault: Fault) -> list[Report]:
        reports = [report for slot in self._workers.values() if slot.gpu is gpu for report in self._fail(slot, fault)]
        if gpu.server:
            gpu.server.stop()
        gpu.server = None
        return reports

    def _fail(self, slot: _Worker, fault: Fault) -> list[Report]:
        reports = [Report(slot.name, fault)] if slot.watch else []
        self._retire(slot)
        return reports

    @staticmethod
    def _retire(slot: _Worker) -> None:
        if slot.child:
            slot.child.stop()
        slot.child, slot.watch, slot.clips = None, None, 0
