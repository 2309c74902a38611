"""Put a performance on a body: the source's limb directions, planted feet, and the skin on the floor."""

import numpy as np
from scipy.spatial.transform import Rotation

from omniflow.motion import footing
from omniflow.motion.performance import Performance, substeps
from omniflow.motion.poses import ARMS, CHEST, FLEX, HEAD, LEG, LEGS, PELVIS, Poses
from omniflow.motion.rig import FACING, SIDES, TRUNK_BONES, Hull, Rig
from omniflow.motion.rotations import (
    Z,
    about,
    across,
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
    body.turn_elbows_out()
    body.lift_knees_and_elbows()
    body.touch_floor()
    transforms = np.tile(np.eye(4), (*body.turns.shape[:2], 1, 1))
    transforms[..., :3, :3] = body.turns
    transforms[..., :3, 3] = body.positions - rotate(body.turns, rig.rest)
    return transforms[::step]


def _without_hyperextension(limbs: np.ndarray) -> np.ndarray:
    """A knee or elbow that bends backward becomes straight, where IK would turn it into one that bends forward."""
    limbs = limbs.copy()
    upper, lower, hinges = limbs[:, :, 0, :, 2], limbs[:, :, 1, :, 2], limbs[:, :, 0, :, 1]
    backward = (dot(np.cross(upper, lower), hinges) * FLEX < 0) & (dot(upper, lower) > 0.8)
    limbs[backward, :2] = frame(upper + lower, hinges)[backward, None]
    return limbs


class _Body:
    """A rig that starts with the source's rotations, and is corrected step by step."""

    def __init__(self, source: Poses, rate: float, rig: Rig, hull: Hull) -> None:
        self.source, self.rate, self.rig, self.hull = source, rate, rig, hull
        self.scale = rig.limb_lengths[LEGS].sum() / 2 / LEG
        self.planted, self.supported = source.planted > 0.5, source.supported > 0.5
        self.limbs = _without_hyperextension(source.limbs)
        self.limbs[:, LEGS, 2] = footing.settled(self.limbs[:, LEGS, 2], source.still > 0.5, rate)
        self.rolls = footing.rolling(self.limbs[:, LEGS, 2], rig.balls)
        near_floor = np.maximum(ramp(source.joints[:, LEGS, 3, 2], 0.09, 0.03), source.still)
        self.toe_bends = footing.toe_bends(self.limbs[:, LEGS, 2], near_floor, rate)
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
        on_side = ramp(np.abs(self.source.trunk[:, PELVIS, 2, 1]), 0.5, 0.8)  # then a hip is lain on
        on_trunk = mix(self.trunk_low, np.minimum(self.trunk_low, self.limb_lows[:, LEGS, 0].min(axis=1)), on_side)
        gap = mix(np.where(feet > 0, np.minimum(on_feet, core), on_anything), on_trunk, self.source.lying)
        gap = bridged(gap, ~self.supported | (feet > 0))
        for run in runs(self.supported):
            gap[run] = np.median(gap[run])
        gap = np.minimum(smooth(gap, 0.05 * self.rate), self.trunk_low)
        self.pelvis = np.c_[path, self.pelvis[:, 2] - gap]
        for run in runs(self.supported):  # the source's seat may have been soft
            self.pelvis[run, 2] = self.pelvis[run, 2].clip(np.median(self.pelvis[run, 2]) - 0.01)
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
        hips = hips - sink[:, None, None] * Z
        knees = np.arccos(dot(self.limbs[:, LEGS, 0, :, 2], self.limbs[:, LEGS, 1, :, 2]).clip(-1, 1))
        self._reach(LEGS, hips, footing.unsnapped(hips, targets, knees, self.rig.limb_lengths[LEGS], self.rate))

    def place_hands(self) -> None:
        """Hands stay out of the floor, and on it where the source leans on them."""
        lows = self.limb_lows[:, ARMS, 2]
        leaning = ramp(self.source.joints[:, ARMS, 2:, 2].min(axis=2), 0.1, 0.05)
        drops = np.minimum(lows, lows.clip(None, 0.1) * leaning)
        if drops.any():
            self._reach(ARMS, self.joints[:, ARMS, 0], self.joints[:, ARMS, 2] - drops[..., None] * Z)

    def turn_elbows_out(self) -> None:
        """An elbow that points into the floor goes round the line from shoulder to wrist, away from the body."""
        depths = -self.limb_lows[:, ARMS, 1]
        if depths.max() < footing.SLACK:
            return
        shoulders, elbows, wrists = np.moveaxis(self.joints[:, ARMS, :3], 2, 0)
        line = unit(wrists - shoulders)
        point, down = across(elbows - shoulders, line), unit(across(-Z, line))
        aside = np.cross(line, down)
        leaning = dot(aside, unit(point) + unit(shoulders - shoulders[:, ::-1]))
        outward = np.sign((leaning * depths.clip(0)).sum(axis=0))  # one way for the whole clip, or the arm would flip
        angles, radii = np.arctan2(dot(point, aside), dot(point, down)), -length(point) * down[..., 2]
        wanted = outward * np.arccos((np.cos(angles) - depths / np.maximum(radii, 0.01)).clip(0, 1))
        turns = (wanted - angles) * ramp(depths, 0, 0.01) * ramp(radii, 0.03, 0.08) * (np.cos(angles) > 0)
        swivels = Rotation.from_rotvec((line * turns[..., None]).reshape(-1, 3)).as_matrix()
        self.limbs[:, ARMS, :2] = swivels.reshape(-1, 2, 1, 3, 3) @ self.limbs[:, ARMS, :2]
        self._pose()

    def lift_knees_and_elbows(self) -> None:
        """Where the trunk lies on the floor, swing upper bones up until their limbs are out of it."""
        for _ in range(3):
            lows = self.limb_lows.copy()
            lows[:, ARMS, 0] = np.inf  # shoulders stay where they are
            depths = (-lows.min(axis=2) - footing.SLACK / 2).clip(0)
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
        self.positions[..., 2] -= (lowest - lowest.clip(-footing.SLACK / 2, np.where(free, np.inf, footing.SLACK)))[
            :, None
        ]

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
        toes = limbs[:, LEGS, 2] @ about(1, -self.toe_bends)
        self.turns[:, rig.limb_bones[LEGS, 3]] = toes @ inverse(rig.limb_frames[LEGS, 2])

        self.positions = rig.positions(self.turns) + self.pelvis[:, None]
        self.joints = self.positions[:, rig.limb_bones]
        self.trunk_low, self.limb_lows = self.hull.undersides(self.turns, self.positions)
