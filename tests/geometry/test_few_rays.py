"""Few rays, without a hierarchy over all the faces."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from omniflow.geometry.raycast import Caster, few_first_hits


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.integers(1, 70), st.integers(1, 300))
def test_few_rays_hit_what_they_hit_among_all_faces(seed, rays, triangles):
    rng = np.random.default_rng(seed)
    vertices = (rng.normal(0, 1, (triangles, 1, 3)) + rng.normal(0, 0.3, (triangles, 3, 3))).reshape(-1, 3)
    faces = np.arange(len(vertices)).reshape(-1, 3)
    origin, directions = rng.normal(0, 1, 3), rng.normal(0, 2, (rays, 3))
    few, full = few_first_hits(vertices, faces, origin, directions), Caster(vertices, faces)
    expected = full.first_hits(origin, directions, 1.0)
    assert np.array_equal(few.face, expected.face) and np.array_equal(few.distance, expected.distance)
