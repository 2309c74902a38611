import pickle

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from real_sets import main_returning
from small_sets import write_small_set

import omniflow
from omniflow.cli import main
from omniflow.dataset.pictures import decode_picture, encode_picture
from omniflow.errors import InputError
from omniflow.learn.fda import Targets, adapt, holds_any
from omniflow.learn.fda.circle import SIDE, find_circle
from omniflow.learn.fda.swap import amplitude_change
from omniflow.learn.fda.targets import MOST_TARGETS, target_frames
from omniflow.viewer.video import mp4_bytes


def scene(seed, width=128, height=128, low=70, high=180):
    coarse = np.random.default_rng(seed).uniform(low, high, (8, 8, 3)).astype(np.uint8)
    return cv2.resize(coarse, (width, height))


def disc(width=128, height=128, radius=63, shift=0):
    rows, columns = np.ogrid[:height, :width]
    return np.hypot(columns - (width - 1) / 2 - shift, rows - (height - 1) / 2) <= radius


def adapted(rgb, target, beta=0.01, valid=None):
    valid = np.ones(rgb.shape[:2], bool) if valid is None else valid
    return adapt([rgb], valid, Targets.of(iter([target])), beta, np.random.default_rng(0))[0].astype(int)


@given(st.integers(0, 30), st.integers(0, 99))
def test_the_window_is_symmetric_and_only_its_amplitudes_change(cycles, seed):
    source, target = np.random.default_rng(seed).uniform(0, 255, (2, SIDE, SIDE, 3)).astype(np.float32)
    result = source + amplitude_change(source, target, (cycles + 0.5) / 256)
    ours, theirs, new = (np.fft.fft2(each, axes=(0, 1)) for each in (source, target, result))
    low = np.abs(np.fft.fftfreq(SIDE, 1 / SIDE)) <= cycles
    expected = np.where((low[:, None] & low)[..., None], np.abs(theirs) * np.exp(1j * np.angle(ours)), ours)
    assert np.abs(new - expected).max() < 1e-4 * np.abs(expected).max()


@pytest.mark.parametrize("size", [(128, 128), (97, 65), (65, 131)])
def test_a_half_turn_of_both_pictures_turns_the_result_at_any_size(size):
    source, target = scene(0, *size), scene(1, *size)
    turned = adapted(source[::-1, ::-1].copy(), target[::-1, ::-1].copy())
    assert np.abs(turned[::-1, ::-1] - adapted(source, target)).max() <= 1
    assert np.abs(adapted(source, target) - source).max() > 10


@pytest.mark.parametrize("beta", [0, 0.01, 0.1])
def test_a_picture_as_its_own_target_is_unchanged(beta):
    whole = scene(0, 97, 65)
    assert np.array_equal(adapted(whole, whole, beta), whole)
    round_one = scene(0) * disc()[..., None]
    assert np.abs(adapted(round_one, round_one, beta, disc()) - round_one).mean() < 0.5


def test_values_are_clipped_and_do_not_wrap():
    source = np.full((64, 64, 3), 120, np.uint8)
    source[:8], source[-8:] = 250, 5
    assert (adapted(source, np.full_like(source, 240), 0)[:8] == 255).all()
    assert (adapted(source, np.full_like(source, 30), 0)[-8:] == 0).all()


def test_a_clip_has_one_target_and_clips_have_several():
    targets = Targets.of(np.full((32, 32, 3), level, np.uint8) for level in (60, 200))
    frames, rng = [scene(0)] * 6, np.random.default_rng(0)
    clips = [adapt(frames, disc(), targets, 0.01, rng) for _ in range(8)]
    assert all(np.array_equal(clip[0], frame) for clip in clips for frame in clip)
    assert {round(clip[0][disc()].mean(), -1) for clip in clips} == {60, 200}
    assert np.array_equal(frames[0], scene(0))


@pytest.mark.parametrize("beta", [0, 0.01, 0.1])
def test_the_black_outside_either_circle_does_not_bleed_in(beta):
    source = np.uint8(100) * disc()[..., None].repeat(3, 2)
    target = np.uint8(170) * disc(320, 180, 110, shift=20)[..., None].repeat(3, 2)
    cv2.putText(target, "12:00", (2, 14), cv2.FONT_HERSHEY_PLAIN, 1, (255, 255, 255))
    result = adapted(source, target, beta, disc())
    assert np.abs(result[disc()] - 170).max() <= 1
    assert not result[~disc()].any()


