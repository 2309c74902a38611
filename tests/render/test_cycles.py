"""Cycles as a witness for the lens, and the layered engine against whole frames."""

import pickle
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest
from toy_scenes import PANEL, block, ceiling_camera, dense, labelled, toy_actor, toy_scene, toy_site

from omniflow.camera import Camera, Lens
from omniflow.config.generate import Config
from omniflow.errors import InputError
from omniflow.geometry import shapes
from omniflow.geometry.lights import Bulb, Sun
from omniflow.geometry.mesh import Item, Material
from omniflow.labels.backdrop import view_room
from omniflow.render import room_light, tiles
from omniflow.render.cycles_lens import LensFit
from omniflow.render.engines import FullEngine, LayeredEngine
from omniflow.render.quality import Sampling, quality_of
from omniflow.render.room_light import RoomLight
from omniflow.render.tracer import Shot
from omniflow.scene.site import Furnished

BLACK = Material((0, 0, 0))
POST = block((0.4, 0.4, 1.6), material=Material((0.3, 0.1, 0.1)))


def engine(kind, tracer, site, samples=16, denoiser=None):
    sampling = Sampling(samples, denoiser)
    quality = replace(quality_of(Config()), whole_frame=sampling, plate=sampling, movers=sampling)
    return kind(tracer, site, view_room(site), quality)


def skewed_camera():
    camera = ceiling_camera()
    return Camera(Lens("equisolid", (50.3, 37.1), [[33.0, 0.4], [0, 31.0]], 1.7), 104, 80, camera.pose)


@pytest.mark.parametrize(
    "camera",
    [
        ceiling_camera(96, aspect=1.5),
        ceiling_camera(96, aspect=2 / 3, offset=(0.04, -0.07)),
        ceiling_camera(95, aspect=1.3, fov=200, offset=(-0.03, 0.02)),
        ceiling_camera(63, fov=150, model="equisolid"),
    ],
)
def test_cycles_position_pass_reprojects_onto_pixel_centres(tracer, camera):
    import bpy

    from omniflow.render.blender_scene import empty_scene
    from omniflow.render.cycles import render_passes

    whole = (0, 0, camera.width, camera.height)
    assert LensFit(camera).border(whole) == whole
    tracer.plate(engine(FullEngine, tracer, toy_site(camera)).stage, (whole,), Sampling(1, None))
    bpy.context.view_layer.use_pass_position = True
    bpy.context.scene.cycles.filter_width = 0.01
    points = render_passes(whole)["Position"][camera.valid]
    empty_scene()
    assert np.abs(camera.project(camera.from_world(points)) - np.argwhere(camera.valid)[:, ::-1]).max() < 0.02


def marker_errors(tracer, camera, angles):
    """Pixels between the middle of each rendered glowing ball and that of the rays that meet it."""
    turns = 2.4 * np.arange(len(angles))
    directions = np.c_[np.sin(angles) * np.cos(turns), np.sin(angles) * np.sin(turns), np.cos(angles)]
    radius = 2.5 / camera.lens.matrix[0, 0]
    directions = directions[camera.sees(directions)]
    centres = camera.pose[:3, 3] + directions @ camera.pose[:3, :3].T
    balls = [shapes.ball(radius, Material(glow=1), centre - (0, 0, radius), sides=32) for centre in centres]
    site = toy_site(camera, balls, lights=(), material=BLACK)
    picture = engine(FullEngine, tracer, site)._plate_passes(Sampling(64, None))[0][..., 0]
    errors = []
    for direction in directions:
        x, y = camera.project(direction).round().astype(int)
        if min(x, y) < 7 or x >= camera.width - 7 or y >= camera.height - 7:
            continue
        fine = np.mgrid[-7:7:0.05, -7:7:0.05].reshape(2, -1).T + np.array([x, y])
        expected = fine[camera.unproject(fine) @ direction > np.sqrt(1 - radius**2)].mean(0)
        moments = cv2.moments(picture[y - 7 : y + 8, x - 7 : x + 8].astype(float))
        errors.append(
            np.hypot(
                moments["m10"] / moments["m00"] + x - 7 - expected[0],
                moments["m01"] / moments["m00"] + y - 7 - expected[1],
            )
        )
    return np.array(errors)


@pytest.mark.parametrize(
    "camera",
    [
        skewed_camera(),
        *(ceiling_camera(96, model=m) for m in ("equidistant", "equisolid", "stereographic", "orthographic")),
    ],
)
def test_rendered_markers_lie_where_the_lens_puts_them(tracer, camera):
    errors = marker_errors(tracer, camera, np.array([0.05, 0.55, 0.75, 0.9, 1.05]))
    assert len(errors) >= 4 and errors.max() < 0.1


