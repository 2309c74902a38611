import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from small_sets import STANDING, ceiling_camera

from omniflow.camera.upright import aim_upright

CEILING = ceiling_camera(256)


def seen_from(camera, world):
    return (world - camera.pose[:3, 3]) @ camera.pose[:3, :3]


@given(st.floats(0, 6.3), st.floats(0.6, 4), st.integers(0, 99))
def test_a_standing_person_is_upright_and_fills_the_picture_under_any_tilt(bearing, distance, seed):
    pose = CEILING.pose.copy()
    pose[:3, :3] = Rotation.random(random_state=seed).as_matrix()
    camera = CEILING.posed(pose)
    place = distance * np.array([np.cos(bearing), np.sin(bearing), 0])
    points = seen_from(camera, STANDING + place)
    upright = aim_upright(camera, points, 90, 120)
    pixels = upright.project(points)
    assert 0.6 < (np.ptp(pixels, axis=0) / (90, 120)).max() < 0.8
    assert (pixels > 0).all() and (pixels < (89, 119)).all()
    feet, head = upright.project(seen_from(camera, place + np.array([(0, 0, 0), (0, 0, 1.6)])))
    assert feet[1] - head[1] > 3 * abs(feet[0] - head[0])
    assert np.isclose(np.linalg.det(upright.rotation), 1)  # not mirrored


def test_the_warp_agrees_with_the_projection():
    upright = aim_upright(CEILING, seen_from(CEILING, STANDING + np.array([1, 1, 0])), 91, 122)
    places = np.stack(np.meshgrid(np.arange(256), np.arange(256)), axis=-1).astype(np.float32)
    pixels = np.stack(np.meshgrid(np.arange(91), np.arange(122)), axis=-1)
    assert np.abs(upright.warp(places) - upright.to_fisheye(pixels)).max() < 0.03
    assert np.allclose(upright.from_fisheye(upright.to_fisheye(pixels)), pixels)


def test_straight_below_and_without_a_pose():
    below = aim_upright(CEILING, np.array([(0, 0, 2.0)]), 64, 64)
    assert np.allclose(below.project(np.array([(0, 0, 1.0)])), 31.5)
    assert np.isnan(below.project(np.array([(0, 0, -1.0)]))).all()
    points = seen_from(CEILING, STANDING + np.array([2, 0, 0]))
    rotations = (aim_upright(camera, points, 64, 64).rotation for camera in (CEILING, CEILING.posed(np.eye(4))))
    assert np.allclose(*rotations)
