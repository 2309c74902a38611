"""The broom, the cup and the window cloth."""

import numpy as np

from omniflow.geometry.mesh import join
from omniflow.geometry.mover import Mover
from omniflow.motion.performance import Performance
from omniflow.motion.rotations import X, Z, about, dot, frame, length, mix, ramp, unit
from omniflow.people.props import models
from omniflow.people.props.figure import LEVEL, PALM, THUMB, Figure, Staging, ahead, rigid, solid

_BROOM_SOCKET = 0.08  # the height at which the handle meets the head
_LONGEST_HANDLE = 1.45


def broom(figure: Figure, rng: np.random.Generator) -> Staging:
    """The handle follows the line through both fists, steepened where it would not reach the floor."""
    fists, facing = figure.fists, figure.facing("Spine1")
    middle, between = fists.mean(1), fists[:, 0] - fists[:, 1]
    # Down and away from the body is toward the head; a slow average keeps the hands from swapping places.
    lower = np.tanh(20 * figure.smoothed(dot(between, 0.5 * facing - Z), 0.6))
    line = figure.smoothed(lower[:, None] * between + 0.04 * (0.6 * facing - Z), 0.1)
    drop = np.maximum(middle[:, 2] - _BROOM_SOCKET, 0.05)
    longest = np.maximum(_LONGEST_HANDLE - length(between) / 2 - 0.06, drop + 0.01)
    run = np.minimum(drop * length(line * LEVEL) / np.maximum(-line[:, 2], 0.01), np.sqrt(longest**2 - drop**2))
    socket = _clear_of_feet(figure, middle + run[:, None] * unit(line * LEVEL) - drop[:, None] * Z, facing)
    up = unit(middle - socket)
    span = float(np.clip(dot(fists - socket[:, None], up[:, None]).max() + 0.05, 1.0, _LONGEST_HANDLE))
    up = _clear_of_body(figure, socket, up, span, facing)
    for side in (0, 1):
        figure.turn_hand(side, THUMB, up * np.sign(dot(figure.hand_axis(side, THUMB), up).mean()))
        along = np.clip(dot(figure.fists[:, side] - socket, up), 0.2, span - 0.03)
        figure.reach(side, socket + along[:, None] * up, within=0.35)

    head, handle = models.broom(span, rng)
    heading = ahead(figure.smoothed((socket - figure.pelvis) * LEVEL, 0.3))
    poses = np.stack([rigid(heading, socket * LEVEL), rigid(frame(up, heading[..., 1] + up * LEVEL), socket)], axis=1)
    weights = np.repeat(np.eye(2), [len(head.vertices), len(handle.vertices)], axis=0)
    return Staging((Mover("broom", join([head, handle]), weights, poses),))


def cup(figure: Figure, rng: np.random.Generator) -> Staging:
    """Upright, but tipped with its rim at the lips as the hand comes near them."""
    side, mesh = _drinking_side(figure.performance), models.cup(rng)
    half = mesh.vertices[:, 2].max() / 2
    nose = figure.avatar.body.keypoints[0]
    lips, sipping = (
        figure.carried("Head", nose + offset) for offset in ((0, 0.012, -0.022), (0, -half + 0.012, -0.034))
    )
    gap = length(figure.fists[:, side] - sipping)
    closest = min(gap.min(), 0.2)  # mimed drinking often stops short of the mouth
    near = figure.smoothed(ramp(gap, closest + 0.2, closest + 0.04), 0.04)
    up = unit(mix(np.tile(Z, (figure.frames, 1)), unit(lips - sipping), near))
    figure.turn_hand(side, THUMB, up)
    in_palm = 0.018 * figure.hand_axis(side, PALM)
    figure.reach(side, mix(figure.fists[:, side], sipping - in_palm, near), within=0.3)
    poses = rigid(frame(up, figure.facing("Head") @ about(2, np.pi / 2).T), figure.fists[:, side] + in_palm - half * up)
    return Staging((solid("cup", mesh, poses, figure.frames),))


