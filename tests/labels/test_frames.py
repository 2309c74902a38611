import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_scenes import EYE_HEIGHT, block, ceiling_camera, dense, labelled, toy_actor, toy_scene, toy_site

from omniflow.conventions import HIDDEN, OUTSIDE, SEEN
from omniflow.labels.backdrop import view_room
from omniflow.labels.coverage import candidate_pixels
from omniflow.records import FIRST_ROOM_ID

LENSES = ["equidistant", "equisolid", "stereographic", "orthographic"]
SLAB = block((0.6, 0.6, 0.1))


@pytest.mark.parametrize("model", LENSES)
def test_moving_right_and_down_is_positive_forward_and_negative_backward(model):
    path = [(0.1 * t, -0.1 * t, 1) for t in range(3)]
    _, frames = labelled(toy_scene(toy_site(ceiling_camera(model=model)), toy_actor(SLAB, path)))
    assert len(frames[1].pixels) > 20
    assert (frames[1].forward.vectors > 0.5).all()
    assert (frames[1].backward.vectors < -0.5).all()
    assert frames[0].backward is None and frames[2].forward is None


def test_still_then_moving_tells_forward_from_backward():
    _, frames = labelled(toy_scene(toy_site(ceiling_camera()), toy_actor(SLAB, [(0, 0, 1), (0, 0, 1), (0.2, 0, 1)])))
    assert np.abs(frames[1].backward.vectors).max() < 1e-6
    assert frames[1].forward.vectors[:, 0].min() > 1


def test_flow_is_the_closed_form_at_full_size():
    camera = ceiling_camera(2048)
    _, frames = labelled(toy_scene(toy_site(camera), toy_actor(SLAB, [(0, 0, 1), (0.07, -0.03, 1)])))
    rows, columns = np.divmod(frames[0].pixels, 2048)
    rays = camera.rays[rows, columns]
    points = rays / rays[:, 2:] * (EYE_HEIGHT - float(SLAB.vertices[:, 2].max()) - 1)
    expected = camera.project(points + np.array([0.07, 0.03, 0])) - np.c_[columns, rows]
    assert np.abs(frames[0].forward.vectors - expected).max() < 1e-4
    assert np.allclose(frames[0].depth, np.linalg.norm(points, axis=1), atol=1e-6)


def test_edges_hold_no_value_in_between():
    near, far = (
        toy_actor(block((0.2, 0.2, 1e-4)), [(0, 0, 2)] * 2),
        toy_actor(block((2, 2, 1e-4)), [(0, 0, 0), (0.3, 0, 0)]),
    )
    scene = toy_scene(toy_site(ceiling_camera(128)), near, far)
    frame = labelled(scene)[1][0]
    along_axis = frame.depth * scene.site.camera.rays.reshape(-1, 3)[frame.pixels, 2]
    assert set(frame.instances) == {1, 2}
    assert np.allclose(along_axis, np.where(frame.instances == 1, 1, 3), atol=1e-3)
    assert np.abs(frame.forward.vectors[frame.instances == 1]).max() < 1e-6
    assert frame.forward.vectors[frame.instances == 2, 0].min() > 3


def test_300_objects_of_one_shape_get_300_ids():
    tiles = [block((0.15, 0.15, 0.02), (0.2 * (n % 20) - 2, 0.2 * (n // 20) - 1.5, 0)) for n in range(300)]
    ids = view_room(toy_site(ceiling_camera(256), tiles)).backdrop.instances
    assert len(np.unique(ids[ids > FIRST_ROOM_ID])) == 300


def test_nothing_is_labelled_outside_the_circle():
    camera = ceiling_camera(fov=60)
    backdrop, frames = labelled(toy_scene(toy_site(camera), toy_actor(block((5, 5, 0.1)), [(0, 0, 1), (0.3, 0, 1)])))
    assert not backdrop.depth[~camera.valid].any() and not backdrop.instances[~camera.valid].any()
    assert np.array_equal(frames[0].pixels, np.flatnonzero(camera.valid))
    rows, columns = np.divmod(frames[0].pixels, camera.width)
    ends = np.c_[columns, rows] + frames[0].forward.vectors
    leaves = np.linalg.norm(ends - camera.lens.centre, axis=1) > camera.width / 2
    assert leaves.any()
    assert np.array_equal(frames[0].forward.occluded, leaves)


def test_what_slides_under_a_table_is_occluded_and_the_box_holds_what_shows():
    table = block((2, 2, 0.05), (1, 0, 1))  # its edge is the image's middle column
    scene = toy_scene(toy_site(ceiling_camera(128), [table]), toy_actor(SLAB, [(-0.4, 0, 0), (0, 0, 0), (1, 0, 0)]))
    _, frames = labelled(scene)
    ends = frames[0].pixels % 128 + frames[0].forward.vectors[:, 0]
    assert 0.3 < frames[0].forward.occluded.mean() < 0.7
    assert np.array_equal(frames[0].forward.occluded, ends > 63.5)
    rows, columns = np.nonzero(dense(scene, frames[1], frames[1].instances))
    assert frames[1].boxes.tolist() == [[columns.min(), rows.min(), 64 - columns.min(), np.ptp(rows) + 1]]
    assert not frames[2].boxes.any()


def test_visibility_in_the_open_under_a_table_behind_another_part_and_outside():
    table = block((1, 1, 0.05), (1.2, 0, 1))
    actor = toy_actor(SLAB, [(0, 0, 0), (1.6, 0, 0), (-2.6, 0, 2)])
    actor.face_keypoints[:] &= ~np.uint32(1)  # the nose lies inside some other part
    _, frames = labelled(toy_scene(toy_site(ceiling_camera(fov=120), [table]), actor))
    assert [frame.keypoints[0, 9, 2] for frame in frames] == [SEEN, HIDDEN, OUTSIDE]
    assert frames[0].keypoints[0, 0, 2] == HIDDEN


def test_another_person_hides_a_keypoint():
    people = toy_actor(SLAB, [(0, 0, 0)]), toy_actor(SLAB, [(0, 0, 1)])
    _, frames = labelled(toy_scene(toy_site(ceiling_camera()), *people))
    assert frames[0].keypoints[:, 5, 2].tolist() == [HIDDEN, SEEN]


@given(
    st.sampled_from([*({"model": model} for model in LENSES), {"fov": 220}, {"aspect": 1.5, "circle": 1.8}]),
    st.tuples(*[st.floats(0.01, 3)] * 3),
    st.tuples(st.floats(-3, 3), st.floats(-3, 3), st.floats(0, 3.5)),
)
def test_candidates_hold_every_pixel_that_a_mover_covers(lens, size, at):
    camera = ceiling_camera(64, **lens)
    moment = toy_scene(toy_site(camera), toy_actor(block(size), [at])).at(0)
    pixels = np.flatnonzero(camera.valid)
    hits = moment.caster.first_hits(camera.pose[:3, 3], camera.rays.reshape(-1, 3)[pixels] @ camera.pose[:3, :3].T)
    assert np.isin(pixels[(hits.face >= 0) & (hits.distance > 1e-3)], candidate_pixels(camera, moment)).all()
