import numpy as np
import pytest
import shapely
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material

PLAIN = Material()
SIZES = st.tuples(*[st.floats(0.02, 3.0)] * 3)


def solid(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces)


def uv_areas(mesh):
    return np.abs(np.cross(mesh.uv[:, 1] - mesh.uv[:, 0], mesh.uv[:, 2] - mesh.uv[:, 0])) / 2


@given(SIZES, st.sampled_from([0.0, 0.004, 0.05]))
def test_a_box_is_closed_and_stands_on_its_point(size, bevel):
    body = solid(shapes.box(size, PLAIN, (1, 2, 3), bevel))
    assert body.is_volume
    np.testing.assert_allclose(body.extents, size, atol=1e-5)
    np.testing.assert_allclose([*body.bounds.mean(axis=0)[:2], body.bounds[0, 2]], (1, 2, 3), atol=1e-5)


@given(SIZES, st.floats(0.005, 0.2), st.floats(0, 0.85))
def test_a_cushion_is_closed_and_fills_its_size(size, radius, puff):
    body = solid(shapes.cushion(size, PLAIN, radius=radius, puff=puff))
    assert body.is_volume
    np.testing.assert_allclose(body.extents, size, atol=1e-5)


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [
        (shapes.cylinder(0.5, 2, PLAIN, sides=64), np.pi / 2),
        (shapes.ball(1, PLAIN, sides=64), 4 * np.pi / 3),
        (shapes.tube([(0, 0, 0), (1, 0, 0), (1, 1, 1)], 0.02, PLAIN, 32, bend=0.05), np.pi * 0.02**2 * 2.393),
        (shapes.prism(shapely.box(0, 0, 2, 2) - shapely.box(0.5, 0.5, 1.5, 1.5), 0.5, PLAIN), 1.5),
    ],
)
def test_solids_face_outward_and_have_their_volume(mesh, volume):
    body = solid(mesh)
    assert body.is_volume
    assert body.volume == pytest.approx(volume, rel=0.02)
    assert body.area_faces.min() > 0


@pytest.mark.parametrize(
    "mesh",
    [
        shapes.box((0.3, 2, 1), PLAIN, bevel=0),
        shapes.cylinder(0.5, 2, PLAIN, sides=64),
        shapes.prism(shapely.Polygon([(0, 0), (2, 0), (0, 1)]), 0.5, PLAIN),
        shapes.sheet(np.stack([*np.meshgrid([0, 1, 3.0], [0, 2.0]), np.zeros((2, 3))], axis=-1), PLAIN),
    ],
)
def test_uvs_are_in_metres(mesh):
    np.testing.assert_allclose(uv_areas(mesh), trimesh.triangles.area(mesh.vertices[mesh.faces]), rtol=0.01)


@given(st.tuples(*[st.floats(-3, 3)] * 3))
def test_posing_turns_about_x_then_y_then_z(angles):
    mesh = shapes.box((1, 2, 3), PLAIN)
    expected = trimesh.transform_points(mesh.vertices, trimesh.transformations.euler_matrix(*angles, "sxyz")) + 1
    moved = shapes.posed(mesh, (1, 1, 1), x=angles[0], y=angles[1], z=angles[2])
    np.testing.assert_allclose(moved.vertices, expected, atol=1e-5)
