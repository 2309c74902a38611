import re

import cv2
import numpy as np
import pytest
import yaml
from calibration_files import KALIBR, OCAMCALIB, OPENCV
from hypothesis import given, settings
from hypothesis import strategies as st

from omniflow.camera import Camera, make_camera
from omniflow.config.generate import Config
from omniflow.errors import InputError

ALL = pytest.mark.parametrize("text", [OPENCV, KALIBR, OCAMCALIB], ids=["opencv", "kalibr", "ocamcalib"])


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("lens") / "caméra 1.YAML"

    def write(text):
        path.write_bytes(text.encode())
        return path

    return write


def assert_agrees_with_opencv(camera, matrix, distortion):
    points = np.random.default_rng(0).normal(size=(2000, 3))
    points = points[(points[:, 2] > 0) & camera.sees(points)]  # cv2.fisheye is wrong past 90 degrees
    skew = matrix[0, 1] / matrix[0, 0]
    expected = cv2.fisheye.projectPoints(points[None], np.zeros(3), np.zeros(3), matrix, distortion, alpha=skew)[0][0]
    assert len(points) > 300
    np.testing.assert_allclose(camera.project(points), expected, atol=1e-8)
    np.testing.assert_allclose(camera.unproject(expected), points / np.linalg.norm(points, axis=1)[:, None], atol=1e-8)


def check_opencv_file(path):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_READ)
    camera = Camera.from_file(path)
    assert [camera.width, camera.height] == storage.getNode("resolution").mat().ravel().tolist()
    assert_agrees_with_opencv(camera, storage.getNode("camera_matrix").mat(), storage.getNode("dist_coeffs").mat())


def check_kalibr_file(path):
    for name, fields in yaml.safe_load(re.sub("%YAML.*", "", path.read_text())).items():
        camera = Camera.from_file(path, name)
        fx, fy, cx, cy = fields["intrinsics"]
        assert [camera.width, camera.height] == fields["resolution"]
        matrix = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
        assert_agrees_with_opencv(camera, matrix, np.array(fields["distortion_coeffs"]))


def ocamcalib_lines(path):
    return [np.array(line.split(), float) for line in path.read_text().splitlines() if line.strip()[:1].isdigit()]


def check_ocamcalib_file(path):
    """Against the toolbox's cam2world, in its own axes: row, column, and z out of the back of the camera."""
    direct, _, centre, (c, d, e), size = ocamcalib_lines(path)
    camera = Camera.from_file(path)
    assert [camera.height, camera.width] == size.tolist()
    pixels = np.argwhere(camera.valid)[::97]
    plane = np.linalg.solve([[c, d], [e, 1]], (pixels - centre).T)
    rays = np.stack([plane[1], plane[0], -np.polyval(direct[:0:-1], np.hypot(*plane))], axis=1)
    np.testing.assert_allclose(camera.project(rays), pixels[:, ::-1], atol=1e-6)
    np.testing.assert_allclose(camera.rays[*pixels.T], rays / np.linalg.norm(rays, axis=1)[:, None], atol=1e-9)


def test_each_kind_agrees_with_its_own_tool(save):
    check_opencv_file(save(OPENCV))
    check_kalibr_file(save(KALIBR))
    check_ocamcalib_file(save(OCAMCALIB))


@pytest.mark.parametrize("kind", ["opencv", "kalibr", "ocam"])
def test_real_files(real_data, kind):
    check = {"opencv": check_opencv_file, "kalibr": check_kalibr_file, "ocam": check_ocamcalib_file}[kind]
    paths = list(real_data.glob(f"calibration/{kind}_*"))
    assert paths
    for path in paths:
        check(path)


def test_real_ocamcalib_files_agree_with_their_inverse_polynomial(real_data):
    for path in real_data.glob("calibration/ocam_*"):
        _, inverse, centre, (c, d, e), _ = ocamcalib_lines(path)
        x, y, z = 0.3, -0.2, 0.8
        scale = np.polyval(inverse[:0:-1], np.arctan(-z / np.hypot(x, y))) / np.hypot(x, y)
        row, column = centre + scale * np.array([c * y + d * x, e * y + x])
        np.testing.assert_allclose(Camera.from_file(path).project([x, y, z]), [column, row], atol=0.05)


def test_a_ray_past_90_degrees_stays_on_its_side(save):
    camera = Camera.from_file(save(KALIBR), "1")
    theta = np.radians(100)
    np.testing.assert_allclose(camera.project([0, np.sin(theta), np.cos(theta)]), [200, 300 + 150 * theta])
    assert camera.sees([0, np.sin(theta), np.cos(theta)])


@pytest.mark.parametrize(("size", "sides"), [(480, (480, 320)), (256, (256, 171)), (1001, (1001, 667))])
def test_scaling_matches_resizing_the_pictures(save, size, sides):
    path = save(OPENCV)
    camera = make_camera(Config(camera=path, size=size))
    assert (camera.width, camera.height) == sides
    coordinates = cv2.resize(np.dstack(np.meshgrid(np.arange(960.0), np.arange(640.0))), sides)
    inner = np.s_[1:-1:9, 1:-1:9]
    np.testing.assert_allclose(Camera.from_file(path).project(camera.rays[inner]), coordinates[inner], atol=1e-3)


