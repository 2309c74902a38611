import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

import numpy as np
import pytest
from batch_runs import run
from fake_clips import FakeTracer, count_new_threads
from hypothesis import given
from hypothesis import strategies as st

from omniflow.batch.child import Child
from omniflow.batch.devices import TracerProxy, serve_tracer
from omniflow.batch.forecast import Forecast
from omniflow.batch.jobs import ClipQueue, shard_clips
from omniflow.batch.progress import Progress
from omniflow.batch.sizing import GB, share_cores, worker_count
from omniflow.config.generate import Config
from omniflow.machine import usable_cores, usable_memory


@given(st.integers(1, 300), st.integers(1, 9), st.integers(1, 12))
def test_shards_cover_each_clip_once_and_evenly(clips, per_room, parts):
    shards = [shard_clips(Config(clips=clips, clips_per_room=per_room, shard=f"{i}/{parts}")) for i in range(parts)]
    assert sorted(index for shard in shards for index in shard) == list(range(clips))
    assert max(map(len, shards)) - min(map(len, shards)) <= 1
    rooms_opened = sum(len({index // per_room for index in shard}) for shard in shards)
    assert rooms_opened <= -(-clips // per_room) + parts - 1


def test_a_worker_keeps_its_room():
    queue = ClipQueue(range(12), clips_per_room=4)
    assert queue.take("a", {}) == 0
    assert queue.take("b", {"a": 0}) == 4
    assert [queue.take("b", {"a": 0}) for _ in range(4)] == [5, 6, 7, 8]
    assert queue.take("a", {"b": 8}) == 1


def test_a_small_set_keeps_every_worker_busy():
    queue, busy = ClipQueue(range(8), clips_per_room=4), {}
    for worker in "abcd":
        busy[worker] = queue.take(worker, busy)
    assert sorted(busy.values()) == [0, 1, 4, 5]


@pytest.mark.parametrize(("opening_seconds", "helps"), [(12, True), (100, False)])
def test_a_worker_joins_the_last_room_only_if_that_ends_the_run_sooner(opening_seconds, helps):
    queue = ClipQueue([0, 1, 4, 5, 6], clips_per_room=4)
    busy = {"b": queue.take("b", {"a": queue.take("a", {})})}
    queue.finished("a", opening_seconds)
    queue.take("a", busy)
    queue.finished("a", 10)
    assert queue.take("a", busy) == (5 if helps else None)


def test_the_pool_fits_cores_and_memory():
    assert worker_count(Config(size=512), cores=16, memory=64 * GB, gpus=0) == 16
    assert worker_count(Config(size=2048), cores=16, memory=17 * GB, gpus=0) == 4
    assert worker_count(Config(size=2048), cores=16, memory=128 * GB, gpus=2) == 14
    assert worker_count(Config(size=4096), cores=16, memory=2 * GB, gpus=0) == 1
    assert worker_count(Config(workers=3), cores=2, memory=2 * GB, gpus=0) == 3


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/job/step", {"job/cpu.max": "50000 100000", "job/memory.max": "1000", "job/step/memory.max": "max"}),
        (
            "4:memory:/job\n2:cpu,cpuacct:/",
            {"cpu/cpu.cfs_quota_us": "9", "cpu/cpu.cfs_period_us": "9", "memory/job/memory.limit_in_bytes": "1000"},
        ),
    ],
)
def test_a_containers_limits_count(tmp_path, groups, files):
    for name, text in {"cgroup": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert usable_cores(tmp_path / "cgroup", tmp_path) == 1
    assert usable_memory(tmp_path / "cgroup", tmp_path) == 1000


def test_the_forecast_follows_the_samples():
    usual, lamps = (Forecast.of(Config(rooms={"lighting": [lighting]})) for lighting in ("sun", "lamps"))
    assert usual.room_seconds < Forecast.of(Config()).room_seconds < lamps.room_seconds
    for engine in ("layered", "full"):
        few, many = (Forecast.of(Config(engine=engine, render={"samples": samples})) for samples in (16, 160))
        assert 5 < many.clip_seconds / few.clip_seconds < 10


def test_the_eta_starts_from_the_forecast_and_follows_the_measured_pace(monkeypatch):
    progress = Progress(Config(clips_per_room=10), range(1000), Forecast(100, 10, 0))
    monkeypatch.setattr(progress, "elapsed", lambda: 0)
    assert progress.seconds_left(cores=4) == pytest.approx(20_000 / 4)
    for index in range(500):
        progress.end(index)
    monkeypatch.setattr(progress, "elapsed", lambda: 9000)
    assert progress.seconds_left(cores=4) == pytest.approx(9000, rel=0.02)


def test_one_tracer_answers_many_workers(tmp_path_factory):
    address, key = str(tmp_path_factory.mktemp("gpu") / "socket"), os.urandom(32)
    server = Child(SimpleQueue(), serve_tracer, address, key, FakeTracer, 4)

    def ask(factor):
        proxy = TracerProxy("fake", address, key)
        assert proxy.plate("one room") == 1
        return [proxy.scaled(np.ones(100_000), factor=factor) for _ in range(5)]

    try:
        with ThreadPoolExecutor(4) as threads:
            answers = list(threads.map(ask, range(4)))
    finally:
        server.stop()
    assert len({process for worker in answers for process, _ in worker} - {os.getpid()}) == 1
    assert all((values == factor).all() for factor, worker in enumerate(answers) for _, values in worker)


def test_the_slurm_script_passes_its_task_as_the_shard(tmp_path):
    (tmp_path / "omniflow").write_text('#!/bin/sh\nprintf "%s|" "$@"')
    (tmp_path / "omniflow").chmod(0o755)
    task = {"SLURM_ARRAY_TASK_ID": "3", "SLURM_ARRAY_TASK_COUNT": "16", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    script = Path(__file__).parents[2] / "tools/slurm_array.sh"
    assert run([script, "--out", "my set"], env=task) == "generate|--out|my set|--shard|3/16|"


def test_libraries_in_a_worker_start_no_threads():
    inbox = SimpleQueue()
    worker = Child(inbox, count_new_threads)
    try:
        assert inbox.get()[1] == 0
    finally:
        worker.stop()


def test_workers_split_the_cores_however_many_they_are():
    assert share_cores([0, 1, 2, 5, 7], 2) == [[0, 2, 7], [1, 5]]
    assert share_cores([0, 1], 3) == [[], [], []]
