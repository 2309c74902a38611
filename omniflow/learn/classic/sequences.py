"""Distances between sequences of one length, each (N, length, features), and how they align."""

import numpy as np


def align(first: np.ndarray, second: np.ndarray, cyclic: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, the highest mean correlation of their frames, and the roll of the second that gives it.

    Only the pairs that are `cyclic`, (N, M) bool, may roll: a period can start anywhere.
    """
    first, second = (each / np.maximum(np.linalg.norm(each, axis=2, keepdims=True), 1e-9) for each in (first, second))
    length, flat = first.shape[1], second.reshape(len(second), -1)
    best, rolls = first.reshape(len(first), -1) @ flat.T, np.zeros(cyclic.shape, np.uint8)
    for roll in range(1, length if cyclic.any() else 1):
        correlations = np.roll(first, -roll, axis=1).reshape(len(first), -1) @ flat.T
        better = cyclic & (correlations > best)
        best[better], rolls[better] = correlations[better], roll
    return best / length, rolls


def median_hausdorff(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair, the median distance from a frame to the other's nearest, summed both ways. Order plays no part."""
    frames = second.reshape(-1, second.shape[2])
    lengths, rows = np.square(frames).sum(axis=1), []
    for own in first:
        squares = (np.square(own).sum(axis=1)[:, None] + lengths - 2 * own @ frames.T).reshape(
            len(own), len(second), -1
        )
        there, back = (np.sqrt(squares.min(axis=axis).clip(0)) for axis in (2, 0))
        rows.append(np.median(there, axis=0) + np.median(back, axis=1))
    return np.array(rows)
