"""A quick stand-in for the renderer that misbehaves on request, for testing what surrounds it."""

import ctypes
import errno
import os
import signal
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil

from omniflow.batch.missing_clips import make_missing_clips
from omniflow.batch.worker import keep_embree_to_one_thread
from omniflow.config.load import load_config
from omniflow.geometry.raycast import Caster

IDENTITY = {"versions": {"omniflow": "1"}, "config": {"seed": 0}, "files": {}}


class FakeMaker:
    """Notes each attempt in `attempts.txt` beside the set. `fault-N.txt` there names a fault for each try of clip N."""

    def __init__(self, config, tracer):
        self.config = config
        if tracer:
            tracer.scaled(1)

    def make(self, index, folder, on_frame):
        beside = self.config.out.parent
        earlier = sum(clip == index for clip, _ in attempts(beside))
        with (beside / "attempts.txt").open("a") as log:
            log.write(f"{index} {os.getpid()}\n")
        script = beside / f"fault-{index}.txt"
        faults = script.read_text().split()[earlier:] if script.exists() else []
        for frame in range(self.config.frames):
            (folder / f"{frame}.txt").write_text(f"{index} {frame}")
            on_frame()
            time.sleep(0.002)
            if faults:
                FAULTS[faults[0]]()


class FakeTracer:
    def __init__(self, *_):
        self.plates = 0

    def warm_up(self):
        until = time.monotonic() + float(os.environ.get("FAKE_COMPILE_SECONDS", 0))
        while time.monotonic() < until:
            pass

    def plate(self, stage):
        self.plates += 1
        return self.plates

    def scaled(self, values, factor=1):
        return os.getpid(), values * factor


def count_new_threads(parent):
    """In a worker: do work that each library would spread over all cores."""
    import cv2

    keep_embree_to_one_thread()
    values = np.random.default_rng(0).random((600, 600))
    cv2.GaussianBlur(values @ values, (31, 31), 0)
    Caster(values.reshape(-1, 3), np.arange(120_000).reshape(-1, 3)).blocked(np.zeros(3), np.ones((1, 3)))
    parent.send(psutil.Process().num_threads() - threading.active_count())


def _raise(error):
    raise error


def _spin():
    while True:
        pass


FAULTS = {
    "raise": lambda: _raise(RuntimeError("the sofa is on fire")),
    "full": lambda: _raise(OSError(errno.ENOSPC, "No space left on device")),
    "crash": lambda: os.kill(os.getpid(), signal.SIGSEGV),
    "stop": lambda: os.kill(os.getpid(), signal.SIGSTOP),
    "block": lambda: ctypes.PyDLL(None).sleep(600),  # in native code, holding the interpreter's lock
    "spin": _spin,
}


def attempts(beside):
    """(clip, process id) for each try so far."""
    log = Path(beside, "attempts.txt")
    return [tuple(map(int, line.split())) for line in log.read_text().splitlines()] if log.exists() else []


def run_fake(out, *assignments, identity=IDENTITY):
    flags = {"out": out, "modalities": "mask", "clips": 4, "clips_per_room": 2, "frames": 3, "size": 16, "workers": 1}
    return make_missing_clips(load_config(None, flags, assignments), identity, FakeMaker)


if __name__ == "__main__":
    import fake_clips  # workers must find the maker under this name

    fake_clips.run_fake(*sys.argv[1:])
