"""The mapping between rays and pixels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from omniflow.camera.inverse import Function
from omniflow.camera.models import Model, find_model


def frozen_array(values: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    array = np.array(values, dtype=np.float64).reshape(shape)
    array.setflags(write=False)
    return array


@dataclass(frozen=True, eq=False)
class Lens:
    """pixel = centre + matrix @ (radius(theta) * (x, y) / hypot(x, y)), where theta is the ray's angle to +z."""

    model: str
    centre: np.ndarray  # (2,) pixels
    matrix: np.ndarray  # (2, 2) pixels for each focal length
    max_angle: float  # radians from the axis to the rim of the image circle
    coefficients: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "centre", frozen_array(self.centre, (2,)))
        object.__setattr__(self, "matrix", frozen_array(self.matrix, (2, 2)))
        object.__setattr__(self, "coefficients", tuple(map(float, self.coefficients)))
        # The circle ends where the model turns back.
        object.__setattr__(self, "max_angle", float(min(self.max_angle, self._model.reach)))

    def radius(self, theta: ArrayLike) -> np.ndarray:
        """The distance from the centre, in focal lengths. It keeps rising outside the image circle."""
        model = self._model
        return _continued(model.radius, model.reach, theta)

    def angle(self, radius: ArrayLike) -> np.ndarray:
        """The inverse of `radius`."""
        model = self._model
        return _continued(model.angle, float(model.radius(np.array([model.reach]))[0]), radius)

    def project(self, points: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The pixels (..., 2) of points (..., 3), and their angles to the axis."""
        x, y, z = np.moveaxis(np.asarray(points, dtype=np.float64), -1, 0)
        off_axis = np.sqrt(x * x + y * y)
        theta = np.arctan2(off_axis, z)
        on_axis = off_axis == 0
        scale = self.radius(theta) / (off_axis + on_axis)
        # A point straight behind has no direction of its own: give it one, or it would land on the centre.
        x, y = (x + on_axis) * scale, y * scale
        (a, b), (c, d) = self.matrix
        return np.stack([self.centre[0] + a * x + b * y, self.centre[1] + c * x + d * y], axis=-1), theta

    def unproject(self, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Unit rays (..., 3). Columns and rows broadcast together."""
        x, y, radius = self._on_focal_plane(columns, rows)
        theta = self.angle(radius)
        scale = np.sin(theta) / (radius + (radius == 0))
        return np.stack([x * scale, y * scale, np.cos(theta)], axis=-1)

    def covers(self, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Which pixels lie inside the image circle. Columns and rows broadcast together."""
        return self._on_focal_plane(columns, rows)[2] <= self.radius(self.max_angle)

    def cropped(self, width: int, height: int) -> "Lens":
        """The same lens, with a circle no larger than the image's farthest corner needs."""
        corners = self._on_focal_plane(np.array([-0.5, width - 0.5]), np.array([[-0.5], [height - 0.5]]))[2]
        return replace(self, max_angle=min(self.max_angle, float(self.angle(corners.max()))))

    def scaled(self, across: float, down: float) -> "Lens":
        """The lens of the resized image. The image's corner, at (-0.5, -0.5), stays where it is."""
        scale = np.array([across, down])
        return replace(self, centre=(self.centre + 0.5) * scale - 0.5, matrix=self.matrix * scale[:, None])

    def to_dict(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "centre": self.centre.tolist(),
            "matrix": self.matrix.tolist(),
            "max_angle": self.max_angle,
            "coefficients": list(self.coefficients),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lens) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.model, *self.centre, *self.matrix.flat))

    @property
    def _model(self) -> Model:
        return find_model(self.model, self.coefficients)

    def _on_focal_plane(self, columns: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        (a, b), (c, d) = np.linalg.inv(self.matrix)
        across, down = columns - self.centre[0], rows - self.centre[1]
        x, y = a * across + b * down, c * across + d * down
        return x, y, np.sqrt(x * x + y * y)


def _continued(function: Function, end: float, values: ArrayLike) -> np.ndarray:
    """Apply the function up to `end` and grow in proportion from there, so that nothing folds back into the image."""
    flat = np.asarray(values, dtype=np.float64).ravel()
    return (function(np.clip(flat, 0, end)) * np.maximum(flat / end, 1)).reshape(np.shape(values))
