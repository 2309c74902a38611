"""Put a performance on a body: the source's limb directions, planted feet, and the skin on the floor."""

import numpy as np

from omniflow.motion import footing
from omniflow.motion.performance import Performance, substeps
from omniflow.motion.poses import ARMS, CHEST, FLEX, HEAD, LEG, LEGS, Poses
from omniflow.motion.rig import FACING, SIDES, TRUNK_BONES, Hull, Rig
from omniflow.motion.rotations import (
    Z,
    about,
    bend,
    bridged,
    dot,
    frame,
    inverse,
    length,
    mended,
    mix,
    ramp,
    rotate,
    runs,
    smooth,
    swing,
    unit,
    velocity,
)

__all__ = ["Rig", "retarget"]


def retarget(performance: Performance, rig: Rig, surface_points: np.ndarray, surface_weights: np.ndarray) -> np.ndarray:
    """(T, J, 4, 4) rest-to-posed transforms. The surface, (N, 3) with (N, J) weights, is what meets the floor."""
    step = substeps(performance.fps)
    body = _Body(performance.poses, performance.fps * step, rig, Hull(rig, surface_points, surface_weights))
    body.place_pelvis()
    body.plant_feet()
    body.place_hands()
    body.lift_knees_and_elbows()
    body.touch_floor()
    transforms = np.tile(np.eye(4), (*body.turns.shape[:2], 1, 1))
    transforms[..., :3, :3] = body.turns
    transforms[..., :3, 3] = body.positions - rotate(body.turns, rig.rest)
    return transforms[::step]


