import numpy as np
import pytest
from bvh_files import builtin, bvh_text

from omniflow.config.mocap import MocapSettings
from omniflow.conventions import FALLS
from omniflow.motion.builtin.script import read_actions
from omniflow.motion.bvh import SUFFIX
from omniflow.motion.library import perform_file
from omniflow.motion.retarget import Rig, retarget
from omniflow.motion.rotations import length, rotate
from omniflow.people.bodies import body_model
from tools.measure_retargeting import bodies, measure, measure_folder

ON_THE_SIDE = ("fall_sideways", "slump", "fall_off_chair")  # where hip and shoulder, not the trunk, bear the weight


@pytest.fixture(scope="module")
def bodies_at_rest():
    model = body_model()
    return [(Rig(model.bones, model.parents, a.body.joints), a.mesh.vertices, a.weights) for a in bodies().values()]


def joints(transforms, rig):
    return rotate(transforms[..., :3, :3], rig.rest) + transforms[..., :3, 3]


def assert_targets_hold(values):
    assert max(np.median(values[name]) for name in ("arm direction", "leg direction", "twist")) < 3
    assert max(np.quantile(values[name], 0.95) for name in ("foot slide", "sole height", "lying trunk height")) < 2
    assert np.quantile(values["deepest point"], 0.95) < 2


@pytest.mark.parametrize("body", range(4))
def test_the_targets_hold_for_built_in_motion(bodies_at_rest, body):
    values = {}
    for action in read_actions():
        for name, value in measure(builtin(action, 60, seed=body), *bodies_at_rest[body]):
            if name != "lying trunk height" or action not in ON_THE_SIDE:
                values.setdefault(name, []).append(value)
    assert_targets_hold(values)


@pytest.mark.long
def test_the_targets_hold_for_every_cmu_span(real_data):
    for values in measure_folder(real_data / "cmu").values():
        assert_targets_hold(values)


@pytest.mark.parametrize(("frames", "fps"), [(1, 24), (2, 24), (9, 3), (50, 100)])
def test_bones_stay_rigid_and_joined(bodies_at_rest, frames, fps):
    rig = bodies_at_rest[0][0]
    transforms = retarget(builtin("rugpull", frames, fps), *bodies_at_rest[0])
    assert transforms.shape == (frames, len(rig.names), 4, 4)
    turns = transforms[..., :3, :3]
    assert np.abs(turns @ turns.swapaxes(-1, -2) - np.eye(3)).max() < 1e-6 and np.linalg.det(turns).min() > 0
    carried = joints(transforms[:, rig.parents], rig)
    assert length(carried - joints(transforms, rig))[:, 1:].max() < 1e-6


@pytest.mark.parametrize("action", [*FALLS, "down_and_get_up", "up_from_ground", "lie_down_on_bed"])
def test_no_limb_flips_between_frames(bodies_at_rest, action):
    for seed in range(8):
        body = bodies_at_rest[seed % 4]
        turns = retarget(builtin(action, 120, seed=seed), *body)[:, body[0].limb_bones[:, :3], :3, :3]
        assert np.einsum("...ab,...ab->...", turns[1:], turns[:-1]).min() > 1 + 2 * np.cos(np.radians(80)), seed


def test_a_sitter_stays_on_one_seat(bodies_at_rest):
    performance = builtin("sit_and_stand_up", 120)
    for body in bodies_at_rest:
        pelvis = joints(retarget(performance, *body), body[0])[performance.supported, 0]
        assert np.ptp(pelvis[:, 2]) < 0.025 and 0.38 < pelvis[:, 2].mean() < 0.72


def test_t_pose_and_a_pose_files_retarget_alike(bodies_at_rest, tmp_path):
    results = []
    for rest in "TA":
        (tmp_path / "a.bvh").write_text(bvh_text(builtin("brooming").poses, rest=rest))
        results.append(retarget(perform_file(tmp_path / "a.bvh", MocapSettings(), 24), *bodies_at_rest[1]))
    np.testing.assert_allclose(*results, atol=0.01)


def test_every_real_rig_retargets(bodies_at_rest, real_data):
    for file in filter(lambda file: SUFFIX.search(file.name), (real_data / "bvh").iterdir()):
        results = list(measure(perform_file(file, MocapSettings(), 24), *bodies_at_rest[2]))
        assert np.median([value for name, value in results if "direction" in name]) < 3, file.name
        assert dict(results)["deepest point"] < 2, file.name
