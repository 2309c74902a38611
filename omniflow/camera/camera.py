"""A lens, an image size and a pose."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from omniflow.camera.lens import Lens, frozen_array

_PIXELS_IN_CACHE = 16384


@dataclass(frozen=True, eq=False)
class Camera:
    """Axes are OpenCV's (x right, y down, z forward), and pixel centres are integers."""

    lens: Lens
    width: int
    height: int
    pose: np.ndarray = field(default_factory=lambda: np.eye(4))  # (4, 4) camera to world

    def __post_init__(self) -> None:
        object.__setattr__(self, "pose", frozen_array(self.pose, (4, 4)))

    @property
    def valid(self) -> np.ndarray:
        """(H, W) bool, read-only: the pixels inside the image circle."""
        return _valid(self.lens, self.width, self.height)

    @property
    def rays(self) -> np.ndarray:
        """(H, W, 3) float64, read-only: unit rays through the pixel centres, in the camera frame."""
        return _rays(self.lens, self.width, self.height)

    def project(self, points: ArrayLike) -> np.ndarray:
        """(N, 3) in the camera frame -> (N, 2) pixels. Points out of view land outside the image or its circle."""
        return self.lens.project(points)[0]

    def unproject(self, pixels: ArrayLike) -> np.ndarray:
        """(N, 2) pixels -> (N, 3) unit rays."""
        return self.lens.unproject(*np.moveaxis(np.asarray(pixels, dtype=np.float64), -1, 0))

    def sees(self, points: ArrayLike) -> np.ndarray:
        """(N,) bool: which points of the camera frame land inside both the image and its circle."""
        return self.locate(points)[1]

    def locate(self, points: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The answers of `project` and `sees`, from one projection."""
        pixels, theta = self.lens.project(points)
        x, y = np.moveaxis(pixels, -1, 0)
        in_image = (x >= -0.5) & (x < self.width - 0.5) & (y >= -0.5) & (y < self.height - 0.5)
        return pixels, in_image & (theta <= self.lens.max_angle)

    def from_world(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) in the world -> the same in the camera frame."""
        return (points - self.pose[:3, 3]) @ self.pose[:3, :3]

    def posed(self, pose: ArrayLike) -> "Camera":
        return replace(self, pose=np.asarray(pose))

    def resized(self, size: int) -> "Camera":
        """The camera of this one's pictures, resized to a longer side of `size` pixels."""
        width, height = fit_sides(self.width / self.height, size)
        return Camera(self.lens.scaled(width / self.width, height / self.height), width, height, self.pose)

    def to_dict(self) -> dict[str, Any]:
        return {"lens": self.lens.to_dict(), "width": self.width, "height": self.height, "pose": self.pose.tolist()}

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Camera":
        return cls(Lens(**fields["lens"]), fields["width"], fields["height"], fields["pose"])

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], kalibr_camera: str = "cam0", resolution: tuple[int, int] | None = None
    ) -> "Camera":
        """Read an OpenCV fisheye, Kalibr or OCamCalib calibration, at the size that it was made for."""
        from omniflow.camera.calibration import read_calibration

        return cls(*read_calibration(Path(path), kalibr_camera, resolution))


def fit_sides(aspect: float, size: int) -> tuple[int, int]:
    """The width and height of an image whose longer side is `size`."""
    shorter = max(1, round(size * min(aspect, 1 / aspect)))
    return (size, shorter) if aspect >= 1 else (shorter, size)


# Cached by value, so that all clips of a set share one copy, and a pickled camera stays small.
@lru_cache(maxsize=8)
def _valid(lens: Lens, width: int, height: int) -> np.ndarray:
    return _fill(np.empty((height, width), bool), lens.covers)


@lru_cache(maxsize=3)
def _rays(lens: Lens, width: int, height: int) -> np.ndarray:
    return _fill(np.empty((height, width, 3)), lens.unproject)


def _fill(image: np.ndarray, at_pixels: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    """Work in bands of rows, whose temporaries stay in the processor's cache."""
    height, width = image.shape[:2]
    columns, rows = np.arange(width, dtype=np.float64), np.arange(height, dtype=np.float64)[:, None]
    band = max(1, _PIXELS_IN_CACHE // width)
    for top in range(0, height, band):
        image[top : top + band] = at_pixels(columns, rows[top : top + band])
    image.setflags(write=False)
    return image
