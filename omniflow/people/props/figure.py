"""A moving avatar, as props need to see it, and the small arm corrections that make hands meet them."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from omniflow.geometry.mesh import Mesh
from omniflow.geometry.mover import Mover, skinning_matrix
from omniflow.motion.performance import Performance
from omniflow.motion.rig import LIMB_BONES
from omniflow.motion.rotations import X, Z, across, bend, dot, frame, inverse, length, ramp, rotate, smooth, swing, unit
from omniflow.people.avatar import Avatar
from omniflow.people.bodies import body_model
from omniflow.people.template import template

LEVEL = np.array([1, 1, 0])  # multiplying by it drops the height
# On the template's left hand, then its right: the middle of the fist from the wrist, and two directions.
_BOTH = np.array([(1, 1, 1), (-1, 1, 1)])
_FIST = _BOTH * (0.006, -0.062, -0.068)
THUMB, PALM = unit(_BOTH * (-0.39, -0.82, 0.42)), unit(_BOTH * (-0.8, 0.1, -0.55))
_MOST_WRIST_TURN = np.radians(50)


@dataclass(eq=False)
class Figure:
    """Sides are 0 for left and 1 for right."""

    avatar: Avatar
    performance: Performance
    transforms: np.ndarray  # (T, J, 4, 4); `reach` and `turn_hand` change it

    @property
    def frames(self) -> int:
        return len(self.transforms)

    @property
    def pelvis(self) -> np.ndarray:
        return (self.joint("LeftUpLeg") + self.joint("RightUpLeg")) / 2

    @property
    def fists(self) -> np.ndarray:
        """(T, 2, 3)"""
        rest = [self.rest(f"{side}Hand") for side in ("Left", "Right")] + _FIST * self._hand_scale()
        return np.stack([self.carried(LIMB_BONES[side][2], rest[side]) for side in (0, 1)], axis=1)

    def joint(self, bone: str) -> np.ndarray:
        return self.carried(bone, self.rest(bone))

    def carried(self, bone: str, point: np.ndarray) -> np.ndarray:
        """(T, 3): where a bone takes a point of the rest pose."""
        return self._bone(bone)[:, :3] @ np.append(point, 1)

    def facing(self, bone: str) -> np.ndarray:
        """(T, 3) level unit vectors. They come from the bone's left side, which stays level as a person stoops."""
        return unit(np.cross(self._bone(bone)[:, :3, :3] @ X, Z))

    def surface(self) -> tuple[np.ndarray, np.ndarray]:
        """(T, N, 3) a sample of the dressed surface, and its (N, 3) places on the template."""
        some = slice(None, None, 3)
        skin = skinning_matrix(self.avatar.mesh.vertices[some], self.avatar.weights[some])
        points = skin @ self.transforms[:, :, :3].transpose(1, 3, 0, 2).reshape(skin.shape[1], -1)
        return points.reshape(-1, self.frames, 3).swapaxes(0, 1), self.avatar.places[some]

    def smoothed(self, signal: np.ndarray, seconds: float) -> np.ndarray:
        return smooth(signal, seconds * self.performance.fps)

    def reach(self, side: int, targets: np.ndarray, within: float) -> None:
        """Moves a fist to (T, 3) targets. It lets go of those that are further away than `within`."""
        offsets = targets - self.fists[:, side]
        offsets *= ramp(length(offsets), 2 * within, within)[:, None]
        names = LIMB_BONES[side][:3]
        joints = np.stack([self.joint(name) for name in names], axis=1)
        bones, (shoulder, _, wrist) = np.diff(joints, axis=1), joints.swapaxes(0, 1)
        # A slightly bent elbow shows its hinge poorly, so take that from the rest pose.
        at_rest = np.cross(*np.diff([self.rest(name) for name in names], axis=0))
        hinge = rotate(self._bone(names[0])[:, :3, :3], unit(at_rest))
        new_hinge = rotate(swing(unit(wrist - shoulder), unit(wrist + offsets - shoulder)), hinge)
        upper, lower = length(bones).T
        directions = bend(shoulder, wrist + offsets, upper, lower, new_hinge)
        turns = frame(directions, new_hinge[:, None]) @ inverse(frame(bones, hinge[:, None]))
        moved = shoulder[:, None] + np.cumsum(directions * length(bones)[..., None], axis=1)
        self._move(names[0], turns[:, 0], shoulder, shoulder)
        self._move(names[1], turns[:, 1], joints[:, 1], moved[:, 0])
        self._move(names[2], np.eye(3), wrist, moved[:, 1])

    def lift_hands_out_of_thighs(self) -> None:
        """A hand that rested on the performer's leg would vanish into a thicker one."""
        x, _, z = self.avatar.places.T
        thigh = self.avatar.mesh.vertices[(x > 0.05) & (x < 0.3) & (z > 0.55) & (z < 0.75)] - self.rest("LeftLeg")
        axis = unit(self.rest("LeftUpLeg") - self.rest("LeftLeg"))
        radius = np.percentile(length(across(thigh, axis)), 60) + 0.005
        for side, leg in product((0, 1), ("Left", "Right")):
            knee, fist = self.joint(f"{leg}Leg"), self.fists[:, side]
            bone = self.joint(f"{leg}UpLeg") - knee
            along = np.clip(dot(fist - knee, bone) / dot(bone, bone), 0, 1)
            outward = fist - knee - along[:, None] * bone
            depth = np.maximum(radius * (0.75 + 0.5 * along) - length(outward), 0)
            depth *= ramp(self.pelvis[:, 2], 0.15, 0.25)  # on the floor, an arm has nowhere to go
            if depth.max() > 0.005:
                self.reach(side, fist + self.smoothed(depth[:, None] * unit(outward), 0.04), within=1)

    def turn_hand(self, side: int, axis: np.ndarray, toward: np.ndarray) -> None:
        """Turns `THUMB` or `PALM` toward (T, 3) directions, as far as a wrist goes."""
        name = LIMB_BONES[side][2]
        wanted = np.cross(self.hand_axis(side, axis), toward)  # falls to 0 for an opposite direction, without a jump
        turns = Rotation.from_rotvec(self.smoothed(wanted, 0.08) * _MOST_WRIST_TURN).as_matrix()
        self._move(name, turns, self.joint(name), self.joint(name))

    def hand_axis(self, side: int, axis: np.ndarray) -> np.ndarray:
        return self._bone(LIMB_BONES[side][2])[:, :3, :3] @ axis[side]

    def _move(self, bone: str, turns: np.ndarray, pivot: np.ndarray, to: np.ndarray) -> None:
        matrices = self._bone(bone)
        matrices[:] = rigid(turns, to - rotate(turns, pivot)) @ matrices

    def _bone(self, name: str) -> np.ndarray:
        return self.transforms[:, body_model().bones.index(name)]

    def rest(self, bone: str) -> np.ndarray:
        return self.avatar.body.joints[body_model().bones.index(bone)]

    def _hand_scale(self) -> float:
        ends = [body_model().bones.index(name) for name in LIMB_BONES[0][2:]]
        own, neutral = (length(np.subtract(*body.joints[ends])) for body in (self.avatar.body, template().body))
        return float(own / neutral)


@dataclass(frozen=True, eq=False)
class Staging:
    props: tuple[Mover, ...] = ()
    window: np.ndarray | None = None  # as in `Actor`


def rigid(turns: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """(..., 4, 4) from rotations and (..., 3) positions."""
    matrices = np.tile(np.eye(4), (*positions.shape[:-1], 1, 1))
    matrices[..., :3, :3], matrices[..., :3, 3] = turns, positions
    return matrices


def ahead(direction: np.ndarray) -> np.ndarray:
    """The rotation about Z that takes -Y, which props face, to a direction."""
    return frame(Z, -direction)


def solid(category: str, mesh: Mesh, poses: np.ndarray, frames: int) -> Mover:
    """A rigid prop with (T, 4, 4) poses, or one pose."""
    return Mover(
        category, mesh, np.ones((len(mesh.vertices), 1)), np.broadcast_to(poses, (frames, 4, 4))[:, None].copy()
    )