def test_settings_choose_the_camera_narrow_the_circle_and_give_the_size(save):
    camera = make_camera(Config(camera=save(KALIBR), size=300, lens={"kalibr_camera": "cam1", "fov": 150}))
    assert (camera.width, camera.height, np.degrees(camera.lens.max_angle)) == (200, 300, pytest.approx(75))
    sizeless = save(OPENCV.partition("resolution")[0])
    assert make_camera(Config(camera=sizeless, size=96, lens={"resolution": (960, 640)})).height == 64


@ALL
@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: re.sub(r"(?m)^ +", "\t", text).replace(" ", "\t"),
        lambda text: "# the hall's camera\n\n" + text.strip().replace("\n", "  \n"),
        str.upper,
    ],
    ids=["windows", "tabs", "comment", "capitals"],
)
def test_files_as_people_save_them(save, text, change):
    assert Camera.from_file(save(change(text))).to_dict() == Camera.from_file(save(text)).to_dict()


@pytest.mark.parametrize(
    "text",
    [
        "DIM: [960, 640]\nK: [[301, 1.5, 490.5], [0, 319, 327.25], [0, 0, 1]]\nD: [[-0.03], [-0.02], [0.025], [-9e-3]]",
        OPENCV.replace("dist_coeffs", "distortion_coefficients").partition("resolution")[0]
        + "image_width: 960\nimage_height: 640\ndistortion_model: equidistant\nfisheye_model: 1\n",
        OPENCV.replace("camera_matrix", "cameraMatrix").replace("dist_coeffs", "distCoeffs"),
    ],
)
def test_other_layouts_of_opencv_files(save, text):
    assert Camera.from_file(save(text)).to_dict() == Camera.from_file(save(OPENCV)).to_dict()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected OpenCV fisheye YAML"),
        ("<?xml version='1.0'?>", "XML is not read"),
        (OPENCV.replace("-9.0e-03", "0., 0."), "line 9: dist_coeffs: 5 coefficients mark a pinhole"),
        (OPENCV + "distortion_model: plumb_bob", "'plumb_bob' is another kind"),
        (OPENCV + "fisheye_model: 0", "pinhole calibration"),
        (OPENCV + "xi: 1.2", "omnidir"),
        (OPENCV + "K: [1]", "both camera_matrix and K"),
        (OPENCV.replace("3.01e+02", ".Nan"), "line 3: camera_matrix: nan is out of range"),
        (OPENCV.replace("3.01e+02", "-301."), "focal lengths"),
        (OPENCV.replace("-3.0e-02", "-90."), "turns back"),
        (OPENCV.replace("960", "96"), "outside the image"),
        (OPENCV.replace("960", "960000"), "whole numbers from 1 to 32768"),
        (OPENCV.partition("resolution")[0], "no image size"),
        (KALIBR.replace("equidistant", "radtan"), "line 4: distortion_model: 'radtan' is another kind"),
        (KALIBR.replace("pinhole", "omni"), "'omni' is another kind"),
        (KALIBR.replace("cam0", "cam2"), "one of cam2, cam1"),
        (OCAMCALIB.replace("480 640", ""), "4 lines of numbers"),
        (OCAMCALIB.replace("245.5", "245,5"), "line 11: centre: '245,5' is not a number"),
        (OCAMCALIB.replace("5 -2.0e", "6 -2.0e"), "announces 6 coefficients and has 5"),
        (OCAMCALIB.replace("-2.0e", "2.0e"), "minus the focal length"),
        ("K: " + "[" * 5000, "nested deeper"),
        ("#" * 2_000_000, "1 MB"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals_name_the_file_and_the_cause(save, text, message):
    with pytest.raises(InputError, match=f"caméra 1.YAML.*{message}"):
        Camera.from_file(save(text))


@pytest.mark.parametrize(
    ("lens", "message"), [({"model": "equisolid"}, "already fixes it"), ({"resolution": (640, 960)}, "contradicts")]
)
def test_settings_that_contradict_the_file_are_refused(save, lens, message):
    with pytest.raises(InputError, match=message):
        make_camera(Config(camera=save(OPENCV), lens=lens))


WORDS = st.one_of(
    st.sampled_from(["", "0", "-1", "1e9", "-1e9", "1e-300", "1e999", "nan", "[]", "{}", "~", "*a", "\n", "9" * 5000]),
    st.floats(-1000, 1000).map(repr),
    st.text(max_size=4),
)


@ALL
@settings(max_examples=150)
@given(edits=st.lists(st.tuples(st.integers(0, 999), WORDS), min_size=1, max_size=3), cut=st.integers(0, 4000))
@pytest.mark.filterwarnings("error")
def test_a_damaged_file_gives_a_working_camera_or_a_clear_error(save, text, edits, cut):
    parts = re.split(r"([\w.+-]+)", text)
    for place, word in edits:
        parts[1 + 2 * (place % (len(parts) // 2))] = word
    path = save("".join(parts)[: -cut if cut < len(text) else None])
    try:
        camera = make_camera(Config(camera=path, size=24))
    except InputError as error:
        assert path.name in str(error) and len(str(error)) < 500
    else:
        pixels = camera.project(camera.rays[camera.valid])
        np.testing.assert_allclose(pixels, np.argwhere(camera.valid)[:, ::-1], atol=0.01)
