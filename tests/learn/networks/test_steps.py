from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_sets import ceiling_camera, write_real_set, write_small_set

from omniflow.conventions import KEYPOINT_LIMBS
from omniflow.learn.examples import read_examples
from omniflow.learn.networks import plugin  # noqa: F401
from omniflow.learn.networks.crops import Chart, Crops
from omniflow.learn.networks.dataset import OmniFlowDataset
from omniflow.learn.networks.models import Heatmaps
from omniflow.learn.networks.picture_steps import AddDifferences, CropPictures, ReadPictures
from omniflow.learn.networks.pose_steps import CropKeypoints, DisturbKeypoints, Restage
from omniflow.learn.networks.steps import FramePerson, PickMoments, Unseen
from omniflow.learn.networks.whereabouts import outline

SIZE = 48
TURNS = ("turn_left", "turn_right", "wave_left")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_small_set(tmp_path_factory.mktemp("set"), clips=3, frames=8, size=128, clips_per_room=3, actions=TURNS)


@pytest.fixture(scope="module")
def example(root):
    return read_examples(root)[0]


def run(example, *steps, seed=None, subject=None):
    rng = None if seed is None else np.random.default_rng(seed)
    results = {"subject": subject or example.subject, "example": example, "rng": rng, "label": 0, "mirrored_label": 1}
    for step in steps:
        results = step(results)
    return results


def crop_pixels(points):
    return (points + 0.5) * SIZE - 0.5


@st.composite
def crops(draw):
    camera = ceiling_camera(draw(st.sampled_from([200, 900])))
    theta, phi, turn = (draw(st.floats(0, most)) for most in (1.1, 6.3, 6.3))
    ray = np.array([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)])
    chart, width = (Chart.upright(camera, ray), 0.3) if draw(st.booleans()) else (Chart(camera), camera.width / 5)
    axes = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) * [draw(st.sampled_from([-1, 1])), 1]
    return Crops(chart, chart.of_rays(ray)[None], axes * width, np.zeros((1, 2)))


@given(crops())
def test_pictures_points_and_flow_agree_in_any_crop(crop):
    width = crop.chart.camera.width
    places = np.dstack(np.meshgrid(np.arange(width), np.arange(width))).astype(np.float32)
    shown = crop.cut([[places]], SIZE)[0, 0].reshape(1, -1, 2)
    grid = np.dstack(np.meshgrid(np.arange(SIZE), np.arange(SIZE))).reshape(-1, 2)
    assert np.abs(crop_pixels(crop.of_pixels(shown))[0] - grid).max() < 0.2

    step = np.float32([0.3, -0.2])
    turned = crop.cut_flow([[np.broadcast_to(step, places.shape).copy()] * 2], SIZE)[0].reshape(2, -1, 2)
    truth = (crop.of_pixels(shown + step) - crop.of_pixels(shown))[0]
    assert np.abs(turned - truth).max() < 0.03 * np.abs(truth).max()


def test_a_mirror_negates_u_alone_in_every_frame(example):
    def flow(mirror):
        moments = PickMoments(segments=2, stack=3, gap=1 / 24, scatter=0)
        steps = FramePerson(mirror=mirror), ReadPictures(modality="flow"), CropPictures(size=SIZE)
        return run(example, moments, *steps, seed=0)["imgs"]

    plain = flow(0)
    assert np.abs(plain).max(axis=(2, 3)).min() > 0.02
    assert np.allclose(flow(1), plain[:, :, :, ::-1] * [-1, 1], atol=0.005)


def test_a_mirror_swaps_the_joints(example):
    plain, mirrored = (
        run(example, PickMoments(segments=3), FramePerson(mirror=mirror), CropKeypoints(), seed=0)["imgs"]
        for mirror in (0, 1)
    )
    assert np.allclose(mirrored[:, 9], plain[:, 10] * [-1, 1, 1])
    assert np.allclose(mirrored[:, [0, 17, 18]], plain[:, [0, 17, 18]] * [-1, 1, 1], atol=1e-4)


def test_a_mirror_swaps_the_label_or_is_not_used(root):
    steps = [{"type": "PickMoments", "segments": 2}, {"type": "FramePerson", "mirror": 1}]
    samples = [OmniFlowDataset("train", steps, str(root), TURNS, {})[index] for index in range(3)]
    assert [(sample["label"], sample["mirrored"]) for sample in samples] == [(1, True), (0, True), (2, False)]


