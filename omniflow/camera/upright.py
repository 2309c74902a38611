"""A virtual pinhole camera at the lens centre, aimed at a person, with the world's up at the top of its picture."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from omniflow.camera.camera import Camera

_NARROWEST, _WIDEST = np.tan(np.radians([3, 70]))  # half of the field of view, on the longer side
_GRID_STEP = 4  # the map to the fisheye is smooth, so it is computed at every fourth pixel


@dataclass(frozen=True, eq=False)
class UprightCamera:
    fisheye: Camera
    rotation: np.ndarray  # (3, 3): its rows are this camera's right, down and forward in the fisheye's frame
    focal: float  # pixels
    width: int
    height: int

    @property
    def centre(self) -> np.ndarray:
        return np.array([self.width - 1, self.height - 1]) / 2

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) in the fisheye's frame -> (..., 2) pixels of this camera; NaN behind it."""
        turned = points @ self.rotation.T
        ahead = np.where(turned[..., 2:] > 1e-9, turned[..., 2:], np.nan)
        return self.centre + self.focal * turned[..., :2] / ahead

    def unproject(self, pixels: np.ndarray) -> np.ndarray:
        """(..., 2) pixels of this camera -> (..., 3) unit rays in the fisheye's frame."""
        plane = (pixels - self.centre) / self.focal
        return _unit(np.concatenate([plane, np.ones_like(plane[..., :1])], axis=-1) @ self.rotation)

    def from_fisheye(self, pixels: np.ndarray) -> np.ndarray:
        return self.project(self.fisheye.unproject(pixels))

    def to_fisheye(self, pixels: np.ndarray) -> np.ndarray:
        return self.fisheye.project(self.unproject(pixels))

    def warp(self, image: np.ndarray, interpolation: int = cv2.INTER_LINEAR) -> np.ndarray:
        """This camera's view of a fisheye image. Use `cv2.INTER_NEAREST` for labels. Flow vectors are not turned."""
        return cv2.remap(image, self._map, None, interpolation)  # type: ignore[call-overload]

    @cached_property
    def _map(self) -> np.ndarray:
        # One spare cell on each side, since resizing does not extrapolate.
        columns, rows = (
            (np.arange(-1, -(-side // _GRID_STEP) + 1) + 0.5) * _GRID_STEP - 0.5 for side in (self.width, self.height)
        )
        coarse = self.to_fisheye(np.stack(np.meshgrid(columns, rows), axis=-1)).astype(np.float32)
        fine = cv2.resize(coarse, None, fx=_GRID_STEP, fy=_GRID_STEP, interpolation=cv2.INTER_LINEAR)
        return fine[_GRID_STEP : _GRID_STEP + self.height, _GRID_STEP : _GRID_STEP + self.width]


def aim_upright(fisheye: Camera, targets: np.ndarray, width: int, height: int, margin: float = 0.35) -> UprightCamera:
    """Frame `targets`, (N, 3) points or rays in the fisheye's frame, with `margin` of their extent to spare."""
    rays = _unit(np.asarray(targets, dtype=np.float64))
    rough = upright_rotation(fisheye, rays.sum(axis=0))
    plane = _on_plane(rays, rough)
    rotation = upright_rotation(fisheye, np.append((plane.min(axis=0) + plane.max(axis=0)) / 2, 1) @ rough)
    longer = max(width, height)
    reach = (np.abs(_on_plane(rays, rotation)).max(axis=0) * longer / [width, height]).max() * (1 + margin)
    return UprightCamera(fisheye, rotation, float(longer / 2 / np.clip(reach, _NARROWEST, _WIDEST)), width, height)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def world_up(fisheye: Camera) -> np.ndarray:
    """In the fisheye's frame. A camera with no pose, such as one from a calibration, is taken to look straight down."""
    return np.array([0.0, 0.0, -1.0]) if np.array_equal(fisheye.pose, np.eye(4)) else fisheye.pose[2, :3]


def upright_rotation(fisheye: Camera, direction: np.ndarray) -> np.ndarray:
    """The rows right, down and forward of an upright camera that looks along `direction`."""
    forward = _unit(direction)
    right = np.cross(forward, world_up(fisheye))
    if np.linalg.norm(right) < 1e-9:  # straight down, where any roll is upright
        right = np.cross(np.eye(3)[1 if abs(forward[1]) < 0.9 else 2], forward)
    right = _unit(right)
    return np.array([right, np.cross(forward, right), forward])


def _on_plane(rays: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    turned = rays @ rotation.T
    return turned[:, :2] / np.maximum(turned[:, 2:], 0.1)
