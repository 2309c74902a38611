"""Two workers on two cores against one worker on one core. Run it on a quiet Linux machine."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path


def worker_scaling(flags: Sequence[str] = (), clips: int = 16) -> dict[str, float]:
    """Wall seconds of the whole command for the same set, start-up and preview included, and their ratio."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise SystemExit("this measurement needs two cores")
    _seconds(cores[:1], ["--clips", "1", "--frames", "2", "--size", "32"])  # fills the caches
    one, two = (_seconds(cores[:workers], ["--clips", str(clips), *flags]) for workers in (1, 2))
    return {"one_worker_seconds": one, "two_workers_seconds": two, "speed_up": one / two}


def _seconds(cores: list[int], flags: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "omniflow", "generate", "--out", str(Path(folder, "set")), "--device", "cpu"]
        command += ["--workers", str(len(cores)), *flags]
        started = time.perf_counter()
        subprocess.run(command, check=True, preexec_fn=partial(os.sched_setaffinity, 0, cores))
        return time.perf_counter() - started


if __name__ == "__main__":
    print(worker_scaling(sys.argv[1:]))
