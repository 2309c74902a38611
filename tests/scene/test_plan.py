from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely
from scipy.spatial import cKDTree

from omniflow.config.generate import Config
from omniflow.conventions import ACTIONS, SPLITS
from omniflow.errors import InputError
from omniflow.labels.backdrop import view_room
from omniflow.labels.frames import label_frames
from omniflow.scene.plan import Planner, check_plan

SMALL_ROOM = {"size": {"width": 2, "length": 2, "height": 2.4}}
OWN_ROOM = {"size": {"width": 6, "length": 5, "height": 2.8}}


def planner(**settings):
    return Planner(Config.model_validate({"size": 128, "frames": 24} | settings))


def test_actions_cycle_within_each_split():
    schedule = planner().schedule
    for split, share in zip(SPLITS, (0.7, 0.1, 0.2), strict=True):
        actions = [schedule.action(index) for index in range(480) if schedule.split(index // 8) == split]
        assert len(actions) == round(480 * share)
        for start in range(0, len(actions), 16):
            assert sorted(actions[start : start + 16]) == sorted(ACTIONS)
        assert actions[:16] != actions[16:32]


def test_a_clip_does_not_depend_on_what_was_planned_before_or_on_modalities():
    first, second = planner(clips=3), planner(clips=500, modalities=["keypoints"])
    second.scene(9), second.scene(0)
    a, b = first.scene(2), second.scene(2)
    assert a.record == b.record
    assert np.array_equal(a.at(5).vertices, b.at(5).vertices)
    assert np.array_equal(a.site.camera.pose, b.site.camera.pose)
    assert planner(seed=1).scene(2).record.people != a.record.people


@pytest.mark.parametrize("mount", ["ceiling", "wall", "free"])
def test_people_stay_on_free_floor_and_in_sight(mount):
    plans = planner(mount=mount, seed=5, clips_per_room=4, fps=10)
    backdrop = view_room(plans.site(0)).backdrop
    free = plans.site(0).furnished.room.free_floor
    for scene in map(plans.scene, range(4)):
        if scene.actors[0].window is None:
            points = np.concatenate([scene.at(frame).vertices for frame in range(0, scene.record.frames, 3)])
            assert shapely.contains_xy(free.buffer(0.01), *points[:, :2].T).all()
        assert all(labels.boxes[0, 2:].all() for labels in label_frames(scene, backdrop, flow=False))


def test_eight_people_keep_apart_and_each_has_an_id():
    scene = planner(people=8, size=256, frames=12, fps=6).scene(0)
    assert len({person.avatar for person in scene.record.people}) == 8
    for frame in range(0, scene.record.frames, 2):
        surfaces = [np.concatenate([m.vertices(frame)[::5] for m in (a.body, *a.props)]) for a in scene.actors]
        assert min(cKDTree(a).query(b)[0].min() for a, b in combinations(surfaces, 2)) > 0.03
    for labels in label_frames(scene, view_room(scene.site).backdrop, flow=False):
        assert set(range(1, 9)) <= set(labels.instances)


def test_a_window_is_cleaned_at_a_window():
    scene = planner(actions=["cleaning_windows"]).scene(0)
    window = scene.site.furnished.room.windows[0]
    points = np.concatenate([scene.at(frame).vertices for frame in range(scene.record.frames)])
    x, y, _ = ((points - window.frame[:3, 3]) @ window.frame[:3, :3]).T
    assert -0.03 < y.min() < 0.05
    assert abs(x[y.argmin()]) < window.width / 2 + 0.2


def test_people_spread_over_the_image_and_face_every_way():
    plans = planner(actions=["stand_idle"], frames=2, clips_per_room=24)
    angles, quadrants = [], Counter()
    for scene in map(plans.scene, range(48)):
        keypoints = scene.actors[0].keypoints(0)
        x, y, z = scene.site.camera.from_world(keypoints.mean(0))
        angles.append(np.degrees(np.arctan2(np.hypot(x, y), z)))
        quadrants[tuple((keypoints[5] - keypoints[6])[:2] > 0)] += 1
    assert min(angles) < 15 and max(angles) > 55
    assert len(quadrants) == 4 and min(quadrants.values()) >= 5


def test_a_fixed_pose_is_kept():
    placement = {"position": [3, 2.5, 2.7], "tilt": 0, "heading": 90, "roll": 0}
    camera = planner(rooms=OWN_ROOM, placement=placement).site(3).camera
    assert np.allclose(camera.pose[:3], [[0, 1, 0, 3], [1, 0, 0, 2.5], [0, 0, -1, 2.7]])


def test_a_frame_step_lowers_the_rate_and_keeps_the_speed():
    scenes = [planner(actions=["walk"], frames=8, frame_step=step).scene(0) for step in (1, 3)]
    assert [scene.record.fps for scene in scenes] == [24, 8]
    slow, fast = (np.linalg.norm((s.actors[0].keypoints(7) - s.actors[0].keypoints(0)).mean(0)) for s in scenes)
    assert fast / slow == pytest.approx(3, rel=0.25)


def test_even_flow_widens_the_spread_of_one_action():
    def spread(even_flow):
        plans = planner(actions=["walk"], frames=6, clips_per_room=16, placement={"even_flow": even_flow})
        sizes = []
        for scene in map(plans.scene, range(16)):
            first, last = (labels.keypoints[0, :, :2] for labels in label_frames(scene, None, False, range(0, 6, 5)))
            sizes.append(np.linalg.norm(last - first, axis=1).mean())
        return np.log(sizes).std()

    assert spread(True) > 1.5 * spread(False)


def test_a_walk_longer_than_the_room_gives_a_shorter_clip():
    record = (
        planner(actions=["walk"], frames=96, rooms={"size": {"width": 3, "length": 2.5, "height": 2.5}}).scene(0).record
    )
    assert 36 <= record.frames < 96


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rooms": SMALL_ROOM, "actions": ["push_object"]}, "too small"),
        ({"rooms": OWN_ROOM, "placement": {"position": [9, 1, 2]}}, r"placement.position.*outside the room"),
        ({"save_blend": True, "modalities": ["flow"]}, "needs rgb"),
    ],
)
def test_an_impossible_plan_is_refused_before_any_work(settings, message):
    with pytest.raises(InputError, match=message):
        check_plan(Config.model_validate({"size": 64} | settings))


def test_a_fractional_time_lies_between_its_frames():
    body = planner().scene(0).movers[0]
    assert np.allclose(body.vertices(3.25), 0.75 * body.vertices(3) + 0.25 * body.vertices(4))
    assert np.allclose(replace(body, transforms=body.transforms[:1]).vertices(0.3), body.vertices(0))


def test_a_room_without_a_window_says_so():
    plans = planner(actions=["cleaning_windows"])
    site = plans.site(0)
    windowless = replace(site, furnished=replace(site.furnished, room=replace(site.furnished.room, windows=())))
    with pytest.raises(InputError, match="no window"):
        plans.lead(windowless, "train", "cleaning_windows", np.random.default_rng(0))


def test_a_small_care_room_holds_both_its_bed_and_a_fall():
    rooms = {"size": {"width": 3.5, "length": 4.5, "height": 2.5}, "templates": ["care_room"]}
    plans = planner(rooms=rooms, actions=["rugpull"], frames=60, clips_per_room=1)
    for scene in map(plans.scene, range(3)):
        assert "care_bed" in {item.name for item in scene.site.furnished.room.items}
        assert scene.record.frames == 60
