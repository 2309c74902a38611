"""CPU time for a frame: the layered engine against whole frames, and our labels against Cycles' label passes."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from omniflow.batch.clip_maker import ClipMaker
from omniflow.config.generate import Config
from omniflow.config.render import RenderSettings
from omniflow.labels.backdrop import view_room
from omniflow.render.cycles_lens import LensFit
from omniflow.render.engines import FullEngine
from omniflow.render.quality import Sampling, quality_of
from omniflow.render.tracer import Shot, Stage, Tracer
from omniflow.scene.plan import Planner

BASELINE = {"engine": "full", "render": RenderSettings(samples=8)}
_BASELINE_CLIPS = (1, 4, 7)  # of each room, one frame each
_PASS_FRAMES = 3


def frame_times(config: Config, tracer: Tracer | None, clips: range) -> list[np.ndarray]:
    maker = ClipMaker(config, tracer)
    return [_clip_times(maker, index) for index in clips]


def _clip_times(maker: ClipMaker, index: int) -> np.ndarray:
    """The CPU seconds from the clip's start to the end of each frame and, last, to its closing."""
    with tempfile.TemporaryDirectory() as folder:
        marks = [time.process_time()]
        maker.make(index, Path(folder), partial(_mark, marks))
        return np.array([*marks[1:], time.process_time()]) - marks[0]


def _mark(marks: list[float]) -> None:
    marks.append(time.process_time())


def per_frame(times: list[np.ndarray]) -> float:
    return sum(clip[-1] for clip in times) / sum(len(clip) - 1 for clip in times)


def measure_rendering(
    config: Config, tracer: Tracer, rooms: int, qualities: tuple[str, ...]
) -> Iterator[dict[str, Any]]:
    frame_times(config.model_copy(update={"size": 64, "frames": 2}), tracer, range(1))  # load the compiled code
    makers = {quality: ClipMaker(config.model_copy(update={"quality": quality}), tracer) for quality in qualities}
    timed: dict[str, list[np.ndarray]] = {quality: [] for quality in qualities}
    whole_frames = []
    # All take turns, since a shared machine's speed drifts by a fifth within minutes.
    for index in range(rooms * config.clips_per_room):
        if index % config.clips_per_room in _BASELINE_CLIPS:
            whole_frames.append(_whole_frame(config.model_copy(update=BASELINE), tracer, index))
        for quality, maker in makers.items():
            timed[quality].append(_clip_times(maker, index))
    baseline = float(np.mean(whole_frames))
    for quality, times in timed.items():
        # A room's first clip does all the work of a room that has one clip.
        for clips_per_room, seconds in (
            (config.clips_per_room, per_frame(times)),
            (1, per_frame(times[:: config.clips_per_room])),
        ):
            row = {"px": config.size, "quality": quality, "clips per room": clips_per_room}
            yield row | {"baseline s": baseline, "layered s": seconds, "ratio": baseline / seconds}


def measure_labels(config: Config, tracer: Tracer, rooms: int) -> Iterator[dict[str, Any]]:
    labels = config.model_copy(update={"modalities": ("flow", "mask", "depth", "keypoints")})
    frame_times(labels.model_copy(update={"size": 64, "frames": 2}), None, range(1))
    seconds = per_frame(frame_times(labels, None, range(rooms * config.clips_per_room)))
    baseline = float(np.mean([_label_pass(config, room * config.clips_per_room) for room in range(rooms)]))
    yield {"px": config.size, "Cycles pass s": baseline, "labels s": seconds, "ratio": baseline / seconds}


def _whole_frame(config: Config, tracer: Tracer, index: int) -> float:
    """Rendering alone: the baseline is not charged for planning, loading the room, labels or writing."""
    scene, quality = Planner(config).scene(index), quality_of(config)
    engine = FullEngine(tracer, scene.site, view_room(scene.site), quality)
    tracer.shots(engine.stage, scene.movers, [Shot(0, (0, 0, 1, 1), 0)], quality.whole_frame, False)
    start = time.process_time()
    next(engine.frames(scene, range(1), 0))
    return time.process_time() - start


def _label_pass(config: Config, index: int) -> float:
    """One sample with the Vector, depth and index passes, persistent data, no bounces and no denoiser."""
    import bpy

    from omniflow.render.blender_scene import add_animated, add_stage, empty_scene, set_sampling
    from omniflow.render.cycles import render_passes

    scene = Planner(config).scene(index)
    site = scene.site
    empty_scene()
    add_stage(Stage(site.furnished.mesh, site.lights, LensFit(site.camera).lens, site.camera.pose))
    set_sampling(Sampling(1, None))
    for mover in scene.movers:
        add_animated(mover.category, mover)
    bpy.context.scene.cycles.max_bounces = 0
    layer = bpy.context.view_layer
    layer.use_pass_vector = layer.use_pass_z = layer.use_pass_object_index = True
    bpy.context.scene.render.threads_mode, bpy.context.scene.render.threads = "FIXED", 1
    ends = []
    for frame in range(_PASS_FRAMES + 1):
        bpy.context.scene.frame_set(frame)
        render_passes((0, 0, site.camera.width, site.camera.height))
        ends.append(time.process_time())
    return (ends[-1] - ends[0]) / _PASS_FRAMES
