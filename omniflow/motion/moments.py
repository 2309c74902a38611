"""Find the moments of an action in a file that no catalogue describes."""

import numpy as np

from omniflow.motion.performance import SUPPORTS
from omniflow.motion.poses import ANKLE_HEIGHT, ARMS, LEG, Poses
from omniflow.motion.rotations import length, runs, smooth, velocity

STEADY_ACTIONS = ("walk", "walk_old_man", "brooming", "cleaning_windows", "push_object", "pull_object", "stand_idle")
TWO_PART_ACTIONS = ("down_and_get_up", "sit_and_stand_up")
STANDING_HIPS = LEG + ANKLE_HEIGHT
MARGIN = 1.5  # seconds of an action before its first key and after its last


def find_keys(poses: Poses, rate: float, action: str) -> list[int]:
    """Frames that a clip must hold. None for a steady action, or an unknown one that goes on all through the file."""
    if action in STEADY_ACTIONS or len(poses) < 3:
        return []
    head = smooth(poses.spine[:, 2, 2], 0.1 * rate)
    rising = velocity(head, rate)
    lowest = int(head.argmin())
    if action in TWO_PART_ACTIONS and 0 < lowest < len(poses) - 1:
        return [int(rising[:lowest].argmin()), lowest + int(rising[lowest:].argmax())]
    if action.startswith("upbend"):
        return [lowest]
    if action.startswith("turn_"):
        turning = smooth(velocity(poses.heading, rate), 0.4 * rate)
        if {"left", "right"} & set(action.split("_")):
            return [int((-turning if "right" in action else turning).argmax())]
        if np.ptp(poses.heading) > np.pi / 4:  # turn_around, either way; not turn_page
            return [int(np.abs(turning).argmax())]
    if action == "drinking":
        return [int(smooth(length(poses.joints[:, ARMS, 3] - poses.spine[:, 2:]).min(axis=1), 0.2 * rate).argmin())]
    if action == "up_from_ground":
        return [int(np.argmax((head > head[lowest] + 0.4 * np.ptp(head[lowest:])) & (np.arange(len(head)) >= lowest)))]
    if np.ptp(head) > 0.6:  # a fall, or lying down
        return [int(rising.argmin())]
    activity = smooth(length(velocity(poses.points, rate)).mean(axis=1), 0.4 * rate)
    return [int(activity.argmax())] if activity.max() > 2.5 * np.quantile(activity, 0.3) else []


def find_rest(poses: Poses, rate: float, action: str) -> slice | None:
    """The longest stay on the seat, on the bed or (for down_and_get_up) on the floor."""
    hips = poses.spine[:, 0, 2]
    if action in SUPPORTS:
        slow = length(velocity(smooth(poses.spine[:, 0], 0.05 * rate), rate)) < 0.15
        perched = slow & (hips < STANDING_HIPS - 0.12) & (hips > 0.25)
        if not perched.any():
            return None
        resting = np.abs(hips - np.median(hips[perched])) < 0.04
    elif action == "down_and_get_up":
        resting = poses.spine[..., 2].max(axis=1) < poses.spine[..., 2].max(axis=1).min() + 0.08
    else:
        return None
    return max(runs(resting), key=lambda run: run.stop - run.start, default=None)
