"""Linear maps of frames that tell actions apart. Sequences are (N, length, features), and a map's columns its axes."""

import numpy as np
from scipy.linalg import eigh

from omniflow.learn.classic.sequences import align


def principal_axes(frames: np.ndarray, count: int) -> np.ndarray:
    """Of centred frames, (N, features)."""
    return _leading(frames.T @ frames, None, count)


def lda_axes(sequences: np.ndarray, labels: np.ndarray, count: int, shrinkage: float) -> np.ndarray:
    """Fisher's, with each frame as a sample of its action. There are fewer of them than actions."""
    means = np.array([sequences[labels == label].mean(axis=(0, 1)) for label in range(labels.max() + 1)])
    within = (sequences - means[labels, None]).reshape(-1, sequences.shape[2])
    between = means[labels] - sequences.mean(axis=(0, 1))
    return _leading(between.T @ between, _shrunk(within.T @ within, shrinkage), min(count, len(means) - 1))


def discriminant_axes(
    sequences: np.ndarray, labels: np.ndarray, repeats: np.ndarray, count: int, shrinkage: float
) -> np.ndarray:
    """Along these, the aligned frames of one action differ least, and those of two actions most."""
    rolls, same = align(sequences, sequences, repeats[:, None] | repeats)[1], labels[:, None] == labels
    between, within = (difference_scatter(sequences, pairs, rolls) for pairs in (~same, same))
    return _leading(between, _shrunk(within, shrinkage), count)


def difference_scatter(sequences: np.ndarray, pairs: np.ndarray, rolls: np.ndarray) -> np.ndarray:
    """The sum of d dᵀ over the differences d between the frames of the aligned pairs, without forming them."""
    frames, flat = sequences.reshape(-1, sequences.shape[2]), sequences.reshape(len(sequences), -1)
    uses = np.repeat(pairs.sum(axis=0) + pairs.sum(axis=1), sequences.shape[1])
    partners = np.zeros(sequences.shape)
    for roll in np.unique(rolls[pairs]):
        chosen = (pairs & (rolls == roll)).astype(sequences.dtype)
        partners += np.roll((chosen @ flat).reshape(sequences.shape), roll, axis=1)
    cross = frames.T @ partners.reshape(frames.shape)
    return (frames.T * uses) @ frames - cross - cross.T


def _shrunk(scatter: np.ndarray, shrinkage: float) -> np.ndarray:
    return scatter + (shrinkage * np.trace(scatter) / len(scatter) + 1e-6) * np.eye(len(scatter))


def _leading(spread: np.ndarray, against: np.ndarray | None, count: int) -> np.ndarray:
    axes = eigh(spread, against, subset_by_index=(max(len(spread) - count, 0), len(spread) - 1))[1][:, ::-1]
    return (axes / np.linalg.norm(axes[:, 0])).astype(np.float32)
