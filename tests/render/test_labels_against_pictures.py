"""Labels of a real, deforming body, proved against what Cycles renders."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from toy_scenes import ceiling_camera, dense, in_toy_room, labelled

import omniflow
from omniflow.batch.clip_maker import ClipMaker
from omniflow.config.generate import Config
from omniflow.dataset.layout import clip_folder
from omniflow.dataset.manifest import write_manifest
from omniflow.labels.backdrop import view_room
from omniflow.render.engines import FullEngine, LayeredEngine
from omniflow.render.quality import Sampling, quality_of
from omniflow.render.tracer import Shot
from omniflow.scene.plan import Planner

WALK = {"actions": ["walk"], "frames": 4, "size": 64, "quality": "draft"}


@pytest.fixture(scope="module")
def walker():
    scene = in_toy_room(Planner(Config.model_validate(WALK)).scene(0), ceiling_camera(256, fov=110))
    return scene, labelled(scene)[1]


def inner(mask, pixels=1):
    return cv2.erode(mask.astype(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)).astype(bool)


def pulled_back(image, flow):
    grid = np.indices(flow.shape[:2], dtype=np.float32)[::-1].transpose(1, 2, 0)
    return cv2.remap(image, grid + flow, None, cv2.INTER_LINEAR)


def open_blend(contents, folder):
    import bpy

    (folder / "clip.blend").write_bytes(contents)
    bpy.ops.wm.open_mainfile(filepath=str(folder / "clip.blend"), use_scripts=False)
    return bpy.context


def test_flow_agrees_with_cycles_vector_pass(tracer, walker, tmp_path):
    from omniflow.render.cycles import render_passes

    scene, frames = walker
    stage = FullEngine(tracer, scene.site, None, None).stage
    blender = open_blend(tracer.blend_file(stage, scene.movers, Sampling(1, None), 24, 0, 1), tmp_path)
    blender.view_layer.use_pass_vector = blender.view_layer.use_pass_z = True
    blender.scene.cycles.filter_width = 0.01
    blender.scene.frame_set(1)
    passes, labels = render_passes((0, 0, 256, 256)), frames[1]
    depth = dense(scene, labels, labels.depth)
    # Inside surfaces: no step in depth within a pixel.
    smooth = cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < 0.1
    inside = smooth & (depth > 0)
    assert inside.sum() > 500
    assert np.ptp(labels.forward.vectors, axis=0).max() > 2  # limbs move against the trunk
    for ours, theirs in (
        (labels.backward, passes["Vector"][..., :2] * (1, -1)),
        (labels.forward, passes["Vector"][..., 2:] * (-1, 1)),
    ):
        assert np.abs(dense(scene, labels, ours.vectors) - theirs)[inside].max() < 0.02
    assert np.median(np.abs(passes["Depth"][..., 0] - depth)[inside]) < 1e-4


def test_forward_then_backward_flow_returns_to_the_start(walker):
    scene = replace(walker[0], site=replace(walker[0].site, camera=ceiling_camera(1024, fov=110)))
    now, after = labelled(scene)[1][1:3]
    forward, backward = dense(scene, now, now.forward.vectors), dense(scene, after, after.backward.vectors)
    misses = np.linalg.norm(forward + pulled_back(backward, forward), axis=-1)
    visible, occluded = dense(scene, now, ~now.forward.occluded), dense(scene, now, now.forward.occluded)
    # Flow is sampled between pixels, which cannot be right across an edge.
    at_edge = cv2.morphologyEx(dense(scene, after, after.depth), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0.03
    judged = visible & (pulled_back(at_edge.astype(np.float32), forward) == 0)
    assert judged.sum() > 0.5 * visible.sum()
    assert np.median(misses[judged]) < 0.005 and np.percentile(misses[judged], 99) < 0.1
    assert np.median(misses[occluded]) > 0.3


def test_the_next_frame_warped_by_flow_matches_this_one(tracer, walker):
    scene, frames = walker
    quality = replace(quality_of(Config(quality="draft")), plate=Sampling(1, None), movers=Sampling(16, "FAST"))
    now, after = LayeredEngine(tracer, scene.site, view_room(scene.site), quality).frames(scene, range(1, 3), 0)
    on_person = inner(dense(scene, frames[1], ~frames[1].forward.occluded))
    warped = pulled_back(after, dense(scene, frames[1], frames[1].forward.vectors))
    assert np.abs(warped - now)[on_person].mean() < 0.3 * np.abs(after - now)[on_person].mean()


def test_the_mask_lines_up_with_the_rendered_person(tracer, walker):
    scene, frames = walker
    stage = FullEngine(tracer, scene.site, None, None).stage
    alpha = tracer.shots(stage, scene.movers, [Shot(2, (0, 0, 256, 256), 0)], Sampling(16, None), True)[0][..., 3]
    alpha = alpha * scene.site.camera.valid
    mask = dense(scene, frames[2], frames[2].instances) == 1
    assert (mask & (alpha > 0.5)).sum() / (mask | (alpha > 0.5)).sum() > 0.96
    assert np.allclose(np.argwhere(mask).mean(0), np.tensordot(np.indices(alpha.shape), alpha) / alpha.sum(), atol=0.25)


def test_keypoints_reproject_and_left_is_the_persons_own(walker):
    scene, frames = walker
    for labels in frames:
        assert np.abs(scene.site.camera.project(labels.keypoints_3d[0]) - labels.keypoints[0, :, :2]).max() < 1e-3
        x, y = labels.keypoints[0, labels.keypoints[0, :, 2] == 2, :2].round().astype(int).T
        assert len(x) >= 5 and cv2.dilate(dense(scene, labels, labels.instances), np.ones((3, 3), np.uint8))[y, x].all()
    start, end = scene.actors[0].keypoints(0), scene.actors[0].keypoints(3)
    leftward = np.cross((0, 0, 1), (end - start).mean(0))
    assert ((start[5::2] - start[6::2]) @ leftward > 0).all()


def test_a_saved_blend_file_renders_the_same_picture(tracer, tmp_path):
    from omniflow.render.cycles import render_passes

    scene = Planner(Config.model_validate(WALK | {"actions": ["brooming"]})).scene(0)
    stage, whole = FullEngine(tracer, scene.site, None, None).stage, (0, 0, 64, 64)
    ours = tracer.shots(stage, scene.movers, [Shot(2, whole, 0)], Sampling(4, None), False)[0]
    open_blend(tracer.blend_file(stage, scene.movers, Sampling(4, None), 24, 0, 1), tmp_path).scene.frame_set(2)
    assert np.abs(render_passes(whole)["Combined"] - ours).mean() < 1e-3 * ours.mean()


def test_blur_changes_the_picture_and_no_label(tracer, tmp_path):
    def make(name, **render):
        config = Config.model_validate(WALK | {"fps": 6, "render": render})
        clip_folder(tmp_path / name, 0).mkdir(parents=True)
        write_manifest(tmp_path / name, {"clips": 1, "config": {}, "identity": ""})
        ClipMaker(config, tracer).make(0, clip_folder(tmp_path / name, 0))
        return omniflow.Dataset(tmp_path / name)[0][1]

    sharp, blurred = make("sharp"), make("blurred", shutter=1, keep_sharp=True)
    for label in ("flow_forward", "flow_backward", "occluded_forward", "instances", "depth", "boxes", "keypoints"):
        assert np.array_equal(getattr(sharp, label), getattr(blurred, label))
    assert sharp.flow_forward.any()
    assert np.array_equal(blurred.sharp_rgb, sharp.rgb)
    assert np.abs(blurred.rgb - sharp.rgb.astype(int))[sharp.instances == 1].mean() > 2
