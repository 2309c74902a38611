"""The avatar's skeleton and skin, as retargeting needs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from omniflow.motion.poses import FLEX, LEGS
from omniflow.motion.rotations import X, Z, about, frame, inverse, length, rotate, unit

SIDES = ("Left", "Right")
TRUNK_BONES = ("Hips", "LowerBack", "Spine", "Spine1", "Head")
LIMB_BONES = (
    *((f"{side}Arm", f"{side}ForeArm", f"{side}Hand", f"{side}HandFinger1") for side in SIDES),
    *((f"{side}UpLeg", f"{side}Leg", f"{side}Foot", f"{side}ToeBase") for side in SIDES),
)
FACING = about(2, -np.pi / 2)  # a rig at rest faces -Y


@dataclass(frozen=True, eq=False)
class Rig:
    """Anny's cmu_mb skeleton at rest: Z up, facing -Y, feet on z = 0. Parents come before their children."""

    names: Sequence[str]
    parents: Sequence[int] | np.ndarray  # -1 for the root
    rest: np.ndarray  # (J, 3)

    def bones(self, *names: str) -> list[int]:
        return [list(self.names).index(name) for name in names]

    @cached_property
    def limb_bones(self) -> np.ndarray:
        """(4, 4), in the order of `Poses.joints`."""
        return np.array([self.bones(*limb) for limb in LIMB_BONES])

    @cached_property
    def limb_lengths(self) -> np.ndarray:
        """(4, 2) of the upper and lower bones."""
        return length(np.diff(self.rest[self.limb_bones[:, :3]], axis=1))

    @cached_property
    def limb_frames(self) -> np.ndarray:
        """(4, 3, 3, 3): the rest pose, as `Poses.limbs` would hold it."""
        bones = unit(np.diff(self.rest[self.limb_bones], axis=1))
        hinges = FLEX[:, None] * np.cross(bones[:, 0], bones[:, 1])
        hinges[LEGS] = X  # the knees are too straight to show theirs
        frames = frame(-bones, hinges[:, None])
        frames[LEGS, 2] = frame(Z, np.cross(Z, bones[LEGS, 2]))
        return frames

    @property
    def balls(self) -> np.ndarray:
        """(2, 3) toe joints from the ankles, each in its foot's frame."""
        ankles, toes = self.rest[self.limb_bones[LEGS, 2:].T]
        return rotate(inverse(self.limb_frames[LEGS, 2]), toes - ankles)

    def positions(self, turns: np.ndarray) -> np.ndarray:
        """(T, J, 3) joints under (T, J, 3, 3) rest-to-posed rotations, with the hips' middle at the origin."""
        parents = np.maximum(self.parents, 0)
        positions = rotate(turns[:, parents], self.rest - self.rest[parents])
        for joint in range(1, len(parents)):
            positions[:, joint] += positions[:, parents[joint]]
        return positions - positions[:, self.limb_bones[LEGS, 0]].mean(axis=1, keepdims=True)


class Hull:
    """The few points of the dressed surface that can be lowest, grouped by the part that they belong to."""

    def __init__(self, rig: Rig, points: np.ndarray, weights: np.ndarray) -> None:
        part_of_bone = np.zeros(len(rig.names), int)  # 0 is the trunk and head; then three for each limb
        part_of_bone[rig.limb_bones[:, :3]] = 1 + np.arange(12).reshape(4, 3)
        for bone, parent in enumerate(rig.parents):
            if parent >= 0 and not part_of_bone[bone]:
                part_of_bone[bone] = part_of_bone[parent]
        # Skin that two bones share bulges where they bend, so it gets points of its own.
        owners, rest = weights.argmax(axis=1), weights.copy()
        rest[np.arange(len(rest)), owners] = 0
        patches = owners + len(rig.names) * (1 + rest.argmax(axis=1)) * (rest.max(axis=1) > 0.25)
        groups: list[list[int]] = [[] for _ in range(13)]
        for patch in np.unique(patches):
            own = np.flatnonzero(patches == patch)
            groups[part_of_bone[owners[own[0]]]] += list(own[np.unique((_DIRECTIONS @ points[own].T).argmax(axis=1))])
        self._rest = rig.rest
        self._bare = np.array([not group for group in groups])
        self._starts = np.cumsum([0] + [max(len(group), 1) for group in groups[:-1]])
        chosen = np.concatenate([group or [0] for group in groups])
        extended = np.c_[points[chosen], np.ones(len(chosen))]
        self._skin = (weights[chosen, :, None] * extended[:, None]).reshape(len(chosen), -1).T.astype(np.float32)

    def undersides(self, turns: np.ndarray, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The lowest height of the trunk (T,), and of each limb's three parts (T, 4, 3)."""
        rows = turns[:, :, 2]
        shifts = positions[..., 2] - (rows * self._rest).sum(axis=2)
        heights = (
            np.concatenate([rows, shifts[..., None]], axis=2).reshape(len(turns), -1).astype(np.float32) @ self._skin
        )
        lowest = np.minimum.reduceat(heights, self._starts, axis=1).astype(float)
        lowest[:, self._bare] = 10
        return lowest[:, 0], lowest[:, 1:].reshape(-1, 4, 3)


def _spread_directions(count: int) -> np.ndarray:
    height = np.linspace(-1, 1, count)
    angle, radius = np.arange(count) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - height**2)
    return np.c_[radius * np.cos(angle), radius * np.sin(angle), height]


_DIRECTIONS = _spread_directions(64)
