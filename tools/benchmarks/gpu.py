"""Frames a second of `omniflow generate --device gpu`, by the clock."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from omniflow import Dataset


def measure(flags: Sequence[str], clips: int) -> Iterator[dict[str, Any]]:
    """The whole command, and its steady part: from a tenth of the frames to nine tenths, by their files' times."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "set")
        command = [sys.executable, "-m", "omniflow", "generate", "--out", str(out), "--device", "gpu"]
        started = time.perf_counter()
        subprocess.run([*command, "--clips", str(clips), *flags], check=True)
        seconds = time.perf_counter() - started
        written = np.sort([frame.rgb_path.stat().st_mtime for clip in Dataset(out) for frame in clip if frame.rgb_path])
    first, last = len(written) // 10, len(written) * 9 // 10
    steady = (last - first) / (written[last] - written[first])
    yield {"frames": len(written), "seconds": seconds, "fps, whole": len(written) / seconds, "fps, steady": steady}
