"""Joining the people of single frames into tracks."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from omniflow.errors import InputError

LONGEST_GAP = 2.0  # seconds for which someone may be lost, and keep their id
_MOST_PEOPLE = 200  # in one frame
_REACH, _SPEED, _FARTHEST = 0.5, 2.0, 2.0  # body sizes: at once, for each second that passes, and at most
_MEMORY = 0.15  # seconds over which a velocity is averaged
_NO_MATCH = 1e6


@dataclass(frozen=True, eq=False)
class Track:
    id: str
    frames: np.ndarray  # (N,) ascending
    keypoints: np.ndarray  # (N, 17, 3): x, y and a weight

    def over(self, frames: range) -> np.ndarray:
        """(len(frames), 17, 3): the nearest sighting within half a step of each frame, or else 0."""
        wanted = np.array(frames)
        nearest = self.nearest(wanted)
        close = np.abs(self.frames[nearest] - wanted) <= frames.step / 2
        return self.keypoints[nearest] * close[:, None, None]

    def nearest(self, frames: np.ndarray) -> np.ndarray:
        after = np.searchsorted(self.frames, frames).clip(max=len(self.frames) - 1)
        before = np.maximum(after - 1, 0)
        return np.where(frames - self.frames[before] <= self.frames[after] - frames, before, after)

    def visits(self, fps: float) -> list[range]:
        """The stretches of frames that have no long gap. The last sighting lasts as long as the usual one."""
        gaps = np.diff(self.frames)
        long = gaps > LONGEST_GAP * fps
        usual = int(np.median(gaps[~long])) if not long.all() else 1
        return [range(part[0], part[-1] + usual) for part in np.split(self.frames, np.flatnonzero(long) + 1)]


def tracks_of(frames: np.ndarray, keypoints: np.ndarray, ids: list[str] | None, fps: float) -> list[Track]:
    """Rows are in the order of `frames`, and each has a joint. Without `ids`, people are numbered as they appear."""
    rows = defaultdict[str, list[int]](list)
    for row, name in enumerate(ids or map(str, _follow(frames, keypoints, fps) + 1)):
        rows[name].append(row)
    return [Track(name, frames[own], keypoints[own].astype(np.float32)) for name, own in rows.items()]


def apart(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(A, 17, 3) and (B, 17, 3) -> (A, B): the mean distance of the joints that both have, in body sizes."""
    (centres, sizes), (other_centres, other_sizes) = _bodies(first), _bodies(second)
    both = (first[:, None, :, 2] > 0) & (second[..., 2] > 0)
    total = (np.linalg.norm(first[:, None, :, :2] - second[..., :2], axis=-1) * both).sum(axis=-1)
    count = both.sum(axis=-1)
    distance = np.where(count, total / np.maximum(count, 1), np.linalg.norm(centres[:, None] - other_centres, axis=-1))
    return distance / np.maximum(np.maximum(sizes[:, None], other_sizes), 1)


def _bodies(keypoints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places = np.where(keypoints[..., 2:] > 0, keypoints[..., :2], np.nan)
    low, high = np.fmin.reduce(places, axis=1), np.fmax.reduce(places, axis=1)
    return (low + high) / 2, np.linalg.norm(high - low, axis=1)


def _follow(frames: np.ndarray, keypoints: np.ndarray, fps: float) -> np.ndarray:
    """Each row's person: the best one-to-one match with where the people seen lately should be by now."""
    person, velocity = np.zeros(len(frames), int), np.zeros((len(frames), 3))
    latest, people = np.zeros(0, int), 0  # the last row of everyone who is still followed
    for frame, start, count in zip(*np.unique(frames, return_index=True, return_counts=True), strict=True):
        if count > _MOST_PEOPLE:
            raise InputError(f"frame {frame} has {count} people; at most {_MOST_PEOPLE} can be tracked")
        rows = np.arange(start, start + count)
        latest = latest[frame - frames[latest] <= LONGEST_GAP * fps][-2 * _MOST_PEOPLE :]
        waited = (frame - frames[latest])[:, None] / fps
        expected = keypoints[latest] + (velocity[latest] * np.minimum(waited, 1))[:, None]
        costs = apart(expected, keypoints[rows])
        costs[costs > np.minimum(_REACH + _SPEED * waited, _FARTHEST)] = _NO_MATCH
        old, new = linear_sum_assignment(np.minimum(costs + waited / 20, _FARTHEST + 1))
        old, new = (each[costs[old, new] < _NO_MATCH] for each in (old, new))

        before, now = latest[old], rows[new]
        both = (keypoints[before, :, 2:] > 0) & (keypoints[now, :, 2:] > 0)
        moved = ((keypoints[now] - keypoints[before]) * both).sum(axis=1) / np.maximum(both.sum(axis=1), 1) * [1, 1, 0]
        velocity[now] = (velocity[before] * _MEMORY + moved) / (_MEMORY + waited[old])
        person[now] = person[before]
        arrivals = np.delete(rows, new)
        person[arrivals] = people + np.arange(len(arrivals))
        latest, people = np.r_[np.delete(latest, old), rows], people + len(arrivals)
    return person
