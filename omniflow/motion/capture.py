"""Turn a BVH file into `Poses`, whatever its units, up axis, rest pose and bone rolls."""

from collections.abc import Mapping
from itertools import permutations, product

import numpy as np

from omniflow.config.mocap import JointRole
from omniflow.errors import InputError
from omniflow.motion.anatomy import Tree, find_anatomy
from omniflow.motion.bvh import Bvh
from omniflow.motion.contacts import grounded
from omniflow.motion.poses import ARMS, BALL, FLEX, LEG, LEGS, SPINE_SHARES, Poses
from omniflow.motion.rotations import X, Y, Z, across, dot, frame, inverse, length, mended, ramp, rotate, unit

AXES = {"+x": X, "+y": Y, "+z": Z, "-x": -X, "-y": -Y, "-z": -Z}
SAMPLES = 120  # frames from which a skeleton's build is learnt
Pose = tuple[np.ndarray, np.ndarray]  # every node's rotation and position
LEAD_IN = 12  # frames in which an added first pose is looked for
_SIGNED = [np.eye(3)[list(order)] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)]
_RIGHT_ANGLES = np.array([matrix for matrix in _SIGNED if np.linalg.det(matrix) > 0])


class Capture:
    """A file and what was learnt about its skeleton. Times are frames of the file."""

    def __init__(self, bvh: Bvh, joints: Mapping[JointRole, str], up_axis: str | None = None) -> None:
        self.bvh = bvh
        frames = len(bvh.values)
        tree = Tree(
            bvh,
            np.r_[np.arange(min(frames, LEAD_IN)), np.linspace(min(frames - 1, 1), frames - 1, SAMPLES).astype(int)],
        )
        anatomy = find_anatomy(tree, joints)
        self._limbs, self._head, self._spine = np.array(anatomy.limbs), anatomy.head, anatomy.spine
        leg = np.mean([tree.distance(hip, knee) + tree.distance(knee, ankle) for hip, knee, ankle in self._limbs[LEGS]])
        self.scale = LEG / leg  # metres for each of the file's units
        if min(tree.distance(*self._limbs[pair, 0]) for pair in (ARMS, LEGS)) < 0.02 * leg:
            raise InputError(f"{bvh.name}: the hips or the shoulders share one point; name them under mocap.joints")
        self.first = _first_real_frame(tree.positions[:-SAMPLES, self._limbs] * self.scale, bvh.fps)

        reference = self._reference_pose(tree)
        tree.rotations, tree.positions = tree.rotations[-SAMPLES:], tree.positions[-SAMPLES:]
        up = AXES[up_axis] if up_axis else self._up_axis(tree, reference)
        self._world = frame(up, Y if abs(up[1]) < 0.5 else X).T
        self._learn_trunk(tree, reference, up)
        self._learn_limbs(tree, reference, up)

    def poses(self, frames: np.ndarray, rate: float, supported: np.ndarray) -> Poses:
        """In evenly spaced `frames`, `rate` to a second."""
        tree = Tree(self.bvh, frames)
        rotations, positions = self._world @ tree.rotations, tree.positions @ self._world.T * self.scale
        spine_frames = rotations[:, self._trunk_joints] @ self._trunk_frames
        trunk = mended(np.einsum("pj,tjab->tpab", self._trunk_shares, spine_frames))

        joints = positions[:, self._limbs]
        bones = unit(np.diff(joints, axis=2))
        # A bent limb shows its own hinge; a straight one takes that of its upper bone.
        expected = rotate(rotations[:, self._limbs[:, 0]], self._hinges)
        shown = FLEX[:, None] * np.cross(bones[:, :, 0], bones[:, :, 1])
        hinges = expected + 6 * ramp(dot(shown, expected), 0.1, 0.5)[..., None] * shown
        ends = rotations[:, self._end_joints] @ self._end_frames
        limbs = np.concatenate([frame(-bones, hinges[:, :, None]), ends[:, :, None]], axis=2)
        tips = joints[:, :, 2] + rotate(ends, np.array([-0.09 * Z, -0.09 * Z, BALL, BALL]))
        spine = np.stack(
            [joints[:, LEGS, 0].mean(axis=1), joints[:, ARMS, 0].mean(axis=1), positions[:, self._head]], 1
        )
        return grounded(trunk, limbs, spine, np.concatenate([joints, tips[:, :, None]], axis=2), supported, rate)

    def _stance(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For (..., nodes, 3) positions: the body's frame, and how nearly it stands straight (1 at best)."""
        limbs = positions[..., self._limbs, :]
        shoulders, hips = limbs[..., ARMS, 0, :], limbs[..., LEGS, 0, :]
        trunk = unit(shoulders.mean(axis=-2) - hips.mean(axis=-2))
        legs = unit(-np.diff(limbs[..., LEGS, :, :], axis=-2))
        left = unit(hips[..., 0, :] - hips[..., 1, :])
        square = dot(left, unit(shoulders[..., 0, :] - shoulders[..., 1, :]))
        straight = np.minimum(dot(legs, trunk[..., None, None, :]).min(axis=(-1, -2)), square)
        return frame(trunk + legs.mean(axis=(-2, -3)), left), straight

    def _reference_pose(self, tree: Tree) -> Pose | None:
        """Rotations and positions of a pose made to be neutral: an added first frame, or else the rest pose."""
        if self.first and self._stance(tree.positions[0])[1] > 0.9:
            return tree.rotations[0], tree.positions[0]
        rest = tree.offsets.copy()
        for node, parent in enumerate(tree.parents[1:], 1):
            rest[node] += rest[parent]
        return (np.tile(np.eye(3), (len(rest), 1, 1)), rest) if self._stance(rest)[1] > 0.8 else None

    def _up_axis(self, tree: Tree, reference: Pose | None) -> np.ndarray:
        """The axis along which the body stands at times, and keeps to one floor, which is likely near zero."""
        axes = np.array(list(AXES.values()))
        body, _ = self._stance(tree.positions)
        lowest = (tree.positions[:, [*self._limbs.ravel(), self._head]] @ axes.T).min(axis=1) * self.scale
        scores = np.quantile(body[..., 2] @ axes.T, 0.95, axis=0).clip(0) + np.array([0, 0.45, 0.4, 0, 0, 0])
        scores -= 1.5 * lowest.std(axis=0).clip(0, 0.6) + 0.6 * np.abs(np.median(lowest, axis=0) - 0.05).clip(0, 0.9)
        if reference is not None:
            scores += 0.25 * axes @ self._stance(reference[1])[0][:, 2]
        return axes[scores.argmax()]

    def _learn_trunk(self, tree: Tree, reference: Pose | None, up: np.ndarray) -> None:
        self._trunk_joints = [*self._spine, self._head]
        if reference is not None:
            rotations, positions = reference
            self._trunk_frames = inverse(rotations[self._trunk_joints]) @ _squared(self._stance(positions)[0], 15)
        else:  # bones lie along their own axes: learn which ones from the frames that stand straightest
            body, straight = self._stance(tree.positions)
            best = np.argsort(-straight - body[..., 2] @ up, kind="stable")[: SAMPLES // 5]
            local = inverse(tree.rotations[best][:, self._trunk_joints]) @ body[best, None]
            self._trunk_frames = _squared(mended(local.mean(axis=0)), 30)
            positions = tree.positions[best[0]]
        # Each of our four trunk parts takes the source's bones by how much of it they cover.
        hips, shoulders = (positions[self._limbs[pair, 0]].mean(axis=0) for pair in (LEGS, ARMS))
        heights = (
            (positions[self._spine] - hips) @ (shoulders - hips) / max(dot(shoulders - hips, shoulders - hips), 1e-12)
        )
        edges = np.r_[0, np.maximum.accumulate(heights[1:].clip(0, 1)), 1]
        overlaps = np.minimum(SPINE_SHARES[1:, None], edges[1:]) - np.maximum(SPINE_SHARES[:-1, None], edges[:-1])
        self._trunk_shares = np.zeros((5, len(self._trunk_joints)))
        self._trunk_shares[1:3, :-1] = overlaps[1:3].clip(0)
        self._trunk_shares[[0, 3, 4], [0, -2, -1]] = 1

    def _learn_limbs(self, tree: Tree, reference: Pose | None, up: np.ndarray) -> None:
        bones = unit(np.diff(tree.positions[:, self._limbs], axis=2))
        to_upper = inverse(tree.rotations[:, self._limbs[:, 0]])
        shown = rotate(to_upper, FLEX[:, None] * np.cross(bones[:, :, 0], bones[:, :, 1]))
        body, straight = self._stance(tree.positions)
        if reference is None:  # as if elbows and knees bent in the body's own forward direction
            guess = rotate(to_upper, np.cross(body[:, None, :, 0], bones[:, :, 0])).mean(axis=0)
        else:
            rotations, positions = reference
            uppers = unit(positions[self._limbs[:, 1]] - positions[self._limbs[:, 0]])
            guess = rotate(inverse(rotations[self._limbs[:, 0]]), np.cross(self._stance(positions)[0][:, 0], uppers))
        bent = ramp(length(shown), 0.2, 0.6)[..., None]
        self._hinges = unit((bent * shown).mean(axis=0) + 0.01 * unit(guess))

        hands = [self._learn_hand(tree, side, reference) for side in range(2)]
        upright = (body[..., 2] @ up > 0.8) & (straight > 0.3)
        feet = [self._learn_foot(tree, side, reference, up, upright) for side in range(2)]
        self._end_joints = [joint for joint, _ in hands] + list(self._limbs[LEGS, 2])
        self._end_frames = np.array([*(local for _, local in hands), *feet])

    def _learn_hand(self, tree: Tree, side: int, reference: Pose | None) -> tuple[int, np.ndarray]:
        """The joint that turns the hand, and the hand's frame within it."""
        _, elbow, wrist = self._limbs[side]
        knuckles = _next_points(tree, wrist, 0.15 * tree.distance(elbow, wrist))
        thumbs = [node for node in knuckles if tree.named("thumb", tree.branch(wrist, node)) is not None]
        fingers = [node for node in knuckles if node not in thumbs]
        joint = wrist
        if len(fingers) == 1 and tree.distance(tree.parents[fingers[0]], wrist) == 0:
            joint = tree.parents[fingers[0]]  # CMU's wrist only twists, and a second joint in its place flexes

        # In motion, fingers are curled or (CMU's thumbs) plain noise.
        rotations, positions = (tree.rotations, tree.positions) if reference is None else (x[None] for x in reference)

        def local(nodes: list[int], origin: int = wrist, within: int = joint) -> np.ndarray:
            offsets = positions[:, nodes].mean(axis=1) - positions[:, origin]
            return unit(rotate(inverse(rotations[:, within]), offsets).mean(axis=0))

        along = local(fingers) if fingers else local([wrist], elbow, elbow)
        index, little = (tree.named(pattern, fingers) for pattern in ("index", "pinky|little"))
        if index is not None and little is not None:
            thumbward = local([index]) - local([little])
        elif thumbs and length(across(local(thumbs), along)) > 0.2:
            thumbward = local(thumbs)
        else:  # joints along a limb share their axes, so the hand is taken to be untwisted at rest
            return joint, frame(-along, self._hinges[side])
        return joint, frame(-along, np.cross(thumbward, along))

    def _learn_foot(
        self,
        tree: Tree,
        side: int,
        reference: Pose | None,
        up: np.ndarray,
        upright: np.ndarray,
    ) -> np.ndarray:
        """The foot's frame within its joint. Rest poses often point the toes, so flat is learnt from standing."""
        _, knee, ankle = self._limbs[2 + side]
        to_foot = inverse(tree.rotations[:, ankle])
        heights = tree.positions[:, self._limbs[LEGS, 2]] @ up * self.scale
        shins = unit(tree.positions[:, knee] - tree.positions[:, ankle])
        standing = upright & (heights[:, side] < heights.min(axis=1) + 0.03) & (shins @ up > 0.9)
        if standing.any():
            standing &= heights[:, side] <= np.quantile(heights[standing, side], 0.6)
            sole = np.median(to_foot[standing] @ up, axis=0)
        elif reference is not None:
            sole = reference[0][ankle].T @ self._stance(reference[1])[0][:, 2]
        else:
            sole = rotate(to_foot, shins).mean(axis=0)
        toes = _next_points(tree, ankle, 0.2 * tree.distance(knee, ankle))
        hinge = rotate(to_foot @ tree.rotations[:, self._limbs[2 + side, 0]], self._hinges[2 + side]).mean(axis=0)
        forward = [rotate(to_foot, tree.positions[:, toe] - tree.positions[:, ankle]).mean(axis=0) for toe in toes]
        lefts = [np.cross(unit(sole), unit(direction)) for direction in forward]
        lefts = [left for left in lefts if left @ hinge > 0.2]  # not heels
        return frame(sole, np.mean(lefts, axis=0) if lefts else hinge)


def _first_real_frame(limbs: np.ndarray, fps: float) -> int:
    """Past an added first pose, such as CMU's T-pose. The Daz conversion smooths that one into the next 0.05 s."""
    steps = length(np.diff(limbs, axis=0)).mean(axis=(1, 2))
    blended = min(max(round(0.05 * fps), 1), len(steps) - 1)
    if blended < 1 or steps[0] < max(0.06, 3 * np.median(steps[blended:])):
        return 0
    return 1 if steps[1] < steps[0] / 3 else blended


def _squared(rotations: np.ndarray, degrees: float) -> np.ndarray:
    """Snapped to the coordinate axes where they are that near."""
    traces = np.einsum("...ab,kab->...k", rotations, _RIGHT_ANGLES)
    near = traces.max(axis=-1) > 1 + 2 * np.cos(np.radians(degrees))
    return np.where(near[..., None, None], _RIGHT_ANGLES[traces.argmax(axis=-1)], rotations)


def _next_points(tree: Tree, joint: int, distance: float) -> list[int]:
    """On each branch below `joint`, the first node that is at least `distance` from it."""
    found, waiting = [], tree.children(joint)
    while waiting:
        node = waiting.pop(0)
        if tree.distance(joint, node) >= distance:
            found.append(node)
        else:
            waiting += tree.children(node)
    return found
