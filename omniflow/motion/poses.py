"""Motion apart from any skeleton: what captured and built-in motion both become, and what retargeting reads.

Z is up, the floor is z = 0, and lengths are those of a person with legs of `LEG` metres. With every rotation at
identity the person stands facing +X, with +Y to the left, arms hanging and thumbs forward.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import numpy as np

from omniflow.motion.rotations import about, mended, mix

LEG = 0.84  # hip to knee to ankle
ANKLE_HEIGHT = 0.075
HEEL, BALL = np.array([-0.045, 0, -ANKLE_HEIGHT]), np.array([0.13, 0, -ANKLE_HEIGHT])  # from the ankle

# Limbs come in this order: left arm, right arm, left leg, right leg.
ARMS, LEGS = slice(0, 2), slice(2, 4)
FLEX = np.array([-1.0, -1.0, 1.0, 1.0])  # which way each limb's middle joint bends about its own Y
SIDE = np.array([1.0, -1.0])
OTHER_SIDE = [1, 0, 3, 2]
PELVIS, BELLY, RIBS, CHEST, HEAD = range(5)
SPINE_SHARES = np.array([0, 0.19, 0.5, 0.82, 1])  # where the first four begin and end, from hips to shoulders

# Lines between the points of `Poses.points`.
SKELETON_LINES = (
    (0, 1),
    (1, 2),
    *((1 if first < 11 else 0, first) for first in range(3, 19, 4)),
    *((point, point + 1) for point in range(3, 19) if point % 4 != 2),
)


@dataclass(frozen=True, eq=False)
class Poses:
    trunk: np.ndarray  # (T, 5, 3, 3) world rotations of pelvis, belly, ribs, chest and head
    limbs: np.ndarray  # (T, 4, 3, 3, 3) world rotations of each limb's upper bone, lower bone and hand or foot
    spine: np.ndarray  # (T, 3, 3) the points between the hips, between the shoulders and under the head
    joints: np.ndarray  # (T, 4, 4, 3) each limb's shoulder or hip, elbow or knee, wrist or ankle, and knuckles or ball
    # Contacts, from 0 to 1.
    planted: np.ndarray  # (T, 2) the foot is on the floor, and may roll or pivot there
    still: np.ndarray  # (T, 2) it is on the floor and at rest
    lying: np.ndarray  # (T,) the trunk is on the floor
    supported: np.ndarray  # (T,) the pelvis is on a seat or bed
    flight: np.ndarray  # (T,) metres of air under the whole body

    def __len__(self) -> int:
        return len(self.trunk)

    @property
    def points(self) -> np.ndarray:
        return np.concatenate([self.spine, self.joints.reshape(len(self), -1, 3)], axis=1)

    @property
    def heading(self) -> np.ndarray:
        """(T,) unwrapped radians; it grows in a left turn. The hips' axis gives it even for a person lying down."""
        left = self.trunk[:, PELVIS, :, 1]
        return np.unwrap(np.arctan2(-left[:, 0], left[:, 1]))

    def at(self, frames: np.ndarray) -> "Poses":
        """At fractional frames, along Catmull-Rom curves: some captures hold only 12 frames a second."""
        frames = np.clip(frames, 0, len(self) - 1)
        before = np.floor(frames).astype(int)
        powers = (frames - before)[:, None] ** np.arange(4)
        weights = powers @ np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2

        def curve(values: np.ndarray) -> np.ndarray:
            ends = 2 * values[[0, -1]] - values[[min(1, len(self) - 1), max(len(self) - 2, 0)]]
            padded = np.concatenate([ends[:1], values, ends[1:], ends[1:]])
            return np.einsum("tk,tk...->t...", weights, padded[before[:, None] + np.arange(4)])

        return _combine(curve, self)

    def blended(self, other: "Poses", share: np.ndarray) -> "Poses":
        return _combine(lambda a, b: mix(a, b, share), self, other)

    def mirrored(self) -> "Poses":
        flip = np.array([1.0, -1.0, 1.0])
        signs = np.outer(flip, flip)
        return replace(
            self,
            trunk=self.trunk * signs,
            limbs=self.limbs[:, OTHER_SIDE] * signs,
            spine=self.spine * flip,
            joints=self.joints[:, OTHER_SIDE] * flip,
            planted=self.planted[:, ::-1],
            still=self.still[:, ::-1],
        )

    def placed(self, frame: int, position: np.ndarray, heading: float) -> "Poses":
        """Moved over the floor, so that in `frame` the pelvis is above `position` and faces `heading`."""
        turn = about(2, heading - self.heading[frame])
        shift = (position - turn @ self.spine[frame, 0]) * [1, 1, 0]
        return replace(
            self,
            trunk=turn @ self.trunk,
            limbs=turn @ self.limbs,
            spine=self.spine @ turn.T + shift,
            joints=self.joints @ turn.T + shift,
        )


def _combine(function: Callable[..., np.ndarray], *poses: Poses) -> Poses:
    values = {field.name: function(*(getattr(one, field.name) for one in poses)) for field in fields(Poses)}
    for name in ("planted", "still", "lying", "supported"):
        values[name] = values[name].clip(0, 1)
    values["flight"] = values["flight"].clip(0)
    return Poses(**values | {"trunk": mended(values["trunk"]), "limbs": mended(values["limbs"])})
