import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from omniflow.geometry.mesh import placement, transform_points
from omniflow.rooms.space import box_corners, moved, overlaps


def random_boxes(rng, count):
    return rng.uniform((-2, -2, 0.05, 0.05, -7, 0, 1), (2, 2, 1.5, 1.5, 7, 1, 2), (count, 7))


@given(st.integers(0, 2**32))
def test_overlaps_agree_with_shapely(seed):
    first, second = np.split(random_boxes(np.random.default_rng(seed), 30), [10])
    a, b = shapely.polygons(box_corners(first))[:, None], shapely.polygons(box_corners(second))
    found = overlaps(first, second)
    assert not (found & ~shapely.intersects(a, b)).any()
    assert found[shapely.intersects(shapely.buffer(a, -0.001), b)].all()
    second[:, 5:] += 2
    assert not overlaps(first, second).any()


@given(st.integers(0, 2**32))
def test_boxes_move_as_meshes_do(seed):
    rng = np.random.default_rng(seed)
    box, pose = random_boxes(rng, 1), rng.uniform(-4, 4, 4)
    expected = transform_points(placement(*pose), np.c_[box_corners(box)[0], np.full(4, box[0, 6])])
    np.testing.assert_allclose(box_corners(moved(box, pose))[0], expected[:, :2], atol=1e-9)
    np.testing.assert_allclose(moved(box, pose)[0, 6], expected[:, 2], atol=1e-9)