def test_rendered_markers_follow_real_calibrations(tracer, real_data):
    for path in sorted((real_data / "calibration").iterdir()):
        camera = Camera.from_file(path).resized(128).posed(ceiling_camera().pose)
        errors = marker_errors(tracer, camera, np.array([0.05, 0.55, 0.75, 0.9, 1.05]))
        assert len(errors) >= 2 and errors.max() < 0.1, path.name


@pytest.mark.parametrize(
    "light", [PANEL, Bulb(np.array([1.0, 1, 2]), 0.2, (3, 2, 1)), Sun(np.array([0.6, 0, 0.8]), (2, 2, 1))]
)
def test_our_direct_light_is_that_of_cycles(tracer, light):
    site = toy_site(ceiling_camera(48, fov=80), lights=(light,))
    floor = Item("floor", "floor", block((20, 20, 0.1), (0, 0, -0.1), Material((1, 1, 1))))
    site = replace(site, furnished=Furnished(replace(site.furnished.room, items=(floor,))))
    plate, indirect = engine(FullEngine, tracer, site)._plate_passes(Sampling(32, None))
    ours = RoomLight(site, view_room(site), indirect, quality_of(Config(quality="high"))).total
    assert np.median(np.abs(plate / ours - 1)[site.camera.valid]) < 0.02


@pytest.mark.parametrize("camera", [ceiling_camera(80, fov=130), skewed_camera()])
def test_layered_frames_match_whole_ones_with_their_shadows(tracer, camera):
    table = block((0.5, 2, 0.05), (0.3, 0, 1.9))
    scene = toy_scene(toy_site(camera, [table]), toy_actor(POST, [(0.8, 0.3, 0)]))
    layered = engine(LayeredEngine, tracer, scene.site, 48, "FAST")
    ours = next(layered.frames(scene, range(1), 0))[camera.valid]
    whole = next(engine(FullEngine, tracer, scene.site, 48, "FAST").frames(scene, range(1), 0))[camera.valid]
    plate = layered.plate[camera.valid]
    room = dense(scene, *[(frame := labelled(scene)[1][0]), frame.instances])[camera.valid] == 0
    shadow = room & (whole.sum(1) < 0.6 * plate.sum(1))
    assert shadow.sum() > 30
    assert np.abs(ours - whole)[shadow].mean() < 0.1 * np.abs(plate - whole)[shadow].mean()
    assert np.abs(ours - whole).mean() < 0.04 * whole.mean()


def test_a_lying_body_darkens_the_floor_beside_it_in_indirect_light(tracer):
    upward = replace(PANEL, edge_u=PANEL.edge_v, edge_v=PANEL.edge_u, centre=np.array([2.0, 2, 2]))
    scene = toy_scene(
        toy_site(ceiling_camera(64, fov=50), lights=(upward,)),
        toy_actor(block((1.6, 0.4, 0.3), material=BLACK), [(0, 0, 0)]),
    )
    layered = engine(LayeredEngine, tracer, scene.site, 128, "FAST")
    ours = next(layered.frames(scene, range(1), 0))
    whole = next(engine(FullEngine, tracer, scene.site, 128, "FAST").frames(scene, range(1), 0))
    beside = np.s_[39:42, 22:42]
    darkening, ours_darkening = (1 - picture[beside].mean() / layered.plate[beside].mean() for picture in (whole, ours))
    assert darkening > 0.3
    assert ours_darkening == pytest.approx(darkening, rel=0.3)


@pytest.mark.parametrize("kind", [FullEngine, LayeredEngine])
def test_motion_blur_smears_over_the_shutter_interval_about_the_labels(tracer, kind):
    marker = block((0.3, 0.3, 0.01), material=Material(glow=1))
    scene = toy_scene(
        toy_site(ceiling_camera(64, fov=60), material=BLACK), toy_actor(marker, [(0.8 * t, 0, 0) for t in (-1, 0, 1)])
    )
    renderer = engine(kind, tracer, scene.site, 32)
    sharp, blurred = (
        cv2.moments(next(renderer.frames(scene, range(1, 2), shutter))[..., 0].astype(float)) for shutter in (0, 0.5)
    )
    travel = 0.5 * 0.8 / 3 * scene.site.camera.lens.matrix[0, 0]
    assert blurred["m00"] == pytest.approx(sharp["m00"], rel=0.03)
    assert blurred["m10"] / blurred["m00"] == pytest.approx(31.5, abs=0.1)
    assert blurred["mu20"] / blurred["m00"] - sharp["mu20"] / sharp["m00"] == pytest.approx(travel**2 / 12, rel=0.1)


def test_tiles_join_into_the_same_picture(tracer, monkeypatch):
    scene = toy_scene(toy_site(ceiling_camera(50)), toy_actor(POST, [(0.8, 0.3, 0)]))
    renderer = engine(FullEngine, tracer, scene.site, 2)
    whole = next(renderer.frames(scene, range(1), 0))
    monkeypatch.setattr(tiles, "_SIDE", 20)
    monkeypatch.setattr(tiles, "_OVERLAP", 3)
    tiled = engine(FullEngine, tracer, scene.site, 2)
    assert np.allclose(next(tiled.frames(scene, range(1), 0)), whole, atol=1e-4)


