import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from omniflow.camera import Camera, Lens, make_camera
from omniflow.config.generate import Config
from omniflow.errors import InputError

TEXTBOOK = {
    "equidistant": (lambda theta: theta, 270),
    "equisolid": (lambda theta: np.sin(theta / 2), 270),
    "stereographic": (lambda theta: np.tan(theta / 2), 250),
    "orthographic": (np.sin, 180),
}


def ideal(size=96, **lens):
    return make_camera(Config(size=size, lens=lens))


def ray(theta, azimuth=0.0):
    return np.stack([np.sin(theta) * np.cos(azimuth), np.sin(theta) * np.sin(azimuth), np.cos(theta)], axis=-1)


def test_the_default_circle_spans_180_degrees_and_touches_the_edges():
    camera = ideal(64)
    pixels = camera.project([[0, 0, 2], [3, 0, 0], [0, -1, 0], [0, 1, 1]])
    np.testing.assert_allclose(pixels, [[31.5, 31.5], [63.5, 31.5], [31.5, -0.5], [31.5, 47.5]])
    assert camera.valid.mean() == pytest.approx(np.pi / 4, abs=0.01)


@pytest.mark.parametrize("model", TEXTBOOK)
def test_each_model_follows_its_formula(model):
    formula, fov = TEXTBOOK[model]
    camera = ideal(200, model=model.title(), fov=fov)
    theta = np.linspace(0, np.radians(fov / 2), 50)
    expected = 99.5 + 100 * formula(theta) / formula(theta[-1])
    np.testing.assert_allclose(camera.project(ray(theta))[:, 0], expected, atol=1e-9)


@pytest.mark.parametrize("model", TEXTBOOK)
@pytest.mark.parametrize(("size", "aspect", "shape"), [(96, 1.5, (64, 96)), (96, 2 / 3, (96, 64)), (75, 1, (75, 75))])
def test_rays_return_to_their_pixels_off_centre(model, size, aspect, shape):
    camera = ideal(size, model=model, fov=TEXTBOOK[model][1], aspect=aspect, offset=(0.1, -0.05), circle=1.2)
    assert camera.valid.shape == shape
    np.testing.assert_allclose(camera.lens.centre, [0.6 * shape[1] - 0.5, 0.45 * shape[0] - 0.5])
    np.testing.assert_allclose(np.linalg.norm(camera.rays, axis=-1), 1)
    np.testing.assert_allclose(camera.project(camera.rays[camera.valid]), np.argwhere(camera.valid)[:, ::-1], atol=1e-8)
    assert camera.sees(camera.rays[camera.valid]).all()


@pytest.mark.parametrize("model", TEXTBOOK)
def test_points_out_of_view_never_fold_back_into_the_circle(model):
    camera = ideal(model=model)
    points = np.vstack([ray(np.radians(np.linspace(90.5, 180, 40)), 0.7), [[0, 0, -1]]])
    assert not camera.sees(points).any()
    distances = np.linalg.norm(camera.project(points) - 47.5, axis=1)
    assert np.isfinite(distances).all() and distances.min() > 48


def test_a_cropped_circle_sees_only_the_image():
    camera = ideal(aspect=2, circle=2)
    assert camera.sees([ray(1.4), ray(1.4, np.pi / 2), ray(0.7, np.pi / 2)]).tolist() == [True, False, True]


@given(st.sampled_from(["opencv_fisheye", "ocamcalib"]), st.tuples(*[st.floats(-0.3, 0.3)] * 4))
def test_any_polynomial_rises_and_inverts(model, coefficients):
    lens = Lens(model, (0, 0), np.eye(2), np.pi, coefficients)
    theta = np.linspace(0, np.pi, 3000)
    assert (np.diff(lens.radius(theta)) > 0).all()
    np.testing.assert_allclose(lens.angle(lens.radius(theta)), theta, atol=1e-7)


def test_the_circle_ends_where_the_polynomial_turns_back():
    camera = Camera(Lens("opencv_fisheye", (50, 50), 45 * np.eye(2), np.pi, (-1 / 3, 0, 0, 0)), 101, 101)
    assert camera.lens.max_angle == pytest.approx(1)  # where theta - theta^3 / 3 peaks, at 2/3
    assert camera.valid[50, 79] and not camera.valid[50, 81]
    assert camera.sees([ray(0.99), ray(1.01)]).tolist() == [True, False]


def test_empty_single_and_missing_points():
    camera = Camera(Lens("ocamcalib", (5, 6), 9 * np.eye(2), 1.5, (0, -0.3)), 12, 12)
    assert camera.project(np.zeros((0, 3))).shape == (0, 2)
    assert camera.unproject([5, 6]).tolist() == [0, 0, 1]
    assert np.isnan(camera.project([[np.nan, 0, 1]])).all()
    assert not camera.sees([[np.nan, 0, 1]]).any()


def test_a_stored_or_posed_camera_is_the_same_camera():
    pose = np.diag([1.0, -1, -1, 1])
    first = ideal(aspect=1.3, model="equisolid")
    stored = Camera.from_dict(json.loads(json.dumps(first.posed(pose).to_dict())))
    assert stored.rays is first.rays and stored.valid is first.valid
    assert (stored.pose == pose).all() and (first.pose == np.eye(4)).all()
    assert len(pickle.dumps(first)) < 2000


@pytest.mark.parametrize(
    ("lens", "message"),
    [({"model": "equisolyd"}, "did you mean 'equisolid'"), ({"model": "orthographic", "fov": 190}, "ends at 180")],
)
def test_impossible_lenses_are_refused(lens, message):
    with pytest.raises(InputError, match=message):
        ideal(**lens)
