from dataclasses import replace

import numpy as np
import pytest
from bvh_files import DIALECTS, builtin, bvh_text, parse

from omniflow.errors import InputError
from omniflow.motion.bvh import SUFFIX, read_bvh
from omniflow.motion.capture import Capture
from omniflow.motion.rotations import length


def read(motion, joints=None):
    capture = Capture(motion, joints or {})
    frames = np.arange(capture.first, len(motion.values))
    return capture.poses(frames, motion.fps, np.zeros(len(frames), bool)).placed(0, np.zeros(3), -np.pi / 2)


def degrees(a, b):
    return np.degrees(np.arccos(((np.einsum("...ab,...ab->...", a, b) - 1) / 2).clip(-1, 1)))


def assert_alike(found, truth):
    assert degrees(found.trunk, truth.trunk).max() < 3
    assert degrees(found.limbs, truth.limbs).max() < 8
    assert length(found.joints[:, :, :3] - truth.joints[:, :, :3]).max() < 0.03


@pytest.mark.parametrize("twist_bones", [False, True])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_limbs_are_found_under_any_names(dialect, twist_bones):
    truth = builtin("sit_and_stand_up").poses
    assert_alike(read(parse(bvh_text(truth, dialect=dialect, twist_bones=twist_bones), "a")), truth)


@pytest.mark.parametrize("action", ["walk", "up_from_ground", "fall_on_face"])
@pytest.mark.parametrize(
    "dialect",
    [
        {"rest": "T", "scale": 39.37, "up": "z", "order": "XYZ"},
        {"rest": "A", "scale": 1, "up": "y", "order": "YXZ"},
        {"rest": "bones", "scale": 1000, "up": "y", "order": "ZYX"},
        {"rest": "T", "scale": 100, "up": "x", "order": "ZXY"},
    ],
    ids=str,
)
def test_rest_pose_units_and_up_axis_change_nothing(action, dialect):
    truth = builtin(action).poses
    found = read(parse(bvh_text(truth, **dialect), "a"))
    assert degrees(found.trunk, truth.trunk).max() < 3
    assert degrees(found.limbs, truth.limbs).max() < 8
    assert np.median(length(found.joints[:, :, :3] - truth.joints[:, :, :3])) < 0.03


def test_a_walk_on_the_spot_gets_its_travel():
    truth = builtin("walk").poses
    motion = parse(bvh_text(truth), "a")
    motion.values[:, [0, 2]] = 0
    assert length(read(motion).spine[-1, 0] - truth.spine[-1, 0]) < 0.3 < 2 < length(truth.spine[-1, 0])


def test_names_that_swap_the_sides_do_not_twist_the_body():
    truth = builtin("walk").poses
    text = bvh_text(truth).replace("Left", "Other").replace("Right", "Left").replace("Other", "Right")
    assert_alike(read(parse(text, "a")), truth)


def test_an_added_t_pose_is_dropped_and_a_real_first_frame_is_not():
    poses = builtin("rugpull").poses
    assert [Capture(parse(bvh_text(poses, t_pose=added), "a"), {}).first for added in (True, False)] == [1, 0]


def test_an_ambiguous_rig_names_the_joint_and_takes_a_mapping():
    truth = builtin("walk").poses
    motion = parse(bvh_text(truth, dialect="numbered"), "a.bvh")
    motion.end_sites[motion.joint_names.index("j80")] *= 8  # a sword: the arms are no longer alike
    with pytest.raises(InputError, match=r"a.bvh: cannot find the left wrist.*mocap.joints.left_wrist=NAME"):
        read(motion)
    with pytest.raises(InputError, match="it has no 'j8O'"):
        read(motion, {"left_wrist": "j8O", "right_wrist": "j81"})
    assert_alike(read(motion, {"left_wrist": "j80", "right_wrist": "J81"}), truth)


def test_real_rigs_stand_upright_and_need_no_names(real_data):
    files = [file for file in sorted((real_data / "bvh").iterdir()) if SUFFIX.search(file.name)]
    assert len(files) == 20
    for file in files:
        motion = read_bvh(file)
        motion = replace(motion, values=motion.values[:300])
        named = read(motion)
        assert np.median(named.spine[:, 2, 2]) > 1.2, file.name
        assert np.median(named.trunk[..., 2, 2]) > 0.85, file.name
        assert named.planted.any() and np.quantile(named.flight, 0.25) == 0, file.name  # two of them hop and run
        if len(motion.values) > 2:  # a pose cannot show which bones are twist bones
            nameless = read(replace(motion, joint_names=[f"n{at}" for at in range(len(motion.joint_names))]))
            assert length(nameless.joints[:, :, :3] - named.joints[:, :, :3]).max() < 0.04, file.name


def test_cmu_conversions_agree(real_data):
    daz, motion_builder = (
        Capture(read_bvh(real_data / f"cmu/original/12_01.{kind}.bvh.gz"), {}) for kind in ("daz", "mb")
    )
    assert (daz.first, motion_builder.first) == (6, 1)  # the Daz T-pose is smoothed into five more frames
    frames = np.arange(10, 520, 5)
    a, b = (capture.poses(frames, 24, np.zeros(len(frames), bool)) for capture in (daz, motion_builder))
    assert np.median(degrees(a.trunk, b.trunk)) < 5
    apart = np.median(degrees(a.limbs, b.limbs), axis=0)
    assert apart[2:].max() < 8 and apart[:2, 0].max() < 8
    assert apart[:2, 1:].max() < 45  # the files themselves differ here: Daz forearms are bent by 17 degrees at rest
    assert np.mean(a.planted == b.planted) > 0.9
