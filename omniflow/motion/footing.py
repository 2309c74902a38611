"""Keep planted feet from sliding, on a body whose proportions differ from the source's."""

import numpy as np
from scipy.ndimage import distance_transform_edt, maximum_filter1d
from scipy.spatial.transform import Rotation

from omniflow.motion.poses import BALL, HEEL
from omniflow.motion.rotations import Z, bridged, inverse, length, mended, mix, ramp, rotate, runs, smooth, swing, unit

SLACK = 0.005  # metres
FADE = 0.5  # seconds over which a correction dies away, once its foot has left the floor


def pitch(feet: np.ndarray) -> np.ndarray:
    """Radians by which the toes point down."""
    return np.arctan2(-feet[..., 2, 0], feet[..., 2, 2])


def settled(feet: np.ndarray, still: np.ndarray, rate: float) -> np.ndarray:
    """(T, 2, 3, 3) foot rotations that are flat where they nearly were, and do not tremble where they are still."""
    feet = feet.copy()
    for side in range(2):
        source, wanted = feet[:, side], feet[:, side].copy()
        for run in runs(still[:, side]):
            wanted[run] = mended(source[run].mean(axis=0))
        normals = wanted[..., 2]
        level = ramp(np.arccos(normals[:, 2].clip(-1, 1)), np.radians(20), np.radians(10))
        wanted = swing(normals, unit(mix(normals, Z, level))) @ wanted
        change = Rotation.from_matrix(wanted @ inverse(source)).as_rotvec()
        change = _carried(change * still[:, side, None], still[:, side], rate)
        feet[:, side] = Rotation.from_rotvec(change).as_matrix() @ source
    return feet


def rolling(feet: np.ndarray, balls: np.ndarray) -> np.ndarray:
    """(T, 2, 2) how far each ankle travels from the frame before, if its foot rolls on heel or ball without slip.

    `balls` are the (2, 3) toe joints, from the ankles and in the feet's frames. A flat foot pivots on its middle.
    """
    heels = HEEL * balls[:, :1] / BALL[0]
    pivots = mix(balls[None], heels[None], ramp(pitch(feet), 0.04, -0.04))
    steps = np.zeros((len(feet), 2, 2))
    steps[1:] = rotate(feet[:-1] - feet[1:], (pivots[1:] + pivots[:-1]) / 2)[..., :2]
    return steps


def pelvis_path(
    path: np.ndarray, ankles: np.ndarray, rolls: np.ndarray, bearing: np.ndarray, rate: float
) -> np.ndarray:
    """(T, 2) the source's `path`, changed to suit the stride of this body's own legs. `ankles` are from the pelvis."""
    slips = np.diff(path[:, None] + ankles, axis=0) - rolls[1:]
    holds = bearing[1:] & bearing[:-1]
    slip = (slips * holds[..., None]).sum(axis=1) / np.maximum(holds.sum(axis=1), 1)[:, None]
    return path - smooth(np.cumsum(np.r_[np.zeros((1, 2)), slip], axis=0), 0.05 * rate)


def pinned(ankles: np.ndarray, soles: np.ndarray, rolls: np.ndarray, planted: np.ndarray, rate: float) -> np.ndarray:
    """(T, 2, 3) ankles that roll in place while planted, with `soles` brought to the floor and never under it."""
    shifts = np.zeros_like(ankles)
    for side in range(2):
        for run in runs(planted[:, side]):
            misses = np.cumsum(rolls[run, side], axis=0) - ankles[run, side, :2]
            shifts[run, side, :2] = misses - misses.mean(axis=0)
            shifts[run, side, 2] = -soles[run, side]
        shifts[:, side] = _carried(shifts[:, side], planted[:, side], rate)
    shifts[..., 2] = np.maximum(shifts[..., 2], -soles)
    return ankles + shifts


def crouch(hips: np.ndarray, ankles: np.ndarray, legs: np.ndarray, planted: np.ndarray, rate: float) -> np.ndarray:
    """(T,) how far the pelvis must sink for the legs to reach their planted feet."""
    gaps = hips - ankles
    highest = np.sqrt(np.maximum((0.9995 * legs) ** 2 - length(gaps[..., :2]) ** 2, 0))
    needed = ((gaps[..., 2] - highest).clip(0, 0.08) * planted * (gaps[..., 2] > 0.5 * legs)).max(axis=1)
    return np.maximum(needed, smooth(maximum_filter1d(needed, round(0.08 * rate) | 1), 0.04 * rate))


def unsnapped(hips: np.ndarray, ankles: np.ndarray, source: np.ndarray, bones: np.ndarray, rate: float) -> np.ndarray:
    """Ankles moved a little along their legs: a millimetre of reach can snap a straight knee by several degrees.

    `source` is the source's (T, 2) bend of the knees, and `bones` the (2, 2) lengths of thighs and shins.
    """
    reach, product, squares = length(ankles - hips), 2 * bones.prod(axis=1), (bones**2).sum(axis=1)
    bends = np.arccos(((reach**2 - squares) / product).clip(-1, 1))
    eased = np.sqrt(squares + product * np.cos(source + smooth(bends - source, 0.08 * rate)))
    return hips + unit(ankles - hips) * eased.clip(reach - SLACK, reach + SLACK)[..., None]


def toe_bends(feet: np.ndarray, near_floor: np.ndarray, rate: float) -> np.ndarray:
    """(T, 2) radians that keep toes flat on the floor as the heel rises, and let go after it."""
    bends = pitch(feet).clip(0, 0.9) * ramp(pitch(feet), 2.2, 1.6) * near_floor
    return np.maximum(bends, smooth(bends, 0.05 * rate))


def _carried(corrections: np.ndarray, known: np.ndarray, rate: float) -> np.ndarray:
    if not known.any():
        return corrections
    return bridged(corrections, known) * ramp(distance_transform_edt(~known) / rate, FADE + 0.2, 0.2)[:, None]
