"""A whole Blender scene: Cycles' settings, the stage and animated movers."""

import bpy
import numpy as np

from omniflow.geometry.mesh import Mesh
from omniflow.geometry.mover import Mover
from omniflow.render.blender_objects import add_camera, add_light, add_mesh, link
from omniflow.render.quality import Sampling
from omniflow.render.tracer import Stage

_BOUNCES = 3


def empty_scene() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.use_persistent_data = True
    scene.render.use_compositing = scene.render.use_sequencer = False
    scene.render.resolution_percentage = 100
    cycles = scene.cycles
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = _BOUNCES
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.use_adaptive_sampling = cycles.use_auto_tile = False


def add_stage(stage: Stage) -> list[bpy.types.Object]:
    """Returns the room's objects."""
    mesh = stage.mesh
    room = []
    for name, chosen in (("room", ~mesh.glows), ("glow", mesh.glows)):
        if chosen.any():
            used, slots = np.unique(mesh.face_materials[chosen], return_inverse=True)
            part = Mesh(
                mesh.vertices, mesh.faces[chosen], mesh.uv[chosen], slots, tuple(mesh.materials[n] for n in used)
            )
            # With a second user, a mesh keeps its own BVH, which is then not rebuilt for every frame.
            item = add_mesh(name, part)
            twin = link(f"{name} twin", item.data)
            twin.location.z, twin.scale = -1.0, (1e-5,) * 3
            for either in (item, twin):
                either.visible_shadow = either.visible_diffuse = either.visible_glossy = name == "room"
            room.append(item)
    for light in stage.lights:
        add_light(light)
    add_camera(stage.lens, stage.pose)
    return room


def set_sampling(sampling: Sampling) -> None:
    cycles = bpy.context.scene.cycles
    cycles.samples, cycles.seed, cycles.use_light_tree = sampling.samples, sampling.seed, sampling.light_tree
    cycles.use_denoising = sampling.denoiser is not None
    if sampling.denoiser:
        cycles.denoiser, cycles.denoising_quality = "OPENIMAGEDENOISE", sampling.denoiser
        cycles.denoising_prefilter = "ACCURATE" if sampling.clean_guides else "FAST"


def set_shutter(shutter: float) -> None:
    render = bpy.context.scene.render
    render.use_motion_blur, render.motion_blur_position = shutter > 0, "CENTER"
    if shutter:
        render.motion_blur_shutter = shutter


def add_animated(name: str, mover: Mover) -> None:
    """Add a mover with one keyed shape for each frame, and one past each end for motion blur."""
    item = add_mesh(name, mover.mesh)
    item.shape_key_add(name="rest")
    for frame in range(-1, len(mover.transforms) + 1):
        shape = item.shape_key_add(name=f"frame {frame}", from_mix=False)
        shape.data.foreach_set("co", mover.vertices(frame).astype(np.float32).ravel())
        for offset in (-1, 0, 1):
            shape.value = float(offset == 0)
            shape.keyframe_insert("value", frame=frame + offset)
    for curve in item.data.shape_keys.animation_data.action.fcurves:
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"
