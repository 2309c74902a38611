import numpy as np
import pytest
from staged_actors import actor, depths_inside, gap, library, part, samples

from omniflow.config.avatars import AvatarSettings
from omniflow.conventions import ACTIONS, CLASSES, SPLITS
from omniflow.geometry.mesh import transform_points
from omniflow.geometry.raycast import Caster
from omniflow.people.cast import cast
from omniflow.people.dressing import Layer
from omniflow.people.props.staging import spare

PROPS = {
    "brooming": {"broom"},
    "cleaning_windows": {"cloth"},
    "drinking": {"cup"},
    "push_object": {"cart", "box"},
    "pull_object": {"cart", "box"},
    "rugpull": {"rug"},
    "sit_and_stand_up": {"chair"},
    "fall_off_chair": {"chair"},
    "lie_down_on_bed": {"bed"},
}
HANDS = ("LeftHand", "RightHand")
ARMS = (*HANDS, "LeftForeArm", "RightForeArm", "LeftArm", "RightArm")


@pytest.fixture(params=["builtin", "cmu"])
def motion(request):
    return "builtin" if request.param == "builtin" else request.getfixturevalue("real_data") / "cmu"


def hand_gaps(made, frame):
    vertices = made.body.vertices(frame)
    return [gap(vertices[part(made.body, hand)], made.props[0], frame) for hand in HANDS]


@pytest.mark.parametrize("action", dict.fromkeys([*ACTIONS, *PROPS]))
@pytest.mark.parametrize(("frames", "fps"), [(60, 24.0), (1, 24.0), (2, 5.0), (150, 60.0)])
def test_every_action_has_its_own_props_at_any_length(action, frames, fps):
    made = actor(action, 0, frames=frames, fps=fps)
    assert {prop.category for prop in made.props} <= PROPS.get(action, set())
    assert frames != 60 or len(made.props) == (action in PROPS)
    assert (made.window is not None) == (action == "cleaning_windows")
    for mover in (made.body, *made.props):
        assert len(mover.transforms) == made.frames and np.isfinite(mover.transforms).all()
        turns = mover.transforms[..., :3, :3]
        assert np.allclose(turns @ turns.swapaxes(-1, -2), np.eye(3), atol=1e-5)
    for prop in made.props:
        assert len(prop.mesh.faces) < 800
        assert min(prop.vertices(frame)[:, 2].min() for frame in range(made.frames)) > -0.01


def test_a_seed_gives_one_avatar_and_splits_share_none():
    performance = library("walk").perform("walk", "train", np.random.default_rng(0), 5, 24.0)
    first, again = (cast(performance, AvatarSettings(), "train", 7) for _ in range(2))
    np.testing.assert_array_equal(first.body.vertices(3), again.body.vertices(3))
    records = [cast(performance, AvatarSettings(), split, 7).record for split in SPLITS]
    assert len({record.avatar for record in records}) == len({record.details["height"] for record in records}) == 3


@pytest.mark.parametrize("action", ["walk", "sit_and_stand_up", "fall_on_face"])
@pytest.mark.parametrize("bottom", ["skirt", "shorts", "trousers"])
def test_no_skin_shows_between_collar_and_hem_in_motion(action, bottom, motion):
    """Rays from all round at points inside the trunk and the covered thighs never meet a leg's or the trunk's skin."""
    made = actor(action, 1, motion, bottoms=(bottom,))
    mesh, rng = made.body.mesh, np.random.default_rng(0)
    limbs = part(made.body, *ARMS, "Head", "Neck", "Neck1", "LeftLeg", "RightLeg", "LeftFoot", "RightFoot")
    skin = (mesh.face_materials == Layer.SKIN) & ~limbs[mesh.faces].any(1)
    for frame in range(0, made.frames, 8):
        shoulders, hips, knees = (made.keypoints(frame)[first : first + 2] for first in (5, 11, 13))
        inside = np.repeat([hips.mean(0), (hips + shoulders).mean(0) / 2, *(0.8 * hips + 0.2 * knees)], 500, axis=0)
        outward = rng.normal(size=inside.shape)
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        hits = Caster(made.body.vertices(frame), mesh.faces).first_hits(inside + 2 * outward, -outward, 2)
        assert (hits.face >= 0).mean() > 0.999  # no holes
        assert not (skin[hits.face] & (hits.distance > 2 - 0.12)).any()


