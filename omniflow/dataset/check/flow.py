"""What must hold between two neighbouring frames."""

from collections.abc import Iterator

import numpy as np

from omniflow.camera import Camera
from omniflow.conventions import SEEN
from omniflow.dataset.check.movers import Movers, sample
from omniflow.dataset.check.still import LIMB, focal_length, rows_of_joints
from omniflow.dataset.check.votes import Vote

_OPPOSITE = {"forward": "backward", "backward": "forward"}


def flow_votes(camera: Camera, here: Movers, there: Movers, direction: str) -> Iterator[Vote]:
    flow, hidden = here.flow[direction], here.occluded[direction]
    targets = here.places + flow
    inward = targets + 0.05 * np.sign(camera.lens.centre - targets)  # spares those on the very rim
    gone = ~camera.lens.covers(*inward.T) | (inward < -0.5).any(axis=1)
    gone |= (inward > [camera.width - 0.5, camera.height - 0.5]).any(axis=1)
    yield Vote.of(f"{direction} flow leaves the picture, but is not marked occluded", ~hidden[gone], 0, 0)

    rows = sample(np.arange(len(flow)))
    flow, hidden, targets = flow[rows], hidden[rows], targets[rows]
    corners = there.rows_around(targets)
    same = there.owners(corners) == here.owners(rows)
    astray = ~same.any(axis=0)[here.interior(rows) & ~hidden]
    yield Vote.of(f"{direction} flow leads off its object's mask", astray, 0.03, 12)

    judged = np.flatnonzero(same.all(axis=0))
    back = there.flow[_OPPOSITE[direction]][corners[:, judged]]
    across, down = (targets[judged] % 1).T[..., None]
    upper, lower = back[::2] * (1 - across) + back[1::2] * across
    between = upper * (1 - down) + lower * down
    misses = np.hypot(*(flow[judged] + between).T)
    unevenness = np.hypot(*np.ptp(back, axis=0).T)
    returns = misses <= unevenness + 0.01
    fault = f"{direction} then {_OPPOSITE[direction]} flow does not return to the start"
    yield Vote.of(fault, ~returns[~hidden[judged]], 0.03, 12)
    smooth = unevenness < 0.5
    yield Vote.of(f"{direction} occlusion marks pixels that stay in view", hidden[judged][returns & smooth], 0.3, 12)
    covered = hidden[judged][smooth & (misses > 0.1 + 3 * unevenness)]
    yield Vote.of(f"{direction} occlusion misses pixels that get covered", ~covered, 0.4, 10)


def _turn(points: np.ndarray) -> float:
    """Roughly the angle by which the head, the shoulders or the hips turn between two frames."""
    across = points[:, [3, 5, 11]] - points[:, [4, 6, 12]]
    now, after = across / np.linalg.norm(across, axis=-1, keepdims=True)
    return float(np.linalg.norm(after - now, axis=-1).max())


def joint_votes(
    camera: Camera, here: Movers, there: Movers, keypoints: np.ndarray, points: np.ndarray
) -> Iterator[Vote]:
    """`keypoints` and `points` are (2, P, 17, 3): this frame's and the next one's."""
    flow, hidden = here.flow["forward"], here.occluded["forward"]
    distances = np.linalg.norm(points, axis=-1)
    for person, (now, after) in enumerate(keypoints.swapaxes(0, 1)):
        rows = rows_of_joints(here, person, now).max(axis=0)
        judged = (rows >= 0) & (now[:, 2] == SEEN) & (after[:, 2] == SEEN)
        pixels_a_metre = focal_length(camera) / distances[0, person]
        judged &= pixels_a_metre * LIMB > 1
        moves = (after - now)[judged, :2]
        lengths = np.hypot(*moves.T)
        misses = np.hypot(*(flow[rows[judged]] - moves).T)
        # The skin of a turning body does not move as the joints under it do.
        slip = LIMB * _turn(points[:, person]) * pixels_a_metre[judged]
        wrong = (misses > 0.35 * lengths + slip + 0.1)[lengths > 0.25 + 2 * slip]
        yield Vote.of(f"flow disagrees with the keypoints' motion of person {person}", wrong, 0.7, 4)

        if here.depth is not None and there.depth is not None and here.instances is not None:
            own = sample(np.flatnonzero((here.instances == person + 1) & ~hidden))
            rows = there.rows_at(np.rint(here.places[own] + flow[own]).astype(np.int64))
            arrived = there.owners(rows) == person + 1
            changes = there.depth[rows[arrived]] - here.depth[own[arrived]]
            expected = distances[1, person] - distances[0, person]
            margin = 0.05 + 2 / pixels_a_metre.min()
            wrong = (changes < expected.min() - margin) | (changes > expected.max() + margin)
            yield Vote.of(f"depth along the flow disagrees with the motion of person {person}", wrong, 0.5, 12)
