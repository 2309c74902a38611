"""Test-time augmentation: a fisheye's picture is as plausible turned about the principal point, or mirrored."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from omniflow.camera.lens import Lens
from omniflow.learn.flow.sampling import pixel_grid, sample

Estimate = Callable[[Tensor, Tensor], Tensor]  # two (N, C, H, W) -> (N, 2, H, W)


def turn_matrix(angle: float, mirrored: bool) -> np.ndarray:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin], [sin, cos]]) * [-1 if mirrored else 1, 1]


@dataclass(frozen=True, eq=False)
class View:
    """A pixel p of the picture lies at matrix @ p + shift in the view."""

    matrix: np.ndarray
    shift: np.ndarray
    width: int
    height: int

    @classmethod
    def turned(cls, angle: float, mirrored: bool, width: int, height: int, lens: Lens | None) -> "View":
        """Turning a frame about the principal point moves each of its parts, and turns it by `matrix`.

        The view follows the part, so nothing is cut off, and quarter turns need no interpolation even where the
        principal point lies off centre or between pixels.
        """
        stretch = np.eye(2) if lens is None else lens.matrix  # pixels need not be square
        matrix = stretch @ turn_matrix(angle, mirrored) @ np.linalg.inv(stretch)
        corners = np.array([(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)]) @ matrix.T
        return cls(matrix, -corners.min(0), *(np.ceil(np.ptp(corners, axis=0) - 1e-6).astype(int) + 1).tolist())

    def estimate(self, estimate: Estimate, firsts: Tensor, seconds: Tensor) -> Tensor:
        """The flow that is found in this view, turned back."""
        count, _, height, width = firsts.shape
        matrix, inverse, shift = (
            torch.from_numpy(each).float().to(firsts.device, non_blocking=True)
            for each in (self.matrix, np.linalg.inv(self.matrix), self.shift)
        )
        sources = _apply(inverse, pixel_grid(self.height, self.width, firsts.device) - shift)
        flow = estimate(
            *(sample(each, sources.expand(count, -1, -1, -1), beyond="border") for each in (firsts, seconds))
        )
        places = _apply(matrix, pixel_grid(height, width, firsts.device)) + shift
        vectors = sample(flow, places.expand(count, -1, -1, -1), beyond="border")
        return _apply(inverse, vectors.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)


def views(turns: int, width: int, height: int, lens: Lens | None) -> list[View]:
    """Even turns about the principal point, each also mirrored."""
    angles = 2 * np.pi * np.arange(turns) / turns
    return [View.turned(angle, mirrored, width, height, lens) for angle in angles for mirrored in (False, True)]


def merged(estimate: Estimate, firsts: Tensor, seconds: Tensor, turns: int, lens: Lens | None) -> Tensor:
    height, width = firsts.shape[-2:]
    return torch.stack([view.estimate(estimate, firsts, seconds) for view in views(turns, width, height, lens)]).mean(0)


def _apply(matrix: Tensor, vectors: Tensor) -> Tensor:
    return vectors[..., :1] * matrix[:, 0] + vectors[..., 1:] * matrix[:, 1]
