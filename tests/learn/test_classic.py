import json
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import save_file
from scipy.spatial.distance import cdist
from sklearn.svm import SVC
from small_sets import STANDING, ceiling_camera, write_real_set, write_small_set

from omniflow.config.presets import models
from omniflow.errors import InputError
from omniflow.imports.options import SkeletonOptions
from omniflow.imports.skeletons import import_skeletons
from omniflow.learn.classic import skeleton_features as skeletons
from omniflow.learn.classic.embeddings import difference_scatter, discriminant_axes, lda_axes, principal_axes
from omniflow.learn.classic.sequences import align, median_hausdorff
from omniflow.learn.classic.silhouette_cycles import find_period, upright_silhouettes, warped
from omniflow.learn.classic.svm import fit_svm, svm_margins
from omniflow.learn.cross_validation import leave_one_out
from omniflow.learn.examples import read_examples
from omniflow.learn.model import MODEL_FILE, load_model
from omniflow.learn.recipes import read_recipe
from omniflow.learn.subject import Subject
from omniflow.learn.training import train

CLASSICS = [name for name in models() if name.startswith(("skeleton", "silhouettes"))]
seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_small_set(tmp_path_factory.mktemp("set"), clips=9, frames=6, size=64, clips_per_room=3)


@pytest.mark.parametrize("name", CLASSICS)
def test_a_preset_recalls_its_training_clips_from_its_file(name, data, tmp_path):
    trained = train(read_recipe(name, ["train_cfg.max_epochs=1"]), data, tmp_path)
    examples = read_examples(data, ["train"])
    subjects = [example.subject for example in examples]
    absent = replace(subjects[0], keypoints=0 * subjects[0].keypoints, instance=9)
    brief = replace(subjects[0], frames=range(1), keypoints=subjects[0].keypoints[:1], boxes=None)
    scores = load_model(tmp_path / MODEL_FILE).scores([*subjects, absent, brief])
    assert np.allclose(scores[:3], trained.scores(subjects)) and np.allclose(scores.sum(axis=1), 1)
    assert [trained.card.actions[at] for at in scores[:3].argmax(axis=1)] == [each.action for each in examples]
    assert np.allclose(scores[3:], 1 / 3)


@pytest.mark.parametrize(("name", "array"), [("skeleton_svm", "vectors"), ("silhouettes", "gallery")])
def test_arrays_that_do_not_fit_are_refused_on_loading(name, array, data, tmp_path):
    train(read_recipe(name), data, tmp_path)
    with safe_open(tmp_path / MODEL_FILE, "numpy") as file:
        arrays, card = file.get_tensors(), file.metadata()
    save_file(arrays | {array: arrays[array][:2]}, tmp_path / "cut.safetensors", card)
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "cut.safetensors")


def test_3d_joints_are_used_only_when_asked_for(data, tmp_path):
    model = train(read_recipe("skeleton_svm", ["joints=3d"]), data, tmp_path / "run")
    with pytest.raises(InputError, match="3D keypoints"):
        model.scores([read_examples(write_real_set(tmp_path / "real"))[0].subject])


def waving(turn=0.0, size=200, fps=12, mirror=1):
    """Someone whose left hand goes up and down, and rests at every sixth of a 3 s clip."""
    camera, times = ceiling_camera(size), np.arange(3 * fps + 1) / fps
    joints = np.tile(STANDING, (len(times), 1, 1))
    joints[:, 9 if mirror > 0 else 10, 2] += 0.3 * (1 - np.cos(2 * np.pi * times))
    spin = np.array([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0], [0, 0, 1]])
    pixels = camera.project(((joints + np.array([0, 2, 0])) @ spin.T - camera.pose[:3, 3]) @ camera.pose[:3, :3])
    return Subject(camera, fps, range(len(times)), keypoints=np.dstack([pixels, np.ones(pixels.shape[:2])]))


@given(st.floats(0, 6.3), st.sampled_from([100, 1200]), st.sampled_from([12, 24, 60]))
def test_joints_do_not_depend_on_the_bearing_the_size_or_the_rate(turn, size, fps):
    joints = skeletons.upright_joints(waving(turn, size, fps))
    assert np.allclose(joints, skeletons.upright_joints(waving()), atol=0.02)
    assert (joints[:, 0, 1] < joints[:, 15, 1]).all()


def test_a_mirrored_description_is_that_of_the_other_hand():
    left, right = (skeletons.upright_joints(waving(mirror=side)) for side in (1, -1))
    assert np.allclose(skeletons.mirrored(left), right, atol=1e-4)


def test_the_chosen_frames_are_the_turning_points():
    joints = skeletons.upright_joints(waving())
    hand_to_head = np.linalg.norm(joints[:, 9] - joints[:, 0], axis=1)
    chosen = skeletons.clip_features(joints, 7, True, "offset").reshape(7, 17)[:, 0]
    assert np.allclose(chosen, hand_to_head[::6])


def test_lost_joints_are_bridged():
    subject = waving()
    subject.keypoints[10:13], subject.keypoints[:, 1:5] = 0, 0
    assert np.abs(skeletons.upright_joints(subject) - skeletons.upright_joints(waving()))[:, 11:].max() < 0.5


@pytest.mark.parametrize(("classes", "components"), [(2, None), (4, None), (4, 3)])
def test_the_stored_svm_has_scikit_learns_margins(classes, components):
    labels = np.arange(60) % classes
    features = np.random.default_rng(0).normal(size=(60, 5)) + labels[:, None]
    arrays = fit_svm(features, labels, 3.0, 1.0, components)
    projected = (features - arrays["mean"]) @ arrays["projection"]
    witness = SVC(C=3, gamma=1, decision_function_shape="ovo").fit(projected, labels).decision_function(projected)
    margins = svm_margins(arrays, features)[:, *np.triu_indices(classes, 1)]
    assert np.allclose(margins, witness if classes > 2 else -witness[:, None], atol=0.01)