def test_an_upright_crop_shows_the_head_on_top_at_any_roll_of_the_camera(example):
    steps = PickMoments(segments=4), FramePerson(), CropKeypoints()
    joints = run(example, *steps)["imgs"]
    assert (joints[:, 0, 1] < joints[:, 15, 1] - 0.3).all()
    assert np.abs(joints[:, :17, :2]).max() < 0.5
    turned = example.subject.keypoints.copy()
    turned[..., :2] = np.dstack([127 - turned[..., 1], turned[..., 0]])
    assert np.allclose(
        run(example, *steps, subject=replace(example.subject, keypoints=turned))["imgs"], joints, atol=1e-3
    )


def test_flow_does_not_depend_on_the_frame_rate(example):
    steps = PickMoments(segments=2), FramePerson(), ReadPictures(modality="flow"), CropPictures(size=SIZE)
    at_24 = run(example, *steps)["imgs"]
    at_12 = run(example, *steps, subject=replace(example.subject, fps=12))["imgs"]  # the same steps take twice as long
    assert np.abs(at_12).max() == pytest.approx(np.abs(at_24).max() / 2, rel=0.1)


def test_differences_show_the_mover_and_not_the_room(example):
    moments = PickMoments(segments=2, stack=3, gap=1 / 24)
    steps = FramePerson(margin=1), ReadPictures(modality="rgb"), CropPictures(size=SIZE)
    stacks = run(example, moments, *steps)
    shown = AddDifferences()(stacks)["imgs"]
    assert shown.shape == (2, 1, SIZE, SIZE, 5)
    assert np.array_equal(shown[:, 0, ..., :3], stacks["imgs"][:, 1])
    assert shown[..., 3:].max() > 200
    assert shown[:, :, :3, :3, 3:].max() < 30


def test_heatmaps_peak_at_the_joints_and_skip_lost_ones(example):
    import torch

    rows = run(example, PickMoments(segments=2), FramePerson(), CropKeypoints())["imgs"]
    rows[:, 3, 2] = 0
    volume = Heatmaps(SIZE).preprocess(torch.from_numpy(rows)[None], None)[0][0, 0].numpy()
    assert volume.shape == (23, 2, SIZE, SIZE)
    assert not volume[3].any()
    assert np.allclose(cv2.minMaxLoc(volume[9, 1].copy())[3], crop_pixels(rows[1, 9, :2]), atol=0.5)


def test_restaging_with_no_change_gives_the_stored_keypoints(example):
    still = Restage(heading=0, place=0, height=0, bones=0, posture=0, reach=0, hips=0)
    assert np.allclose(run(example, still, seed=0)["subject"].keypoints, example.subject.keypoints, atol=1e-3)
    assert not np.allclose(run(example, Restage(), seed=0)["subject"].keypoints, example.subject.keypoints, atol=1)


@given(st.integers(0, 1000))
def test_restaged_bodies_keep_human_limbs(example, seed):
    joints = example.keypoints_3d.astype(float)
    first, second = np.array(KEYPOINT_LIMBS)[[0, 2, 8, 9, 10, 11]].T
    old, new = (
        np.linalg.norm(body[:, first] - body[:, second], axis=-1)
        for body in (joints, Restage()._rebuilt(joints, np.random.default_rng(seed)))
    )
    assert np.abs(new / old - 1).max() <= 0.15 + 1e-6


def test_random_steps_rest_outside_training_and_never_change_the_stored_keypoints(example):
    stored = example.subject.keypoints.copy()
    assert run(example, Restage(), DisturbKeypoints())["subject"] is example.subject
    disturbed = run(example, DisturbKeypoints(dropout=1), seed=1)["subject"].keypoints
    assert 0 < disturbed[..., 2].mean() < 1
    assert np.array_equal(example.subject.keypoints, stored)


def test_frames_without_keypoints_are_bridged(tmp_path):
    real = read_examples(write_real_set(tmp_path, clips=1, frames=7))[0]
    joints = run(real, PickMoments(segments=7), FramePerson(), CropKeypoints())["imgs"][:, :17]
    assert joints[..., 2].all()
    assert np.abs(joints[..., :2]).max() < 0.5
    with pytest.raises(Unseen):
        run(
            real,
            PickMoments(segments=2),
            FramePerson(),
            subject=replace(real.subject, keypoints=np.zeros((7, 17, 3)), film=None),
        )


@pytest.mark.parametrize("clue", ["boxes", "rgb", "flow"])
def test_the_person_is_found_without_keypoints(example, clue):
    film = [SimpleNamespace(rgb=None, flow_forward=frame.flow_forward) for frame in example.clip]
    changes = {"boxes": {}, "rgb": {"boxes": None}, "flow": {"boxes": None, "film": film}}[clue]
    found = outline(replace(example.subject, keypoints=None, **changes))[1]
    assert np.abs(found.mean(axis=(0, 1)) - example.subject.keypoints[..., :2].mean(axis=(0, 1))).max() < 6
    assert np.ptp(found, axis=1).max() < 60