def test_a_frame_does_not_depend_on_what_was_rendered_before(tracer):
    scene = toy_scene(toy_site(ceiling_camera(64)), toy_actor(POST, [(0.8, 0.3, 0), (1.0, 0.3, 0)]))
    renderer = engine(LayeredEngine, tracer, scene.site, 4, "FAST")
    alone = next(renderer.frames(scene, range(1, 2), 0))
    list(renderer.frames(scene, range(1), 0.5))
    assert np.array_equal(list(renderer.frames(scene, range(2), 0))[1], alone)


@pytest.mark.parametrize("device", ["cpu", "kept like a GPU's"])
def test_a_session_that_lasts_gives_the_pictures_of_a_new_one(tracer, monkeypatch, device):
    from omniflow.render.blender_scene import empty_scene

    bulb = Bulb(np.array([1.0, 1, 2]), 0.2, (3, 2, 1))
    sites = [toy_site(ceiling_camera(24), lights=lights) for lights in ((PANEL, bulb), (bulb,))]
    stages = [engine(FullEngine, tracer, site).stage for site in sites]
    posts = [toy_actor(POST, [(x, 0.3, 0), (x, 0.5, 0)]).body for x in (0.8, -0.5)]
    box, few = (0, 0, 24, 24), Sampling(3, None)
    calls = [
        partial(tracer.plate, stages[0], (box,), Sampling(5, None)),
        partial(tracer.shots, stages[0], posts[:1], [Shot(0, box, 0.5)], few, True),
        partial(tracer.shots, stages[0], posts, [Shot(1, box, 0)], few, False),
        partial(tracer.shots, stages[1], posts[1:], [Shot(0, box, 0)], few, True),
        partial(tracer.plate, stages[1], (box,), few),
    ]
    alone = [(empty_scene(), call())[1] for call in calls]
    monkeypatch.setattr(tracer, "device", device)
    monkeypatch.setattr("omniflow.render.cycles._use_gpu", lambda name: None)
    for number in (0, 1, 2, 3, 4, 2, 1, 3, 0):
        assert np.array_equal(calls[number](), alone[number]), number


def test_copies_of_a_stage_are_equal(tracer):
    stage = engine(FullEngine, tracer, toy_site(ceiling_camera(24))).stage
    assert pickle.loads(pickle.dumps(stage)) == stage != replace(stage, lights=())


def test_a_textured_floor_lights_the_movers_as_in_whole_frames(tracer):
    checks = np.tile(np.array([[[230, 40, 40], [120, 40, 230]]], np.uint8), (2, 1, 1)).repeat(8, 0).repeat(8, 1)
    site = toy_site(ceiling_camera(32, fov=40), material=Material(texture=checks, specular=0.5))
    scene = toy_scene(site, toy_actor(block((1, 1, 0.2), material=Material()), [(0, 0, 0)]))
    ours, whole = (
        next(engine(kind, tracer, site, 64).frames(scene, range(1), 0))[12:20, 12:20].mean((0, 1))
        for kind in (LayeredEngine, FullEngine)
    )
    assert whole[0] > 1.03 * whole[1] and ours == pytest.approx(whole, rel=0.015)


def test_light_traced_from_a_coarse_grid_is_that_of_every_pixel(monkeypatch):
    site = toy_site(ceiling_camera(128), [block((0.5, 2, 0.05), (0.3, 0, 0.8)), block((0.4, 0.4, 1), (-1, 1, 0))])
    view, indirect = view_room(site), np.zeros((128, 128, 3), np.float32)
    exact = RoomLight(site, view, indirect, quality_of(Config())).direct[0].reaches
    monkeypatch.setattr(room_light, "_COARSE_GRID", 32)
    assert len(np.unique(exact)) > 10
    assert (RoomLight(site, view, indirect, quality_of(Config())).direct[0].reaches != exact).mean() < 0.005


def test_people_keep_their_own_textures_from_call_to_call(tracer):
    site = toy_site(ceiling_camera(32, fov=40))
    renderer = engine(LayeredEngine, tracer, site, 2)
    for call in range(9):
        texture = np.zeros((8, 8, 3), np.uint8)
        texture[..., call % 3] = 255
        scene = toy_scene(site, toy_actor(block((1, 1, 1), material=Material(texture=texture)), [(0, 0, 0)]))
        assert np.flatnonzero(next(renderer.frames(scene, range(1), 0))[16, 16]).tolist() == [call % 3]


def test_a_missing_gpu_is_refused(tracer):
    with pytest.raises(InputError, match="does not find the GPU"):
        type(tracer)("CUDA:7 imaginary")
