"""The real pipeline gives the same bytes however the work is arranged."""

import shutil
from contextlib import ExitStack

import numpy as np
import pytest
from batch_runs import EVERYTHING, OMNIFLOW, contents, run, running, small_set, stamps

import omniflow

LABEL_FIELDS = ("flow_forward", "flow_backward", "occluded_forward", "instances", "depth", "keypoints", "keypoints_3d")


def assert_same_labels(one, other, fields):
    for first, second in zip(omniflow.Dataset(one), omniflow.Dataset(other), strict=True):
        assert first.people == second.people
        for frame, twin in zip(first, second, strict=True):
            for field in fields:
                np.testing.assert_array_equal(getattr(frame, field), getattr(twin, field))


def test_labels_alone_need_no_blender_and_pass_the_check(labels_only):
    run([*OMNIFLOW, "check", labels_only])
    assert (labels_only / "preview.jpg").exists()


def test_shards_order_workers_hash_seed_and_more_clips_change_nothing(labels_only, tmp_path):
    out = tmp_path / "é set"
    run(small_set(out, "--shard", "1/2", clips=2), env={"PYTHONHASHSEED": "2"})
    assert omniflow.Dataset(out).indices == [1]
    before = stamps(out)
    run(small_set(out, "--workers", 2), env={"PYTHONHASHSEED": "3"})
    assert before.items() <= stamps(out).items()
    assert contents(out) == contents(labels_only)


def test_other_settings_are_refused_and_nothing_changes(labels_only):
    before = contents(labels_only)
    assert "seed: 0 in the set, 1 now" in run(small_set(labels_only, "--seed", 1), status=1)
    assert contents(labels_only) == before


@pytest.mark.long
@pytest.mark.parametrize(
    ("modalities", "fields"), [("flow", LABEL_FIELDS[:3]), ("keypoints", LABEL_FIELDS[-2:]), ("depth", ["depth"])]
)
def test_fewer_modalities_change_no_label(labels_only, tmp_path, modalities, fields):
    run(small_set(tmp_path, "--workers", 1, modalities=modalities))
    assert_same_labels(tmp_path, labels_only, fields)


@pytest.mark.long
def test_rgb_changes_no_label(labels_only, with_rgb):
    assert_same_labels(with_rgb, labels_only, LABEL_FIELDS)
    assert omniflow.Dataset(with_rgb)[0].details["device"] == "cpu"


@pytest.mark.long
def test_rgb_is_the_same_with_other_threads_and_order(with_rgb, tmp_path):
    run(small_set(tmp_path, "--shard", "3/4", modalities=EVERYTHING))
    run(small_set(tmp_path, "--workers", 3, modalities=EVERYTHING), env={"PYTHONHASHSEED": "7"})
    assert contents(tmp_path) == contents(with_rgb)


@pytest.mark.long
def test_another_seed_gives_other_clips(labels_only, tmp_path):
    run(small_set(tmp_path, "--seed", 1, clips=1))
    assert not np.array_equal(omniflow.Dataset(tmp_path)[0][0].depth, omniflow.Dataset(labels_only)[0][0].depth)


@pytest.mark.long
def test_two_runs_on_one_folder_do_no_damage(labels_only, tmp_path):
    with ExitStack() as stack:
        runs = [stack.enter_context(running(small_set(tmp_path, "--workers", 1))) for _ in range(2)]
        printed = [process.communicate()[0] for process in runs]
        assert [process.returncode for process in runs] == [0, 0], printed
    assert contents(tmp_path) == contents(labels_only)


@pytest.mark.long
def test_a_deleted_clip_is_made_again(labels_only, tmp_path):
    shutil.copytree(labels_only, tmp_path / "set")
    shutil.rmtree(tmp_path / "set/clips/000001")
    run(small_set(tmp_path / "set"))
    assert contents(tmp_path / "set") == contents(labels_only)
