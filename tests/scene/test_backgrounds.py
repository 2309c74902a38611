from collections import Counter

import numpy as np
import pytest
from scipy.spatial import cKDTree

from omniflow.config.load import load_config
from omniflow.errors import InputError
from omniflow.geometry.mesh import surface_samples
from omniflow.scene.plan import Planner
from omniflow.scene.schedule import in_making_order


def config(*assignments):
    return load_config("background", {"motion": "builtin", "size": 64, "frames": 8, "clips_per_room": 6}, assignments)


@pytest.fixture(scope="module")
def showings():
    planner = Planner(config())
    return [[planner.scene(first + offset) for offset in range(3)] for first in (0, 3)]


def test_only_the_background_differs(showings):
    for bare, cluttered, people in showings:
        for other in (cluttered, people):
            assert other.record.people[0] == bare.record.people[0]
            assert np.array_equal(other.movers[0].vertices(3), bare.movers[0].vertices(3))
            assert other.site.camera is bare.site.camera and other.site.lights == bare.site.lights
        assert people.site is bare.site and [len(each.actors) for each in (bare, cluttered, people)] == [1, 1, 3]
        things = [Counter(item.category for item in each.site.furnished.room.items) for each in (bare, cluttered)]
        assert not things[0].keys() & {"clutter", "table", "storage"} and things[1]["clutter"] > 40


def test_clutter_comes_near_the_person_and_never_into_them(showings):
    plain = len(Planner(config()).site(0).furnished.room.items)
    points = []
    for item in showings[0][1].site.furnished.room.items[plain:]:
        faces, blend = surface_samples(item.mesh, 0.05)
        points.append(np.einsum("nk,nkc->nc", blend, item.mesh.vertices[item.mesh.faces[faces]]))
    standing = cKDTree(np.concatenate([each for each in points if each[:, 2].max() > 0.03]))
    for _, scene, _ in showings:
        body = np.concatenate([scene.movers[0].vertices(frame)[::20] for frame in range(scene.record.frames)])
        assert 0.03 < standing.query(body)[0].min() < 0.7


def test_a_bystander_is_near_the_person_in_the_picture(showings):
    for _, _, scene in showings:
        lead, *others = (scene.site.camera.from_world(actor.keypoints(4).mean(axis=0)) for actor in scene.actors)
        cosines = [other @ lead / np.linalg.norm(other) / np.linalg.norm(lead) for other in others]
        assert np.degrees(np.arccos(max(cosines))) < 30


def test_a_clip_does_not_depend_on_the_order_of_making(showings):
    scene = Planner(config("clips=5")).scene(4)
    assert scene.record == showings[1][1].record
    assert np.array_equal(scene.site.furnished.mesh.vertices, showings[1][1].site.furnished.mesh.vertices)
    assert in_making_order(config(), range(8)) == [0, 2, 3, 5, 1, 4, 6, 7]


def test_performances_cycle_through_the_actions():
    schedule = Planner(config()).schedule
    assert set(Counter(map(schedule.action, range(78))).values()) == {6}


@pytest.mark.parametrize(
    ("assignment", "message"), [("clips_per_room=8", "multiple of 3"), ("backgrounds=[bare, bare]", "only once")]
)
def test_wrong_settings_are_refused(assignment, message):
    with pytest.raises(InputError, match=message):
        config(assignment)