@pytest.mark.parametrize("seed", range(4))
def test_a_seat_bears_the_sitter_and_cuts_nothing(seed, motion):
    made = actor("sit_and_stand_up", seed, motion)
    (seat,), core = made.props, ~part(made.body, *ARMS)
    hips = np.array([made.keypoints(frame)[11:13].mean(0) for frame in range(made.frames)])
    seated = int(hips[:, 2].argsort()[made.frames // 6])
    below = Caster(seat.vertices(0), seat.mesh.faces).first_hits(hips[seated], np.array([[0, 0, -1.0]]))
    assert 0.04 < below.distance[0] < 0.18
    assert depths_inside(made.body.vertices(seated)[core] - (0, 0, 0.01), seat, seated).max() > 0
    for frame in range(0, made.frames, 6):
        assert depths_inside(made.body.vertices(frame)[core], seat, frame).max() < 0.035
        assert depths_inside(samples(seat, frame), made.body, frame).max() < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_a_person_ends_up_lying_on_the_bed(seed):
    made = actor("lie_down_on_bed", seed)
    (bed,), last = made.props, made.frames - 1
    below = Caster(bed.vertices(0), bed.mesh.faces).first_hits(made.keypoints(last)[5:], np.tile((0, 0, -1.0), (12, 1)))
    assert (below.distance[[0, 1, 6, 7, 10, 11]] < 0.2).all()
    assert depths_inside(made.body.vertices(last), bed, last).max() < 0.06
    assert depths_inside(made.body.vertices(0), bed, 0).max() < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_a_broom_runs_from_both_hands_to_the_floor(seed, motion):
    made = actor("brooming", seed, motion)
    frames = range(0, made.frames, 10)
    assert all(abs(made.props[0].vertices(frame)[:, 2].min()) < 0.002 for frame in frames)
    assert np.median([max(hand_gaps(made, frame)) for frame in frames]) < 0.03


@pytest.mark.parametrize("seed", range(3))
def test_a_cup_stays_in_the_hand_and_reaches_the_lips(seed, motion):
    made = actor("drinking", seed, motion)
    assert max(min(hand_gaps(made, frame)) for frame in range(0, made.frames, 10)) < 0.02
    noses = [made.keypoints(frame)[:1] for frame in range(made.frames)]
    assert min(gap(nose, made.props[0], frame) for frame, nose in enumerate(noses)) < 0.03


@pytest.mark.parametrize("seed", range(3))
def test_the_cloth_wipes_the_glass_and_nothing_passes_it(seed, motion):
    made = actor("cleaning_windows", seed, motion)
    body, cloth = (
        [
            transform_points(np.linalg.inv(made.window), mover.vertices(frame))[:, 1].min()
            for frame in range(made.frames)
        ]
        for mover in (made.body, *made.props)
    )
    assert made.window[2, 3] == 0 and min(body) > 0 and min(cloth) > 0
    assert np.median(cloth) < 0.04
    assert min(hand_gaps(made, made.record.key)) < 0.04


@pytest.mark.parametrize("action", ["push_object", "pull_object"])
@pytest.mark.parametrize("seed", [0, 2, 4])
def test_a_load_meets_the_hands_and_not_the_legs(action, seed, motion):
    made = actor(action, seed, motion)
    frames, core = range(0, made.frames, 15), ~part(made.body, *ARMS)
    assert np.median([max(hand_gaps(made, frame)) for frame in frames]) < 0.05
    assert max(depths_inside(made.body.vertices(frame)[core], made.props[0], frame).max() for frame in frames) < 0.01


def test_a_rug_starts_under_the_feet_and_shoots_away():
    made = actor("rugpull", 0)
    start, end = (made.props[0].vertices(frame).mean(0) for frame in (0, made.frames - 1))
    assert np.linalg.norm(start - made.keypoints(0)[15:].mean(0)) < 0.25
    assert np.linalg.norm(end - start) > 0.6


def test_spare_props_cover_every_portable_kind_and_stand_on_the_floor():
    rng = np.random.default_rng(0)
    props = [spare(rng) for _ in range(60)]
    assert {category for category, _ in props} == set().union(*PROPS.values()) - {"bed"} <= set(CLASSES)
    assert all(abs(mesh.vertices[:, 2].min()) < 1e-6 for _, mesh in props)