def test_a_beta_means_the_same_at_any_size():
    small, large = (adapted(scene(0, side, side), scene(1), 0.02).astype(np.uint8) for side in (128, 512))
    assert np.abs(cv2.resize(large, (128, 128), interpolation=cv2.INTER_AREA) - small.astype(int)).mean() < 1


@given(st.integers(70, 200), st.integers(-30, 30), st.sampled_from([(12, 25), (70, 180)]))
def test_circles_are_found_when_cut_off_or_dim(radius, shift, levels):
    circle = disc(320, 180, radius, shift)
    assert (find_circle(scene(0, 320, 180, *levels) * circle[..., None]) != circle).mean() < 0.02


def test_real_circles_leave_out_the_corners_and_the_clock(real_data):
    for rgb in target_frames(real_data / "real", 2):
        valid = find_circle(rgb)
        assert 0.74 < valid.mean() < 0.82
        assert not valid[: len(rgb) // 20, : len(rgb) // 4].any()


def test_a_long_video_is_sampled_to_its_end(tmp_path):
    levels = np.linspace(40, 240, 2600).astype(np.uint8)
    (tmp_path / "a.mp4").write_bytes(mp4_bytes((np.full((16, 16, 3), level) for level in levels), 25))
    targets = Targets.read(tmp_path / "a.mp4")
    means = targets.squares.mean(axis=(1, 2, 3))
    assert 8 <= len(means) <= MOST_TARGETS
    assert means[0] < 45
    assert means[-1] > 210
    assert pickle.loads(pickle.dumps(targets)).fingerprints == targets.fingerprints


def test_nested_folders_of_mixed_pictures_and_videos(tmp_path):
    (tmp_path / "día 1/b").mkdir(parents=True)
    (tmp_path / "día 1/b/loop").symlink_to(tmp_path)
    (tmp_path / "día 1/b/x.MP4").write_bytes(mp4_bytes([scene(0)] * 3, 25))
    for number in range(100):
        (tmp_path / f"día 1/{number}.JPG").write_bytes(encode_picture(scene(number, 40 + number, 40), "jpg"))
    assert len(Targets.read(tmp_path).squares) == 3 + 25


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return omniflow.Dataset(write_small_set(tmp_path_factory.mktemp("set"), clips=6, frames=6, size=160))


def test_a_data_set_never_gives_its_test_split(data):
    fingerprints = Targets.read(data.root).fingerprints
    assert [holds_any(clip, fingerprints) for clip in data] == [clip.split != "test" for clip in data]


def test_an_imported_target_is_known_again_but_not_its_room(data, tmp_path):
    (tmp_path / "films/walk").mkdir(parents=True)
    for name, clip in zip("ab", data, strict=False):
        (tmp_path / f"films/walk/{name}.mp4").write_bytes(mp4_bytes((frame.rgb for frame in clip), 24))
    options = ["--size", "100", "--frame-step", "4", "--workers", "1"]
    main_returning("import", "omnilab", tmp_path / "films", "--out", tmp_path / "set", *options)
    fingerprints = Targets.read(tmp_path / "films/walk/a.mp4").fingerprints
    assert [holds_any(clip, fingerprints) for clip in omniflow.Dataset(tmp_path / "set")] == [True, False]


def test_bad_targets_are_named(tmp_path):
    for path, cause in [(tmp_path / "no", "no such file"), (tmp_path, "no pictures or videos")]:
        with pytest.raises(InputError, match=cause):
            Targets.read(path)
    (tmp_path / "a.png").write_bytes(encode_picture(np.zeros((40, 40, 3), np.uint8), "png"))
    with pytest.raises(InputError, match="black"):
        Targets.read(tmp_path)
    with pytest.raises(InputError, match="beta must be"):
        adapted(scene(0), scene(1), float("nan"))


def test_the_preview_has_a_column_for_each_beta_and_overwrites_nothing(data, tmp_path):
    (tmp_path / "real.png").write_bytes(encode_picture(scene(0, 90, 60), "png"))
    command = ["fda", str(data.root), "--target", str(tmp_path / "real.png"), "--beta", "0", "0.03"]
    main_returning(*command, "--out", tmp_path / "p.png")
    assert decode_picture((tmp_path / "p.png").read_bytes()).shape[1] // 288 == 4
    with pytest.raises(SystemExit, match="already exists"):
        main([*command, "--out", str(tmp_path / "real.png")])