class _Body:
    """A rig that starts with the source's rotations, and is corrected step by step."""

    def __init__(self, source: Poses, rate: float, rig: Rig, hull: Hull) -> None:
        self.source, self.rate, self.rig, self.hull = source, rate, rig, hull
        self.scale = rig.limb_lengths[LEGS].sum() / 2 / LEG
        self.planted, self.supported = source.planted > 0.5, source.supported > 0.5
        self.limbs = source.limbs.copy()
        self.limbs[:, LEGS, 2] = footing.settled(self.limbs[:, LEGS, 2], self.planted, source.still > 0.5, rate)
        self.rolls = footing.rolling(self.limbs[:, LEGS, 2], rig.balls)
        self.pelvis = source.spine[:, 0] * self.scale
        self.turns = np.zeros((len(source), len(rig.names), 3, 3))
        self._turn_trunk()
        self._pose()

    def place_pelvis(self) -> None:
        # A seat, not the feet, holds a sitter in place.
        bearing = self.planted & ~self.supported[:, None] & (self.source.lying < 0.5)[:, None]
        ankles = self.joints[:, LEGS, 2, :2] - self.pelvis[:, None, :2]
        path = footing.pelvis_path(self.pelvis[:, :2], ankles, self.rolls, bearing, self.rate)

        feet = self.planted.sum(axis=1)
        on_feet = (self.limb_lows[:, LEGS, 2] * self.planted).sum(axis=1) / np.maximum(feet, 1)
        core = np.minimum(self.trunk_low, self.limb_lows[:, LEGS, :2].min(axis=(1, 2)))
        on_anything = np.minimum(core, self.limb_lows[:, LEGS, 2].min(axis=1)) - self.source.flight * self.scale
        gap = mix(np.where(feet > 0, np.minimum(on_feet, core), on_anything), self.trunk_low, self.source.lying)
        gap = bridged(gap, ~self.supported | (feet > 0))
        for run in runs(self.supported):
            gap[run] = np.median(gap[run])
        gap = np.minimum(smooth(gap, 0.05 * self.rate), self.trunk_low)
        self.pelvis = np.c_[path, self.pelvis[:, 2] - gap]
        self._pose()

    def plant_feet(self) -> None:
        hips, ankles = self.joints[:, LEGS, 0], self.joints[:, LEGS, 2]
        targets = footing.pinned(ankles, self.limb_lows[:, LEGS, 2], self.rolls, self.planted, self.rate)
        # A foot that rested on the edge of a mat, or on nothing, comes down to the floor.
        soles = self.limb_lows[:, LEGS, 2] + targets[..., 2] - ankles[..., 2]
        slow = smooth(ramp(length(velocity(self.source.joints[:, LEGS, 2], self.rate)), 0.5, 0.2), 0.12 * self.rate)
        targets[..., 2] -= soles * ramp(soles, 0.3, 0.18) * slow * (self.source.lying * ~self.supported)[:, None]
        sink = footing.crouch(hips, targets, self.rig.limb_lengths[LEGS].sum(axis=1), self.planted, self.rate)
        self.pelvis[:, 2] -= sink
        self._reach(LEGS, hips - sink[:, None, None] * Z, targets)

    def place_hands(self) -> None:
        """Hands stay out of the floor, and on it where the source leans on them."""
        lows = self.limb_lows[:, ARMS, 2]
        leaning = ramp(self.source.joints[:, ARMS, 2:, 2].min(axis=2), 0.1, 0.05)
        targets = self.joints[:, ARMS, 2] - np.minimum(lows, lows.clip(None, 0.1) * leaning)[..., None] * Z
        self._reach(ARMS, self.joints[:, ARMS, 0], targets)

    def lift_knees_and_elbows(self) -> None:
        """Where the trunk lies on the floor, swing upper bones up until their limbs are out of it."""
        for _ in range(2):
            depths = (-np.minimum(self.limb_lows[..., 1], self.limb_lows[..., 2] + 0.003) - 0.002).clip(0)
            if depths.max() < 0.002:
                return
            bones = -self.limbs[:, :, 0, :, 2]
            level = ramp(np.abs(bones[..., 2]), 0.95, 0.8)  # an upright bone cannot swing up
            raised = unit(bones + (level * depths / self.rig.limb_lengths[:, 0])[..., None] * Z)
            self.limbs[:, :, 0] = swing(bones, raised) @ self.limbs[:, :, 0]
            self._pose()

    def touch_floor(self) -> None:
        lowest = np.minimum(self.trunk_low, self.limb_lows.min(axis=(1, 2)))
        free = self.supported | (self.source.flight > 0)
        self.positions[..., 2] -= np.where(free, lowest.clip(None, 0), lowest)[:, None]

    def _reach(self, which: slice, roots: np.ndarray, targets: np.ndarray) -> None:
        limbs, lengths = self.limbs[:, which], self.rig.limb_lengths[which]
        line = unit(self.joints[:, which, 2] - self.joints[:, which, 0])
        hinges = rotate(swing(line, unit(targets - roots)), limbs[:, :, 0, :, 1])
        bones = bend(roots, targets, lengths[:, 0], lengths[:, 1], hinges * FLEX[which, None])
        limbs[:, :, :2] = frame(-bones, hinges[:, :, None])
        self._pose()

    def _turn_trunk(self) -> None:
        rig, trunk = self.rig, self.source.trunk @ FACING.T
        self.turns[:, rig.bones(*TRUNK_BONES)] = trunk
        self.turns[:, rig.bones("LHipJoint", "RHipJoint")] = trunk[:, :1]
        for bone, share in zip(rig.bones("Neck", "Neck1"), (0.3, 0.65), strict=True):
            self.turns[:, bone] = mended(mix(trunk[:, CHEST], trunk[:, HEAD], share))
        # Rigs disagree most about collar bones, so these follow the arm: a little, and more as it rises.
        arms = rotate(inverse(trunk[:, CHEST, None]), -self.limbs[:, ARMS, 0, :, 2])
        outward = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
        rise, forward = 0.4 * ramp(arms[..., 2], -0.6, 1) - 0.04, -0.16 * arms[..., 1]
        collars = unit(outward + np.stack([0 * rise, -forward, rise], axis=-1))
        self.turns[:, rig.bones(*(f"{side}Shoulder" for side in SIDES))] = trunk[:, CHEST, None] @ swing(
            outward, collars
        )

    def _pose(self) -> None:
        """Bring turns, positions and undersides up to date with `limbs` and `pelvis`."""
        rig, limbs = self.rig, self.limbs.copy()
        # With no twist bones, the forearm shares the hand's twist between elbow and wrist.
        forearms, hands = limbs[:, ARMS, 1], limbs[:, ARMS, 2]
        palms = rotate(swing(hands[..., 2], forearms[..., 2]), hands[..., 1])
        twist = np.arctan2(-dot(palms, forearms[..., 0]), dot(palms, forearms[..., 1]))
        limbs[:, ARMS, 1] = forearms @ about(2, 0.5 * twist * ramp(np.abs(twist), np.pi, 2.2))
        self.turns[:, rig.limb_bones[:, :3]] = limbs @ inverse(rig.limb_frames)
        for side, wrist in zip(SIDES, rig.limb_bones[ARMS, 2], strict=True):
            fingers = rig.bones(f"{side}FingerBase", f"{side}HandFinger1", f"{side[0]}Thumb")
            self.turns[:, fingers] = self.turns[:, [wrist]]
        # Toes stay flat on the floor as the heel rises.
        feet = limbs[:, LEGS, 2]
        pitch = footing.pitch(feet)
        near = np.maximum(ramp(self.source.joints[:, LEGS, 3, 2], 0.09, 0.03), self.source.still)
        toes = feet @ about(1, -pitch.clip(0, 0.9) * ramp(pitch, 2.2, 1.6) * near)
        self.turns[:, rig.limb_bones[LEGS, 3]] = toes @ inverse(rig.limb_frames[LEGS, 2])

        self.positions = rig.positions(self.turns) + self.pelvis[:, None]
        self.joints = self.positions[:, rig.limb_bones]
        self.trunk_low, self.limb_lows = self.hull.undersides(self.turns, self.positions)
