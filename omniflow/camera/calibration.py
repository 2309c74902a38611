"""Reading calibration files: OpenCV fisheye YAML, Kalibr and OCamCalib. The content tells which one a file is."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from omniflow.camera.lens import Lens
from omniflow.config.base import fold
from omniflow.config.lens import MAX_CALIBRATED_SIDE
from omniflow.config.yaml_file import parse_yaml, read_text
from omniflow.errors import InputError

_KINDS = "OpenCV fisheye YAML, a Kalibr camchain or OCamCalib's calib_results.txt"
_LARGEST_NUMBER = 1e9
_MAX_OCAM_TERMS = 12
_NARROWEST_FOV = 20  # degrees; a polynomial that turns back sooner is a failed fit

# OpenCV fixes no key names. These are the ones that its samples, ROS and common scripts write.
_MATRIX_KEYS = ("camera_matrix", "K", "intrinsic_matrix", "mtx")
_DISTORTION_KEYS = ("dist_coeffs", "D", "distortion_coefficients", "distortion_coeffs", "dist_coeff", "dist")
_SIZE_KEYS = ("resolution", "image_size", "DIM")
_FISHEYE_NAMES = ("equidistant", "equi", "fisheye", "opencv_fisheye", "kannala_brandt")

Size = tuple[int, int]


def read_calibration(path: Path, kalibr_camera: str, resolution: Size | None) -> tuple[Lens, int, int]:
    """The lens, and the width and height of the pictures that it was calibrated on."""
    text = read_text(path)
    lines = [(number, line.partition("#")[0].split()) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, words) for number, words in lines if words]
    if lines and lines[0][1][0].isdigit():
        lens, size = _read_ocamcalib(lines, path)
    else:
        lens, size = _read_yaml(text, path, kalibr_camera)

    if size and resolution and size != tuple(resolution):
        raise InputError(f"{path}: calibrated at {size[0]}x{size[1]}, which lens.resolution contradicts")
    if not (size := size or resolution):
        raise InputError(f"{path}: no image size; add `resolution: [WIDTH, HEIGHT]` to it, or set lens.resolution")
    _check_lens(lens, size, path)
    return lens.cropped(*size), *size


def _check_lens(lens: Lens, size: Size, path: Path) -> None:
    (x, y), (width, height) = lens.centre, size
    if not (0 <= x < width and 0 <= y < height):
        raise InputError(f"{path}: the centre ({x:g}, {y:g}) lies outside the image, {width} wide and {height} high")
    longest, shortest = np.linalg.svd(lens.matrix, compute_uv=False)
    if lens.matrix.diagonal().min() < 1 or np.linalg.det(lens.matrix) <= 0 or longest > 4 * shortest:
        raise InputError(f"{path}: the focal lengths must be positive, in pixels, and within a factor of 4")
    if (fov := 2 * np.degrees(lens.max_angle)) < _NARROWEST_FOV:
        raise InputError(f"{path}: the polynomial turns back at a field of view of {fov:.0f} degrees; calibrate again")


@dataclass(frozen=True)
class _Entry:
    """A value in a file, with the words that lead the user to it."""

    value: Any
    place: str

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def find(self, *names: str) -> "_Entry | None":
        """The key with one of these names, in any letter case, with or without underscores."""
        wanted = {fold(name).replace("_", "") for name in names}
        keys = self.value if isinstance(self.value, dict) else ()
        found = [key for key in keys if fold(key).replace("_", "") in wanted]
        if len(found) > 1:
            raise self.fault(f"both {found[0]} and {found[1]} are given; keep one")
        return _Entry(self.value[found[0]], f"{self.value.places[found[0]]}: {found[0]}") if found else None

    def need(self, *names: str) -> "_Entry":
        if entry := self.find(*names):
            return entry
        raise self.fault(f"{names[0]} is missing")

    def numbers(self, count: int | None = None) -> np.ndarray:
        """The numbers in an OpenCV matrix, a list or a list of rows."""
        value = self.need("data").value if isinstance(self.value, dict) else self.value
        rows = value if isinstance(value, list) else [value]
        numbers = [self._number(item) for row in rows for item in (row if isinstance(row, list) else [row])]
        if count is not None and len(numbers) != count:
            raise self.fault(f"expected {count} numbers, found {len(numbers)}")
        return np.array(numbers)

    def sides(self, count: int = 2) -> list[int]:
        sides = self.numbers(count)
        if (sides % 1).any() or sides.min() < 1 or sides.max() > MAX_CALIBRATED_SIDE:
            raise self.fault(f"an image's sides are whole numbers from 1 to {MAX_CALIBRATED_SIDE}")
        return sides.astype(int).tolist()

    def _number(self, item: Any) -> float:
        try:
            number = float(str(item))
        except ValueError:
            raise self.fault(f"{str(item)[:30]!r} is not a number") from None
        if not abs(number) <= _LARGEST_NUMBER:
            raise self.fault(f"{number:g} is out of range")
        return number


def _read_yaml(text: str, path: Path, kalibr_camera: str) -> tuple[Lens, Size | None]:
    if text.lstrip().startswith("<"):
        raise InputError(f"{path}: XML is not read; expected {_KINDS}")
    # OpenCV's header and tags are not standard YAML.
    plain = re.sub(r"^[ \t]*%YAML.*|!!opencv-matrix", "", text, flags=re.MULTILINE | re.IGNORECASE)
    root = _Entry(parse_yaml(plain, str(path)), str(path))
    if root.find(*_MATRIX_KEYS):
        return _read_opencv(root)
    keys = root.value if isinstance(root.value, dict) else ()
    cameras = [str(key) for key in keys if re.fullmatch(r"cam\d+", fold(key))]
    if not cameras:
        raise InputError(f"{path}: neither camera_matrix nor cam0 is in it; expected {_KINDS}")
    if camera := root.find(f"cam{kalibr_camera}" if kalibr_camera.isdigit() else kalibr_camera):
        return _read_kalibr(camera)
    raise InputError(f"{path}: no camera {kalibr_camera!r}; set lens.kalibr_camera to one of {', '.join(cameras[:16])}")


def _read_opencv(root: _Entry) -> tuple[Lens, Size | None]:
    if model := root.find("distortion_model"):
        _require_kind(model, _FISHEYE_NAMES)
    if (flag := root.find("fisheye_model")) and not flag.value:
        raise flag.fault("this is a pinhole calibration; calibrate with cv2.fisheye")
    entry = root.need(*_MATRIX_KEYS)
    matrix = entry.numbers(9).reshape(3, 3)
    if matrix[1, 0] or matrix[2].tolist() != [0, 0, 1]:
        raise entry.fault("expected the rows [fx, skew, cx], [0, fy, cy], [0, 0, 1]")
    if root.find("xi"):
        raise root.fault("xi marks a cv2.omnidir calibration; calibrate with cv2.fisheye")
    lens = _opencv_lens(matrix[:2, 2], matrix[:2, :2], root.need(*_DISTORTION_KEYS))
    return lens, _stated_size(root)


def _read_kalibr(camera: _Entry) -> tuple[Lens, Size | None]:
    _require_kind(camera.need("camera_model"), ("pinhole",))
    _require_kind(camera.need("distortion_model"), _FISHEYE_NAMES)
    intrinsics = camera.need("intrinsics").numbers(4)
    return _opencv_lens(intrinsics[2:], np.diag(intrinsics[:2]), camera.need("distortion_coeffs")), _stated_size(camera)


def _require_kind(entry: _Entry, names: tuple[str, ...]) -> None:
    if fold(entry.value) not in names:
        raise entry.fault(f"{str(entry.value)[:30]!r} is another kind of lens model; only {names[0]!r} is read")


def _opencv_lens(centre: np.ndarray, matrix: np.ndarray, distortion: _Entry) -> Lens:
    coefficients = distortion.numbers()
    if len(coefficients) in (5, 8, 12, 14):
        raise distortion.fault(f"{len(coefficients)} coefficients mark a pinhole calibration; cv2.fisheye gives 4")
    return Lens("opencv_fisheye", centre, matrix, np.pi, tuple(distortion.numbers(4)))


def _stated_size(section: _Entry) -> Size | None:
    if size := section.find(*_SIZE_KEYS):
        width, height = size.sides()
        return width, height
    if across := section.find("image_width", "width"):
        return across.sides(1)[0], section.need("image_height", "height").sides(1)[0]
    return None


def _read_ocamcalib(lines: list[tuple[int, list[str]]], path: Path) -> tuple[Lens, Size | None]:
    """OCamCalib puts rows before columns, and looks along -z. Its inverse polynomial is only a fit, and goes unused."""
    parts = ("direct polynomial", "inverse polynomial", "centre", "affine parameters", "image size")
    if len(lines) != len(parts):
        raise InputError(f"{path}: {len(lines)} lines of numbers, where OCamCalib writes five: {', '.join(parts)}")
    direct, inverse, centre, affine, size = (
        _Entry(words, f"{path}, line {number}: {part}") for (number, words), part in zip(lines, parts, strict=True)
    )
    for polynomial in direct, inverse:
        count, *terms = polynomial.numbers()
        if count != len(terms):
            raise polynomial.fault(f"it announces {count:g} coefficients and has {len(terms)}")
    forward = -direct.numbers()[1:]
    if not 1 <= len(forward) <= _MAX_OCAM_TERMS:
        raise direct.fault(f"expected 1 to {_MAX_OCAM_TERMS} coefficients")
    if (focal := forward[0]) < 1:
        raise direct.fault("the first coefficient must be minus the focal length in pixels")
    in_focal_lengths = forward[1:] * focal ** np.arange(len(forward) - 1)
    if np.abs(in_focal_lengths).max(initial=0) > _LARGEST_NUMBER:
        raise direct.fault("the coefficients are too large for this focal length")
    c, d, e = affine.numbers(3)
    height, width = size.sides()
    matrix = focal * np.array([[1, e], [d, c]])
    return Lens("ocamcalib", centre.numbers(2)[::-1], matrix, np.pi, tuple(in_focal_lengths)), (width, height)