@given(st.floats(0, 6.3), st.floats(0.5, 1))
def test_silhouettes_stand_upright_and_fill_the_picture(bearing, scale):
    camera = ceiling_camera(300)
    x, y = np.meshgrid(*[np.arange(300) - 149.5] * 2)
    out, across = x * np.cos(bearing) + y * np.sin(bearing) - 60, y * np.cos(bearing) - x * np.sin(bearing)
    wedge = (out < 60 * scale) & (np.abs(across) < out / 4)  # wide at the head, which is farther from the centre
    subject = Subject(camera, 12, range(2), [SimpleNamespace(instances=wedge.astype(int))] * 2)
    widths = upright_silhouettes(subject, 24)[0][0].sum(axis=1)
    assert widths[:12].sum() > 2 * widths[12:].sum() and (widths > 0).sum() >= 20


def swinging(phases):
    return np.exp(-np.square(np.arange(24) - 12 - 8 * np.sin(phases)[:, None]) / 20)[:, None]


@pytest.mark.parametrize("period", [6, 11, 17])
def test_a_period_is_found_and_warped(period):
    frames = swinging(2 * np.pi * np.arange(40) / period)
    assert find_period(frames, 12, 0.5) == period
    start = (39 - period) / 2 / period
    assert np.abs(warped(frames, period, 8) - swinging(2 * np.pi * (start + np.arange(8) / 8))).mean() < 0.1


@pytest.mark.parametrize("phases", [np.linspace(-1.5, 1.5, 30), np.linspace(0, np.pi, 30), np.zeros(30)])
def test_what_happens_once_has_no_period(phases):
    frames = swinging(phases)
    assert find_period(frames, 12, 0.5) is None
    assert np.allclose(warped(frames, None, 8)[[0, -1]], frames[[0, -1]])


@given(seeds, st.integers(1, 5))
def test_only_cyclic_pairs_are_rolled_into_line(seed, roll):
    first = np.random.default_rng(seed).normal(size=(1, 6, 9))
    second = np.roll(first, -roll, axis=1).repeat(2, axis=0)
    correlations, rolls = align(first, second, np.array([[True, False]]))
    assert correlations[0, 0] == pytest.approx(1) and correlations[0, 1] < 0.9
    assert np.allclose(np.roll(second[0], rolls[0, 0], axis=0), first[0]) and rolls[0, 1] == 0


@given(seeds)
def test_the_fast_sums_equal_their_definitions(seed):
    rng = np.random.default_rng(seed)
    sequences, pairs, rolls = rng.normal(size=(4, 5, 3)), rng.random((4, 4)) < 0.6, rng.integers(5, size=(4, 4))
    scatter, hausdorff = np.zeros((3, 3)), np.zeros((4, 4))
    for i, j in product(range(4), repeat=2):
        differences = sequences[i] - np.roll(sequences[j], rolls[i, j], axis=0)
        scatter += pairs[i, j] * differences.T @ differences
        hausdorff[i, j] = sum(np.median(cdist(sequences[i], sequences[j]).min(axis=axis)) for axis in (0, 1))
    assert np.allclose(difference_scatter(sequences, pairs, rolls), scatter)
    assert np.allclose(median_hausdorff(sequences, sequences), hausdorff, atol=1e-6)


def test_only_the_discriminant_embedding_sees_the_order_of_frames():
    labels = np.arange(80) % 2
    sequences = np.random.default_rng(0).normal(size=(80, 6, 3)) * [5, 0.3, 0.3]
    sequences[..., 1] += 0.3 * labels[:, None]
    sequences[..., 2] += np.linspace(-1, 1, 6) * (2 * labels[:, None] - 1)
    axes = [
        principal_axes(sequences.reshape(-1, 3), 1),
        lda_axes(sequences, labels, 1, 0),
        discriminant_axes(sequences, labels, np.zeros(80, bool), 1, 0),
    ]
    assert [np.abs(each).argmax() for each in axes] == [0, 1, 2]


def test_each_performer_is_scored_by_a_model_that_never_saw_them(data, tmp_path):
    result = leave_one_out(read_recipe("skeleton_svm"), data, tmp_path)
    assert result["clips"] == 9 and len(result["top1_by_performer"]) == 3
    for fold, performer in enumerate(result["top1_by_performer"], 1):
        seen = [name for name in load_model(tmp_path / f"fold_{fold}").card.seen if name.startswith("performer")]
        assert len(seen) == 2 and f"performer {performer}" not in seen
    assert json.dumps(leave_one_out(read_recipe("skeleton_svm"), data, tmp_path)) == json.dumps(result)


def test_one_performer_cannot_be_left_out(tmp_path):
    with pytest.raises(InputError, match="at least two"):
        leave_one_out(read_recipe("skeleton_svm"), write_small_set(tmp_path / "set", clips=2), tmp_path / "out")


@pytest.mark.long
def test_the_svm_knows_real_peoples_actions(real_data, tmp_path):
    import_skeletons(real_data / "utkinect", tmp_path / "set", SkeletonOptions(views=1))
    result = leave_one_out(read_recipe("skeleton_svm", ["joints=3d"]), tmp_path / "set", tmp_path / "out")
    assert len(result["classes"]) == 10 and result["mean_class_accuracy"] > 0.85
