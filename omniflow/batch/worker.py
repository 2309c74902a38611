"""The worker process: makes the clips that it is given, one at a time."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from omniflow.batch.child import Parent
from omniflow.batch.set_folder import publish
from omniflow.config.generate import Config
from omniflow.geometry.raycast import Caster

MakerFactory = Callable[[Config, Any], Any]  # such as ClipMaker


def serve_clips(
    parent: Parent, config: Config, new_maker: MakerFactory, new_tracer: Callable[[], Any] | None, cores: list[int]
) -> None:
    if cores:
        os.sched_setaffinity(0, cores)
    keep_embree_to_one_thread()
    maker = new_maker(config, new_tracer() if new_tracer else None)
    while True:
        index = parent.receive()
        publish(config.out, index, partial(maker.make, index, on_frame=partial(parent.send, "frame")))
        parent.send("done")


def keep_embree_to_one_thread() -> None:
    """embreex has no setting for it, but its TBB counts the cores that it may run on just once, at first use."""
    if hasattr(os, "sched_setaffinity"):
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cores)})
        Caster(np.eye(3), np.array([[0, 1, 2]])).blocked(np.zeros(3), np.ones((1, 3)))
        os.sched_setaffinity(0, cores)
