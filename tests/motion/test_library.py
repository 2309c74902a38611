import shutil

import numpy as np
import pytest
from bvh_files import builtin, bvh_text, write_bvh
from hypothesis import given
from hypothesis import strategies as st

from omniflow.config.generate import Config
from omniflow.conventions import ACTIONS, SPLITS
from omniflow.errors import InputError
from omniflow.motion.catalogue import is_wanted, read_catalogue
from omniflow.motion.library import MotionLibrary
from omniflow.motion.rotations import length, runs
from omniflow.motion.windows import choose_window, marks

SPANS = [span for span in read_catalogue() if is_wanted(span, proxies=False)]


def library(*sources, actions=None, **mocap):
    return MotionLibrary(Config(motion=tuple(map(str, sources)), actions=actions, mocap=mocap))


def perform(source, action, split="train", seed=0, frames=60, **options):
    return source.perform(action, split, np.random.default_rng(seed), frames, 24, **options)


def turn(performance):
    return np.degrees(performance.poses.heading[-1] - performance.poses.heading[0])


def test_the_catalogue_is_consistent():
    assert {span.action for span in SPANS} == set(ACTIONS)
    assert len({span.action for span in SPANS if span.split == "test"}) == 13
    for span in read_catalogue():
        assert span.clear[0] <= span.start < span.end <= span.clear[1], span
        assert all(span.start < time < span.end for time in span.keys + span.rest), span
        assert not span.rest or span.keys[0] < span.rest[0] < span.rest[1] < span.keys[1], span


@given(frames=st.integers(1, 400), fps=st.sampled_from([5, 24, 60]))
def test_windows_hold_their_keys_and_keep_to_their_action(frames, fps):
    rng = np.random.default_rng(frames)
    for span in SPANS:
        window = choose_window(span, frames, fps, (0.85, 1.15), rng)
        end = window.start + (window.frames - 1) / fps * window.speed + window.cut
        assert span.clear[0] - 1e-6 <= window.start and end <= span.clear[1] + 1e-6, span
        assert all(window.start - 1e-6 <= key <= end + 1e-6 for key in window.keys), span
        assert bool(window.keys) == bool(span.keys) and 0.85 <= window.speed <= 1.15 * 1.1 + 1e-6
        assert -1e-6 <= window.cut <= (span.rest[1] - span.rest[0] if span.rest else 1e-6)
        if span.action == "down_and_get_up":
            assert len(window.keys) == 2
        elif span.action == "sit_and_stand_up":
            assert window.start < span.rest[1] and end > span.rest[0], span
            assert window.frames <= max(frames, 1.5 * fps)
        else:
            assert window.frames <= frames
        assert sorted(marks(span, window, fps)) == list(marks(span, window, fps))


@pytest.mark.parametrize("action", ["sit_and_stand_up", "fall_off_chair", "lie_down_on_bed"])
@pytest.mark.parametrize("exact", [False, True])
def test_even_the_shortest_clip_has_its_seat(action, exact):
    builtins = library("builtin", actions=[action])
    for seed, frames in enumerate([1, 2, 4, 8, 12, 16, 24, 24]):
        performance = builtins.perform(action, "train", np.random.default_rng(seed), frames, 24, exact=exact)
        assert performance.support
        assert performance.frames == frames if exact else frames <= performance.frames <= 36


def test_one_file_is_named_after_itself_and_only_trains(tmp_path):
    source = library(write_bvh(tmp_path / "Wave Hello.BVH", frames=30))
    assert [source.actions(split) for split in SPLITS] == [("Wave Hello",), (), ()]
    performance = perform(source, "Wave Hello")
    assert 30 <= performance.frames <= 35  # shorter, not looped or frozen
    assert (performance.record.source, performance.record.filler) == ("Wave Hello", False)
    with pytest.raises(InputError, match="too short for 60 frames"):
        perform(source, "Wave Hello", exact=True)


def test_folders_name_actions_and_performers_keep_their_splits(tmp_path):
    for seed in range(14):
        write_bvh(tmp_path / "a/Turn Left" / f"{seed}.bvh", "turn_left", seed=seed)
    write_bvh(tmp_path / "a/walk/only.bvh")
    (tmp_path / "a/walk/._only.bvh").write_bytes(b"\0macOS")
    source = library(tmp_path / "a")
    assert [source.actions(split) for split in SPLITS] == [("turn_left", "walk"), ("turn_left",), ("turn_left",)]
    assert len({split for _, _, split in source.labels}) > 1
    assert all(turn(perform(source, "turn_left", seed=seed)) > 60 for seed in range(8))

    shutil.copytree(tmp_path / "a", tmp_path / "b")
    write_bvh(tmp_path / "b/Turn Left/new.bvh", "turn_left", seed=99)
    shutil.copy(tmp_path / "b/Turn Left/3.bvh", tmp_path / "b/Turn Left/copy.bvh")
    moved = library(tmp_path / "b").labels
    assert set(source.labels) < set(moved) and len(moved) == len(source.labels) + 1


