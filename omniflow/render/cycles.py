"""The path tracer: Cycles, in this process."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import bpy
import numpy as np
import OpenEXR

from omniflow.errors import InputError
from omniflow.geometry.mover import Mover
from omniflow.render.blender_objects import add_camera, add_mesh, set_vertices
from omniflow.render.blender_scene import add_animated, add_stage, empty_scene, set_sampling, set_shutter
from omniflow.render.cycles_lens import Box, CyclesLens
from omniflow.render.quality import Sampling
from omniflow.render.tracer import Shot, Stage

_BACKENDS = ("OPTIX", "CUDA", "HIP", "METAL", "ONEAPI")
_CALLS = "tracer calls"  # counted on the scene, so that a scene made by others is never taken for the tracer's
_CALLS_IN_A_SESSION = 24
_CORNER = (0, 0, 1, 1)


def list_gpus() -> list[str]:
    """The GPUs of the best backend that has any, as "BACKEND:number name"."""
    offered = [entry[0] for entry in _preferences().get_device_types(bpy.context)]
    for backend in filter(offered.__contains__, _BACKENDS):
        if names := [name for name, _ in _gpus(backend)]:
            return names
    return []


class CyclesTracer:
    """Implements `Tracer`. No picture depends on the calls before it.

    Cycles' session lasts from call to call, since a new one sets a GPU up anew. What leaves the scene is not freed:
    Cycles would give a freed texture's pixels to the next one at its address. So now and then all starts afresh.
    """

    def __init__(self, device: str = "cpu", threads: int = 1) -> None:
        # Cycles itself would fall back to the CPU without a word.
        if device != "cpu" and device not in list_gpus():
            raise InputError(f"device: Cycles does not find the GPU {device}")
        self.device, self._threads = device, threads
        self._stage: Stage | None = None
        self._room: list[bpy.types.Object] = []
        self._movers: list[bpy.types.Object] = []

    def warm_up(self) -> None:
        """Load the device's kernels. At their first use the driver may compile them, for minutes."""
        self._start_afresh()
        add_camera(CyclesLens(2, 2, (0.5, 0.5), (1, 0, 0, 0), 1), np.eye(4))
        set_sampling(Sampling(1, "HIGH"))
        render_passes(_CORNER)

    def plate(self, stage: Stage, boxes: tuple[Box, ...], sampling: Sampling) -> list[np.ndarray]:
        self._load(stage, sampling, room_shows=True)
        bpy.context.view_layer.use_pass_diffuse_indirect = True
        return [np.dstack([passes["Combined"][..., :3], passes["DiffInd"]]) for passes in map(render_passes, boxes)]

    def shots(
        self, stage: Stage, movers: tuple[Mover, ...], shots: list[Shot], sampling: Sampling, movers_only: bool
    ) -> list[np.ndarray]:
        self._load(stage, sampling, room_shows=not movers_only)
        bpy.context.view_layer.use_pass_diffuse_indirect = False
        self._movers = [add_mesh(mover.category, mover.mesh) for mover in movers]
        pictures = []
        for (frame, shutter), of_frame in groupby(shots, lambda shot: (shot.frame, shot.shutter)):
            set_shutter(shutter)
            for mover, item in zip(movers, self._movers, strict=True):
                _pose(item.data, mover, frame, shutter)
            pictures += [render_passes(shot.box)["Combined"] for shot in of_frame]
        return pictures

    def blend_file(
        self, stage: Stage, movers: tuple[Mover, ...], sampling: Sampling, fps: float, shutter: float, gain: float
    ) -> bytes:
        empty_scene()
        add_stage(stage)
        set_sampling(sampling)
        set_shutter(shutter)
        for number, mover in enumerate(movers, 1):
            add_animated(f"{number} {mover.category}", mover)
        scene = bpy.context.scene
        scene.frame_start, scene.frame_end = 0, len(movers[0].transforms) - 1
        scene.frame_set(0)
        scene.render.fps = max(1, round(fps))
        scene.render.fps_base = scene.render.fps / fps
        scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", np.log2(gain)
        for image in bpy.data.images:
            if image.is_dirty:
                image.pack()
        with tempfile.TemporaryDirectory() as folder, _quiet():
            path = Path(folder, "clip.blend")
            bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True, copy=True)
            return path.read_bytes()

    def _load(self, stage: Stage, sampling: Sampling, room_shows: bool) -> None:
        same_room = stage == self._stage
        calls = bpy.context.scene.get(_CALLS, _CALLS_IN_A_SESSION)
        # A session keeps the sample pattern of its first picture. On the CPU, a new one costs next to nothing.
        stale = calls >= _CALLS_IN_A_SESSION or sampling.samples != bpy.context.scene.cycles.samples
        if stale or (self.device == "cpu" and not same_room):
            self._start_afresh()
        elif not same_room:
            self._stage = None
            _take_out(list(bpy.context.scene.objects))
        elif self._movers:
            _take_out(self._movers)
        self._movers = []
        if self._stage is None:
            self._stage, self._room = stage, add_stage(stage)
        bpy.context.scene[_CALLS] += 1
        set_sampling(sampling)
        set_shutter(0)
        bpy.context.scene.render.film_transparent = not room_shows
        for item in self._room:
            item.is_holdout = not room_shows

    def _start_afresh(self) -> None:
        empty_scene()
        self._stage = None
        scene = bpy.context.scene
        scene[_CALLS] = 0
        scene.render.threads_mode, scene.render.threads = "FIXED", self._threads
        if self.device != "cpu":
            _use_gpu(self.device)


