"""Vectors and rotation matrices of any leading shape, and signals along the first axis."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d

X, Y, Z = np.eye(3)


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", a, b)


def length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Zero stays zero."""
    return vectors / np.maximum(length(vectors), 1e-12)[..., None]


def across(vectors: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """The part of `vectors` at right angles to the unit vector `axis`."""
    return vectors - dot(vectors, axis)[..., None] * axis


def rotate(rotations: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.einsum("...ij,...j->...i", rotations, vectors)


def inverse(rotations: np.ndarray) -> np.ndarray:
    return rotations.swapaxes(-1, -2)


def about(axis: int, radians: ArrayLike) -> np.ndarray:
    """Rotations about X (0), Y (1) or Z (2)."""
    cos, sin = np.cos(radians), np.sin(radians)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.zeros((*np.shape(cos), 3, 3))
    matrices[..., axis, axis] = 1
    matrices[..., a, a] = matrices[..., b, b] = cos
    matrices[..., b, a], matrices[..., a, b] = sin, -sin
    return matrices


def frame(up: np.ndarray, left: np.ndarray) -> np.ndarray:
    """The rotation that takes Z to `up`, and Y as near to `left` as it can. Degenerate input still gives one."""
    z = unit(up + 1e-10 * Z)
    y = unit(across(left + np.array([1e-9, 3e-9, 2e-9]), z))
    return np.stack([np.cross(y, z), y, np.broadcast_to(z, y.shape)], axis=-1)


def mended(matrices: np.ndarray) -> np.ndarray:
    """Rotations again, after matrices were mixed linearly."""
    return frame(matrices[..., 2], matrices[..., 1])


def swing(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The shortest rotation from one unit vector to another: two reflections."""
    half = unit(start + end + 1e-9)

    def mirror(normal: np.ndarray) -> np.ndarray:
        return np.eye(3) - 2 * normal[..., :, None] * normal[..., None, :]

    return mirror(half) @ mirror(start)


def bend(root: np.ndarray, target: np.ndarray, upper: ArrayLike, lower: ArrayLike, hinge: np.ndarray) -> np.ndarray:
    """Two-bone IK: (..., 2, 3) unit directions of bones that reach for `target`, flexing positively about `hinge`."""
    upper, lower = np.asarray(upper), np.asarray(lower)
    line = unit(target - root)
    reach = np.clip(length(target - root), np.abs(upper - lower) + 0.02, (upper + lower) * 0.99999)
    along = (upper**2 - lower**2 + reach**2) / (2 * reach)
    out = np.sqrt(np.maximum(upper**2 - along**2, 0))
    middle = along[..., None] * line + out[..., None] * unit(np.cross(line, hinge))
    return unit(np.stack([middle, reach[..., None] * line - middle], axis=-2))


def ramp(values: ArrayLike, zero: ArrayLike, one: ArrayLike) -> np.ndarray:
    """A smooth step from 0 at `zero` to 1 at `one`; either may be the larger."""
    share = np.clip((np.asarray(values) - zero) / (np.asarray(one) - zero), 0, 1)
    return share * share * (3 - 2 * share)


def mix(a: np.ndarray, b: np.ndarray, share: ArrayLike) -> np.ndarray:
    """`share` covers the leading axes."""
    share = np.asarray(share)
    return a + (b - a) * share.reshape(share.shape + (1,) * (max(a.ndim, b.ndim) - share.ndim))


def smooth(signal: np.ndarray, frames: float) -> np.ndarray:
    return gaussian_filter1d(signal.astype(float), frames, axis=0, mode="nearest")


def velocity(signal: np.ndarray, rate: float) -> np.ndarray:
    return np.gradient(signal, axis=0) * rate if len(signal) > 1 else np.zeros_like(signal)


def runs(flags: np.ndarray) -> list[slice]:
    edges = np.flatnonzero(np.diff(np.r_[False, flags, False]))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]


def bridged(signal: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Straight lines through the frames that are not `known`; the first and last known values are held."""
    if not known.any():
        return signal
    frames = np.arange(len(signal))
    columns = signal.reshape(len(signal), -1)[known].T
    return np.stack([np.interp(frames, frames[known], column) for column in columns], axis=1).reshape(signal.shape)