def test_the_config_groups_files_into_performers(tmp_path):
    for seed, name in enumerate(["walk/anna_1", "walk/Anna_2", "bow/anna_3", "walk/ben", "bow/ben"]):
        write_bvh(tmp_path / f"{name}.bvh", frames=5, seed=seed)
    performers = {"anna": ["anna_*"], "ben": ["ben.bvh"]}
    source = library(tmp_path, performers=performers, performer_splits={"anna": "test"})
    assert {label[1:] for label in source.labels} == {("anna", "test"), ("ben", "train")}
    assert source.actions("val") == ("walk",) and perform(source, "walk", "val").record.filler
    with pytest.raises(InputError, match="did you mean 'anna'"):
        library(tmp_path, performers=performers, performer_splits={"ana": "test"})


def test_mirroring_swaps_turns_and_never_mislabels_a_side(tmp_path):
    for name in ("turn_right", "wave_left_hand", "wave"):
        write_bvh(tmp_path / name / "a.bvh", "turn_right", seed=len(name))
    source = library(tmp_path, actions=("turn_left", "wave_left_hand", "wave"))
    left = perform(source, "turn_left")
    assert left.record.source == "a" and left.record.details["mirrored"] and turn(left) > 60
    for action, seen in (("wave_left_hand", {False}), ("wave", {False, True})):
        assert {perform(source, action, seed=seed).record.details["mirrored"] for seed in range(10)} == seen


@pytest.mark.parametrize("action", ["fall_on_face", "down_and_get_up", "sit_and_stand_up"])
def test_the_action_is_found_in_a_long_file(tmp_path, action):
    source = library(write_bvh(tmp_path / f"{action}.bvh", action, frames=300))
    for seed in range(3):
        performance = perform(source, action, seed=seed)
        head = performance.skeleton[:, 2, 2]
        assert head[0] > 1.3 and head.min() < (1.25 if "sit" in action else 0.4)
        assert (head[-1] > 1.3) == (action != "fall_on_face")
        assert performance.support == ("seat" if "sit" in action else None)
        assert performance.frames < 160 and length(np.diff(performance.skeleton, axis=0)).max() < 0.45


def test_cmu_names_take_the_catalogue_and_its_60_hz_correction(tmp_path):
    truth = builtin("walk", 24 * 12)
    (tmp_path / "143_28.mb.bvh").write_text(bvh_text(truth.poses, fps=48, t_pose=True))
    write_bvh(tmp_path / "143_99.bvh")
    source = library(tmp_path, speed=(1, 1), mirrored=0)
    assert source.labels == (("brooming", "cmu-143", "test"),)
    performance = perform(source, "brooming", "test")
    times = 24 * performance.record.details["source_start_s"] + np.arange(60)
    np.testing.assert_allclose(performance.skeleton[..., 2], truth.poses.at(times).points[..., 2], atol=0.02)
    assert not performance.record.filler and perform(source, "brooming", "train").record.filler
    assert library(tmp_path / "143_28.mb.bvh").actions("train") == ()


def test_bad_sources_are_reported_at_once(tmp_path):
    with pytest.raises(InputError, match="no such file or folder"):
        library(tmp_path / "absent")
    with pytest.raises(InputError, match=r"holds no \.bvh"):
        library(tmp_path)
    with pytest.raises(InputError, match="did you mean 'walk'"):
        library("builtin", actions=("wlak",))
    with pytest.raises(InputError, match=r"holds 2.5 s, but the CMU trial"):
        library(write_bvh(tmp_path / "13_23.bvh"))
    proxy = write_bvh(tmp_path / "18_04.bvh", frames=90)
    with pytest.raises(InputError, match=r"mocap\.proxies"):
        library(proxy)
    assert library(proxy, proxies=True).actions("train") == ("pull_object",)
    with pytest.raises(InputError, match="no usable take of walk; it holds pull_object"):
        library(proxy, proxies=True, actions=("walk",))


@pytest.mark.long
def test_every_cmu_clip_shows_its_action(real_data):
    source = library(real_data / "cmu")
    splits = {}
    for split in SPLITS:
        assert source.actions(split) == ACTIONS
        for action in ACTIONS:
            for seed, frames in enumerate([60, 60, 60, 60, 24, 150]):
                performance = perform(source, action, split, seed, frames)
                record, head = performance.record, performance.skeleton[:, 2, 2]
                assert splits.setdefault(record.performer, split) == split
                assert record.filler == (record.source == "builtin")
                assert frames > 60 or length(performance.skeleton[:, 0, :2]).max() < 3.65, record
                if action.startswith("turn"):
                    heading = np.degrees(performance.poses.heading) * (1 if action == "turn_left" else -1)
                    assert heading[-1] - heading[0] > (55 if frames >= 60 else 25), record
                    assert (np.maximum.accumulate(heading) - heading).max() < 30, record
                if action == "down_and_get_up":
                    assert head[[0, -1]].min() > 1.25 and head.min() < 0.4, record
                if action == "sit_and_stand_up" and frames >= 60:
                    assert len(runs(performance.supported)) == 1 and not performance.supported[[0, -1]].any(), record
            assert perform(source, action, split, exact=True).frames == 60


@pytest.mark.parametrize("way", ["turn_left", "turn_right"])
def test_a_turn_that_names_no_side_shows_the_turn_whichever_way_it_goes(tmp_path, way):
    source = library(write_bvh(tmp_path / "turn_around.bvh", way, frames=240), mirrored=0)
    assert np.ptp(perform(source, "turn_around", frames=48).poses.heading) > 1


def test_a_name_that_starts_with_a_tilde_is_only_a_name():
    with pytest.raises(InputError, match="no such file"):
        library("~take.bvh")