def _use_gpu(name: str) -> None:
    backend = name.partition(":")[0]
    _preferences().compute_device_type = backend
    chosen = dict(_gpus(backend))[name].id
    for device in _preferences().devices:
        device.use = device.id == chosen
    cycles = bpy.context.scene.cycles
    cycles.device, cycles.denoising_use_gpu = "GPU", True


def _take_out(items: list[bpy.types.Object]) -> None:
    for item in items:
        bpy.context.scene.collection.objects.unlink(item)
    render_passes(_CORNER)  # Cycles drops them now, and so lists their successors in the same order every time


def render_passes(box: Box) -> dict[str, np.ndarray]:
    """Render a part of Blender's scene. Each pass comes as (h, w, channels) float32."""
    render = bpy.context.scene.render
    x0, y0, x1, y1 = box
    width, height = render.resolution_x, render.resolution_y
    render.use_border = render.use_crop_to_border = True
    # Blender counts rows from the bottom and truncates; a quarter pixel keeps that from losing one.
    render.border_min_x, render.border_max_x = (x0 + 0.25) / width, (x1 + 0.25) / width
    render.border_min_y, render.border_max_y = (height - y1 + 0.25) / height, (height - y0 + 0.25) / height
    settings = render.image_settings
    settings.file_format, settings.color_depth, settings.exr_codec = "OPEN_EXR_MULTILAYER", "32", "NONE"
    with tempfile.TemporaryDirectory(prefix="omniflow-") as folder, _quiet():
        render.filepath = str(Path(folder, "passes.exr"))
        bpy.ops.render.render(write_still=True)
        channels = OpenEXR.File(render.filepath, separate_channels=True).channels()
    layers: dict[str, list[np.ndarray]] = {}
    for name in sorted(channels, key=lambda name: "RGBAXYZWV".find(name[-1])):
        layers.setdefault(name.split(".")[1], []).append(channels[name].pixels)
    passes = {name: np.dstack(planes) for name, planes in layers.items()}
    if passes["Combined"].shape[:2] != (y1 - y0, x1 - x0) or not np.isfinite(passes["Combined"]).all():
        raise RuntimeError(f"Cycles returned a damaged picture for the box {box}")
    return passes


def _pose(mesh: bpy.types.Mesh, mover: Mover, frame: int, shutter: float) -> None:
    if shutter:
        # Vertices that are set anew give no blur; a velocity in metres a second does.
        travel = mover.vertices(frame + shutter / 2) - mover.vertices(frame - shutter / 2)
        velocity = mesh.attributes.get("velocity") or mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
        velocity.data.foreach_set(
            "vector", (travel / shutter * bpy.context.scene.render.fps).astype(np.float32).ravel()
        )
    set_vertices(mesh, mover.vertices(frame))


@contextmanager
def _quiet() -> Iterator[None]:
    """Blender prints its progress straight to the standard output's descriptor."""
    sys.stdout.flush()
    with Path(os.devnull).open("w") as nowhere:
        kept = os.dup(1)
        os.dup2(nowhere.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(kept, 1)
            os.close(kept)


def _preferences() -> bpy.types.AddonPreferences:
    return bpy.context.preferences.addons["cycles"].preferences


def _gpus(backend: str) -> list[tuple[str, bpy.types.PropertyGroup]]:
    found = [device for device in _preferences().get_devices_for_type(backend) if device.type == backend]
    return [(f"{backend}:{number} {device.name}", device) for number, device in enumerate(found)]
