import numpy as np
import pytest
from bvh_files import builtin
from hypothesis import given, settings
from hypothesis import strategies as st

from omniflow.config.generate import Config
from omniflow.conventions import ACTIONS, FALLS, SPLITS
from omniflow.motion.builtin.script import read_actions
from omniflow.motion.library import MotionLibrary
from omniflow.motion.rotations import dot, length, runs

EXTRAS = tuple(action for action in read_actions() if action not in ACTIONS)
LIBRARY = MotionLibrary(Config(actions=ACTIONS + EXTRAS))


def samples(action, frames=60):
    return [LIBRARY.perform(action, "train", np.random.default_rng(seed), frames, 24) for seed in range(10)]


def test_the_extras_are_outside_the_default_actions():
    assert tuple(read_actions()) == ACTIONS + EXTRAS
    assert all(MotionLibrary(Config()).actions(split) == ACTIONS for split in SPLITS)


@pytest.mark.parametrize("action", ACTIONS + EXTRAS)
@settings(max_examples=12)
@given(frames=st.integers(1, 200), fps=st.sampled_from([2, 12.5, 24, 60]), exact=st.booleans())
@pytest.mark.filterwarnings("error")
def test_any_length_and_rate(action, frames, fps, exact):
    frames = min(frames, round(12 * fps))
    performance = LIBRARY.perform(action, "val", np.random.default_rng(frames), frames, fps, exact)
    record, skeleton = performance.record, performance.skeleton
    may_grow = not exact and (action == "down_and_get_up" or (performance.support and frames < 1.5 * fps))
    assert performance.frames == frames or (may_grow and performance.frames > frames)
    assert 0 <= record.start <= record.key <= record.end < performance.frames == len(skeleton)
    assert (length(np.diff(skeleton, axis=0)).max(axis=1) > 1e-6).all()  # never frozen
    assert length(skeleton[:, 0, :2]).max() < 3.7


def test_a_seed_fixes_the_motion_and_splits_share_no_performer():
    first, again, other = (builtin("brooming", seed=seed).skeleton for seed in (1, 1, 2))
    assert (first == again).all() and np.abs(first - other).max() > 0.02
    groups = [
        {LIBRARY.perform("walk", split, np.random.default_rng(seed), 1, 24).record.performer for seed in range(20)}
        for split in SPLITS
    ]
    assert sum(map(len, groups)) == len(set().union(*groups)) > 15


@pytest.mark.parametrize("action", FALLS)
def test_falls_accelerate_and_end_on_the_floor(action):
    for performance in samples(action):
        key, trunk = performance.record.key, performance.skeleton[:, :3, 2].mean(axis=1)
        sinking = -np.diff(trunk) * 24
        fastest = sinking.argmax()
        assert abs(fastest - key) <= 14 and 1.3 < sinking[fastest] < 5.5  # free fall from standing ends at 4.7 m/s
        assert sinking[key - 16] < 0.5 * sinking[fastest] and np.diff(sinking).max() * 24 < 40
        assert trunk[0] > 0.8 and trunk[-1] < 0.25


@pytest.mark.parametrize(
    ("action", "least", "most"), [("turn_left", 70, 190), ("turn_right", -190, -70), ("walk", -15, 15)]
)
def test_turns_go_their_own_way(action, least, most):
    for performance in samples(action):
        hips = performance.skeleton[:, 11] - performance.skeleton[:, 15]
        turn = np.degrees(np.unwrap(np.arctan2(hips[:, 1], hips[:, 0])))
        assert least < turn[-1] - turn[0] < most


def test_a_new_action_needs_only_its_key_poses(monkeypatch):
    actions = read_actions()
    for new, like in (("veer_left", "turn_left"), ("veer_right", "turn_left"), ("perch", "sit_and_stand_up")):
        monkeypatch.setitem(actions, new, actions[like])
    library = MotionLibrary(Config(actions=("veer_left", "veer_right", "perch")))
    for seed in range(6):
        left, right, perch = (
            library.perform(action, "train", np.random.default_rng(seed), 60, 24) for action in library.actions("train")
        )
        assert np.diff(left.poses.heading).sum() > 1 and np.diff(right.poses.heading).sum() < -1
        assert perch.support == "seat"


def test_actions_do_what_their_names_say():
    def knees(performance):
        bones = np.diff(performance.poses.joints[performance.record.key, 2:, :3], axis=1)
        return np.degrees(np.arccos(dot(bones[:, 0], bones[:, 1]) / 0.42**2)).mean()

    assert min(map(knees, samples("upbend_from_knees"))) > 100 > 50 > max(map(knees, samples("upbend_from_waist")))
    assert all(p.skeleton[-1, 0, 1] < -0.7 for p in samples("push_object"))
    assert all(p.skeleton[-1, 0, 1] > 0.6 for p in samples("pull_object"))
    for p in samples("down_and_get_up"):
        assert p.skeleton[:, 2, 2].min() < 0.3 and p.skeleton[[0, -1], 2, 2].min() > 1.45
    for p in samples("up_from_ground"):
        assert p.skeleton[0, 0, 2] < 0.35 and p.skeleton[-1, 2, 2] > 1.3
    for p in samples("sit_and_stand_up"):
        assert p.support == "seat" and len(runs(p.supported)) == 1 and not p.supported[[0, -1]].any()
    assert {p.support for p in samples("lie_down_on_bed")} == {"bed"}
    for p in samples("cleaning_windows"):
        wrist = p.poses.joints[:, int(p.record.details["hand"] == "right"), 2]
        assert wrist[:, 2].min() > 1.1 and wrist[:, 2].max() < 1.8
        assert np.linalg.svd(wrist - wrist.mean(axis=0))[1][2] / np.sqrt(60) < 0.015  # one plane
    for p in samples("drinking"):
        assert length(p.poses.joints[p.record.key, :2, 3] - p.poses.spine[p.record.key, 2]).min() < 0.25
