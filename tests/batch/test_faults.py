"""Real worker processes, with a stand-in renderer that fails on request."""

import os
import signal
import sys

import psutil
import pytest
from batch_runs import alive, contents, running, stamps, wait_until
from fake_clips import FakeTracer, attempts, run_fake

from omniflow.dataset.layout import finished_clips
from omniflow.errors import InputError


@pytest.fixture
def unbroken(tmp_path):
    files = {f"{index:06d}/{frame}.txt": f"{index} {frame}" for index in range(4) for frame in range(3)}
    for name, text in files.items():
        (tmp_path / "expected" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "expected" / name).write_text(text)
    return contents(tmp_path / "expected")


def leftovers(out):
    return [path.name for path in (out / ".work").iterdir() if path.name != "lock"]


@pytest.mark.parametrize(
    ("fault", "setting", "cause"),
    [
        ("raise", "seed=0", "RuntimeError: the sofa is on fire"),
        ("crash", "seed=0", "died of signal 11"),
        ("stop", "batch.idle_timeout=3", "used no CPU"),
        ("spin", "batch.frame_timeout=4", "no frame in"),
    ],
)
def test_a_broken_or_hung_worker_is_replaced(tmp_path, capsys, unbroken, fault, setting, cause):
    (tmp_path / "fault-1.txt").write_text(fault)
    assert run_fake(tmp_path / "set", setting, "batch.retries=5") == {}
    assert cause in capsys.readouterr().err
    assert contents(tmp_path / "set/clips") == unbroken
    assert leftovers(tmp_path / "set") == []
    assert not any(psutil.pid_exists(pid) for _, pid in attempts(tmp_path))


def test_a_long_first_compile_for_a_gpu_is_no_hang(tmp_path, monkeypatch, unbroken):
    monkeypatch.setattr("omniflow.batch.missing_clips.choose_gpus", lambda config: ["fake"])
    monkeypatch.setattr("omniflow.batch.local_pool.new_tracer", FakeTracer)
    monkeypatch.setenv("FAKE_COMPILE_SECONDS", "6")
    assert run_fake(tmp_path / "set", "batch.frame_timeout=4", "batch.retries=0") == {}
    assert contents(tmp_path / "set/clips") == unbroken


def test_a_clip_that_keeps_failing_is_reported_and_the_next_run_makes_only_that(tmp_path, unbroken):
    out = tmp_path / "set"
    (tmp_path / "fault-2.txt").write_text("raise raise")
    assert run_fake(out, "batch.retries=1") == {2: "RuntimeError: the sofa is on fire"}
    assert finished_clips(out) == [0, 1, 3]
    assert "fake_clips.py" in (out / ".work/000002.log").read_text()
    before = stamps(out)

    assert run_fake(out) == {}
    assert sorted(clip for clip, _ in attempts(tmp_path)) == [0, 1, 2, 2, 2, 3]
    assert before.items() <= stamps(out).items()
    assert contents(out / "clips") == unbroken and leftovers(out) == []


def test_a_run_in_which_nothing_works_stops_early(tmp_path, monkeypatch):
    monkeypatch.setattr("omniflow.batch.dispatch._HOPELESS", 2)
    for index in range(4):
        (tmp_path / f"fault-{index}.txt").write_text("raise raise")
    with pytest.raises(InputError, match=r"first 2 clips all failed: .* on fire"):
        run_fake(tmp_path / "set", "batch.retries=1", "clips_per_room=1")
    assert [clip for clip, _ in attempts(tmp_path)] == [0, 0, 1, 1]


def test_a_full_disk_stops_the_run_at_once(tmp_path, unbroken):
    out = tmp_path / "set"
    (tmp_path / "fault-1.txt").write_text("full")
    with pytest.raises(InputError, match="the disk is full"):
        run_fake(out)
    assert finished_clips(out) == [0] and leftovers(out) == []
    run_fake(out)
    assert contents(out / "clips") == unbroken


def test_a_set_that_cannot_fit_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match=r"100,000 more clips need about .* free"):
        run_fake(tmp_path / "set", "clips=100000", "frames=10000", "size=4096", "modalities=rgb")
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize("fault", ["block", "stop"])
def test_not_even_a_stuck_worker_outlives_its_parent(tmp_path, unbroken, fault):
    out = tmp_path / "set"
    (tmp_path / "fault-1.txt").write_text(fault)
    with running([sys.executable, "-m", "fake_clips", out]) as parent:
        wait_until(lambda: list(out.glob(".work/000001.*/0.txt")))
        worker = psutil.Process(attempts(tmp_path)[-1][1])
        wait_until(lambda: worker.status() != psutil.STATUS_RUNNING)
        os.kill(parent.pid, signal.SIGKILL)
        wait_until(lambda: not alive(worker), 30)
    run_fake(out)
    assert contents(out / "clips") == unbroken and leftovers(out) == []


def test_workers_are_renewed_between_rooms(tmp_path):
    run_fake(tmp_path / "set", "clips=8", "batch.clips_per_worker=3")
    processes = [pid for _, pid in attempts(tmp_path)]
    assert processes == [processes[0]] * 4 + [processes[4]] * 4 and processes[0] != processes[4]
