"""Things that belong to one clip: people and props, as skinned meshes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from omniflow.geometry.mesh import Mesh, surface_samples


def skinning_matrix(points: np.ndarray, weights: np.ndarray) -> sparse.csr_matrix:
    """Linear blend skinning of (N, 3) points with (N, J) weights, as an (N, 4J) matrix for `Mover.posed`."""
    point, bone = np.nonzero(weights)
    values = np.c_[points, np.ones(len(points))][point] * weights[point, bone][:, None]
    columns = 4 * bone[:, None] + np.arange(4)
    shape = (len(points), 4 * weights.shape[1])
    return sparse.csr_matrix((values.ravel(), (np.repeat(point, 4), columns.ravel())), shape=shape)


@dataclass(frozen=True, eq=False)
class Mover:
    """A mesh carried by bones. A rigid prop has one bone; a still one repeats its transform."""

    category: str  # one of conventions.CLASSES
    mesh: Mesh  # at rest
    weights: np.ndarray  # (V, J); rows sum to 1
    transforms: np.ndarray  # (T, J, 4, 4): rest to posed, for each frame

    def vertices(self, time: float) -> np.ndarray:
        """(V, 3) float64 positions at a frame, whole or fractional."""
        return self.posed(self._skin, time)

    def posed(self, skin: sparse.csr_matrix, time: float) -> np.ndarray:
        """Points from `skinning_matrix` at a frame. They move in straight lines between frames and past the ends."""
        before = int(np.clip(np.floor(time), 0, len(self.transforms) - 1))
        bones = self.transforms[before]
        if time != before and len(self.transforms) > 1:
            before = min(before, len(self.transforms) - 2)
            bones = (before + 1 - time) * self.transforms[before] + (time - before) * self.transforms[before + 1]
        return skin @ bones[:, :3].transpose(0, 2, 1).reshape(-1, 3)

    def landmarks(self, spacing: float = 0.1) -> np.ndarray:
        """(T, N, 3): the paths of points about `spacing` apart all over the surface."""
        faces, blend = surface_samples(self.mesh, spacing)
        skin = sum(sparse.diags(blend[:, k]) @ self._skin[self.mesh.faces[faces, k]] for k in range(3))
        bones = self.transforms[:, :, :3].transpose(1, 3, 0, 2).reshape(self._skin.shape[1], -1)
        return (skin @ bones).reshape(len(faces), -1, 3).transpose(1, 0, 2)

    def placed(self, matrix: np.ndarray) -> "Mover":
        return replace(self, transforms=matrix @ self.transforms)

    @cached_property
    def _skin(self) -> sparse.csr_matrix:
        return skinning_matrix(self.mesh.vertices, self.weights)