def window_cloth(figure: Figure, rng: np.random.Generator) -> Staging:
    """The glass is the upright plane that the wiping hand keeps closest to, with the whole body on one side of it."""
    side = _wiping_side(figure.performance)
    surface, places = figure.surface()
    hand = figure.fists[:, side]
    raised = hand[:, 2] >= min(hand[:, 2].max(), figure.pelvis[:, 2].mean() + 0.15)
    normals = about(2, np.radians(np.arange(-60, 61, 5))) @ unit(figure.facing("Spine1").mean(0))
    body = surface[::3, np.abs(places[:, 0]) < 0.25].reshape(-1, 3)
    depths = hand[raised] @ normals.T
    glass = np.maximum(np.percentile(depths, 60, axis=0), (body @ normals.T).max(0) + 0.02)
    best = (np.abs(depths - glass).mean(0) + 0.02 * np.linspace(-1, 1, len(normals)) ** 2).argmin()
    normal, plane = normals[best], glass[best] + 0.05

    figure.turn_hand(side, PALM, np.tile(normal, (figure.frames, 1)))
    for arm in (0, 1):  # the wiping hand goes to the glass; the other only keeps out of it
        on_arm = places[:, 0] * (1 - 2 * arm) > 0.25
        gap = plane - 0.012 - (figure.surface()[0][:, on_arm] @ normal).max(1)
        wiping = (arm == side) * ramp(hand[:, 2] - figure.pelvis[:, 2], 0, 0.2) * ramp(gap, 0.45, 0.3)
        figure.reach(arm, figure.fists[:, arm] + np.minimum(gap, gap * wiping)[:, None] * normal, within=1)
    hand, depths = figure.fists[:, side], figure.surface()[0] @ normal
    foremost = depths[:, places[:, 0] * (1 - 2 * side) > 0.38].max(1)
    centre = hand + (np.minimum(foremost + 0.012, plane) - hand @ normal)[:, None] * normal
    cloth = solid("cloth", models.cloth(rng), rigid(frame(-normal, Z + X), centre), figure.frames)
    plane = max(plane, depths.max() + 0.008)
    middle = (hand[raised].min(0) + hand[raised].max(0)) / 2 * LEVEL
    return Staging((cloth,), window=rigid(ahead(normal), middle + (plane - middle @ normal) * normal))


def _clear_of_body(figure: Figure, socket: np.ndarray, up: np.ndarray, span: float, facing: np.ndarray) -> np.ndarray:
    """A mimed handle often runs through the chest or the head. This is its direction, leaned away from them."""
    for bone, lift, radius in (("LowerBack", 0, 0.19), ("Spine", 0, 0.18), ("Spine1", 0, 0.16), ("Head", 0.05, 0.14)):
        centre = figure.carried(bone, figure.rest(bone) + np.array([0, -0.03, lift]))
        along = np.clip(dot(centre - socket, up), 0.5, span)
        away = socket + along[:, None] * up - centre
        lean = (np.maximum(radius - length(away), 0) / along)[:, None] * unit(away * LEVEL + 0.08 * facing)
        up = unit(up + 1.2 * figure.smoothed(lean, 0.06))
    return up


def _clear_of_feet(figure: Figure, socket: np.ndarray, facing: np.ndarray) -> np.ndarray:
    """The broom's head, moved forward wherever it would stand on or behind the feet."""
    toes = np.stack([figure.joint(f"{side}ToeBase") for side in ("Left", "Right")])
    offsets = (socket - toes) * LEVEL
    forward = dot(offsets, facing)
    needed = (np.maximum(0.2 - forward, 0) * ramp(length(offsets - forward[..., None] * facing), 0.45, 0.25)).max(0)
    return figure.smoothed(socket + needed[:, None] * facing, 0.06)


def _drinking_side(performance: Performance) -> int:
    poses = performance.poses
    return int(length(poses.joints[:, :2, 3] - poses.spine[:, 2:]).min(0).argmin())


def _wiping_side(performance: Performance) -> int:
    """The hand that is up and moving."""
    poses = performance.poses
    hands = poses.joints[:, :2, 3] - poses.spine[:, :1]
    travel = length(np.diff(hands, axis=0, prepend=hands[:1])) + 0.002
    return int((travel * ramp(hands[..., 2], -0.1, 0.5)).sum(0).argmax())
