"""A worker's peak memory."""

import resource
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

from omniflow.batch import clip_maker
from omniflow.config.generate import Config
from omniflow.render.quality import quality_of
from omniflow.render.tracer import Tracer


def measure(config: Config, tracer: Tracer) -> Iterator[dict[str, Any]]:
    """Two clips in two rooms, in a process that has done nothing else. Samples cost time but no memory: take one."""
    quality = quality_of(config)
    quick = replace(quality, plate=replace(quality.plate, samples=1))
    with mock.patch.object(clip_maker, "quality_of", return_value=quick):
        maker = clip_maker.ClipMaker(config, tracer)
        for index in (0, config.clips_per_room):
            with tempfile.TemporaryDirectory() as folder:
                maker.make(index, Path(folder))
    yield {"px": config.size, "peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9}
