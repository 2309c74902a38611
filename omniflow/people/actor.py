"""One person's part in a clip."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from omniflow.geometry.mover import Mover
from omniflow.records import PersonRecord


@dataclass(frozen=True, eq=False)
class Actor:
    """A dressed, moving body and its props, on the floor z = 0."""

    record: PersonRecord
    body: Mover
    props: tuple[Mover, ...]  # with as many frames as the body
    keypoint_skin: sparse.csr_matrix  # (17, 4J), for `Mover.posed`
    face_keypoints: np.ndarray  # (F,) uint32: bit k is set where the face is on keypoint k's own body part
    # For an action done at a window: (4, 4), with its origin on the floor under the middle of the wiped
    # patch of glass, and +Y pointing from there into the room.
    window: np.ndarray | None = None

    @property
    def frames(self) -> int:
        return len(self.body.transforms)

    def keypoints(self, time: float) -> np.ndarray:
        """(17, 3) COCO keypoints in the world."""
        return self.body.posed(self.keypoint_skin, time)

    def placed(self, matrix: np.ndarray) -> "Actor":
        return replace(
            self,
            body=self.body.placed(matrix),
            props=tuple(prop.placed(matrix) for prop in self.props),
            window=None if self.window is None else matrix @ self.window,
        )
