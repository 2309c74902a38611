from functools import cache
from typing import get_args

import numpy as np
import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from omniflow.config.avatars import AvatarSettings, Bottom, HairStyle, Top
from omniflow.conventions import KEYPOINTS
from omniflow.geometry.raycast import Caster
from omniflow.people.avatar import make_avatar
from omniflow.people.bodies import body_model
from omniflow.people.dressing import Layer
from omniflow.people.physique import SOLE, draw_physique


@cache
def avatar(seed, **settings):
    return make_avatar(AvatarSettings(**settings), np.random.default_rng(seed))


@given(st.integers(0, 2**32), *(st.sampled_from(get_args(kind)) for kind in (Top, Bottom, HairStyle)))
def test_any_avatar_is_sound_and_within_budget(seed, top, bottom, hair):
    made = make_avatar(AvatarSettings(tops=top, bottoms=bottom, hair=hair), np.random.default_rng(seed))
    mesh = made.mesh
    assert (made.details["top"], made.details["bottom"], made.details["hair"]) == (top, bottom, hair)
    assert len(made.face_keypoints) == len(mesh.faces) < 10_500
    assert np.isfinite(mesh.vertices).all() and np.isfinite(mesh.uv).all()
    assert made.weights.min() >= 0 and np.allclose(made.weights.sum(1), 1, rtol=0, atol=1e-9)
    assert mesh.vertices[:, 2].min() == pytest.approx(0, abs=1e-6)
    assert -0.005 < mesh.vertices[:, 2].max() - SOLE - made.details["height"] < 0.08
    assert max(max(material.texture.shape) for material in mesh.materials if material.texture is not None) <= 256
    assert np.bitwise_or.reduce(made.face_keypoints) | 0b11000 == 2**17 - 1  # hair may cover the ears


@pytest.mark.parametrize("seed", range(12))
def test_the_trunk_and_hips_have_no_skin_at_all(seed):
    made = avatar(seed)
    x, _, z = made.places[made.mesh.faces[made.mesh.face_materials == Layer.SKIN]].reshape(-1, 3).T
    assert len(x) > 1000
    assert not ((np.abs(x) < 0.2) & (z > 0.63) & (z < 1.28)).any()


@pytest.mark.parametrize("seed", range(4))
def test_garments_stand_off_the_body(seed):
    made = avatar(seed, tops=("sweater",), bottoms=("trousers",))
    nude, dressed = Caster(made.body.vertices, body_model().faces), Caster(made.mesh.vertices, made.mesh.faces)
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    outward = np.c_[np.cos(angles), np.sin(angles), 0 * angles]
    hips, shoulders = made.body.keypoints[11:13].mean(0), made.body.keypoints[5:7].mean(0)
    for inside, least in ((0.6 * hips + 0.4 * shoulders, 0.012), (made.body.keypoints[13], 0.004)):
        assert (
            np.median(dressed.first_hits(inside, outward).distance - nude.first_hits(inside, outward).distance) > least
        )


def seen_from(made, direction):
    origins = made.body.keypoints + 3 * np.array(direction)
    faces = Caster(made.mesh.vertices, made.mesh.faces).first_hits(origins, made.body.keypoints - origins, 1.0).face
    return {name for k, name in enumerate(KEYPOINTS) if faces[k] < 0 or made.face_keypoints[faces[k]] >> k & 1}


@pytest.mark.parametrize("seed", range(12))
def test_keypoints_are_seen_as_a_labeller_would_mark_them(seed):
    made = avatar(seed, hair=("short", "bald", "bun"))
    face, limbs = {"nose", "left_eye", "right_eye"}, set(KEYPOINTS[5:])
    assert seen_from(made, (0, -1, 0.1)) >= face | limbs
    behind = seen_from(made, (0, 1, 0.1))
    assert not behind & face and behind >= limbs - {"left_wrist", "right_wrist"}
    left = seen_from(made, (1, 0, 0))
    assert left >= {"left_ear", "left_shoulder", "left_elbow", "left_wrist", "left_knee", "left_ankle"}
    assert not left & {"right_ear", "right_eye", "right_shoulder", "right_hip", "right_knee"}
    above = seen_from(made, (0, 0.05, 1))
    assert above >= {"left_shoulder", "right_shoulder"}
    assert not above & {"left_eye", "right_eye", "left_hip", "right_hip"}


def test_long_hair_hides_the_ears():
    assert "left_ear" not in seen_from(avatar(0, hair=("long",)), (1, 0, 0))


def test_left_is_the_persons_own_left():
    keypoints = avatar(0).body.keypoints
    forward = keypoints[0] - keypoints[3:5].mean(0)
    assert ((keypoints[1::2] - keypoints[2::2]) @ np.cross((0, 0, 1), forward) > 0).all()


def test_people_vary_and_old_walkers_are_older():
    rng = np.random.default_rng(0)
    people, old = ([draw_physique(AvatarSettings(), rng, elderly) for _ in range(300)] for elderly in (False, True))
    assert 0.4 < np.mean([person.female for person in people]) < 0.6
    for values, low, high in (
        ([person.age for person in people], 25, 83),
        ([person.height for person in people], 1.56, 1.83),
        ([person.build for person in people], -0.5, 1),
        ([person.skin[0] for person in people], 110, 208),
    ):
        assert np.percentile(values, 4) < low and np.percentile(values, 96) > high
    assert np.percentile([person.age for person in old], 10) > 58


@pytest.mark.parametrize("height", [1.4, 1.7, 2.05])
@pytest.mark.parametrize("female_share", [0, 1])
def test_any_allowed_height_can_be_fixed(height, female_share):
    made = avatar(1, heights=(height, height), ages=(100, 100), female_share=female_share)
    assert np.ptp(made.body.vertices[:, 2]) == pytest.approx(height, abs=1e-3)


@pytest.mark.parametrize("settings", [{"ages": (10, 40)}, {"heights": (1.9, 1.6)}, {"tops": ()}, {"hair": ("mohawk",)}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(pydantic.ValidationError):
        AvatarSettings(**settings)
