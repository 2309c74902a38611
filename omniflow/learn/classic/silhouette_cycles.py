"""A subject as one period of upright silhouettes of one size."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.signal import find_peaks

from omniflow.camera.upright import aim_upright
from omniflow.learn.subject import Subject

_RATE = 12.0  # frames a second that are enough to find a period
_MOST_FRAMES = 120
_FINER = 3  # silhouettes are cut this much larger, so that their edges are soft when shrunk
_SHORTEST_PERIOD = 0.4  # seconds


def upright_silhouettes(subject: Subject, size: int) -> tuple[np.ndarray, float] | None:
    """(T, size, size) from 0 to 1, and their rate. The largest fills its picture, and the others share its scale."""
    step = max(1, round(subject.fps / _RATE), -(-len(subject) // _MOST_FRAMES))
    masks, views, seen = [], [], []
    for at, position in enumerate(range(0, len(subject), step)):
        mask = np.equal(np.asarray(subject.pictures(position).instances), subject.instance).view(np.uint8)
        if outlines := cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            rays = subject.camera.unproject(cv2.convexHull(np.vstack(outlines)).reshape(-1, 2).astype(float))
            views.append(aim_upright(subject.camera, rays, _FINER * size, _FINER * size, margin=0.1))
            masks.append(mask * 255)
            seen.append(at)
    if len(seen) < 2:
        return None
    focal = min(view.focal for view in views)
    large = (replace(view, focal=focal).warp(mask) for view, mask in zip(views, masks, strict=True))
    cuts = np.array([cv2.resize(each, (size, size), interpolation=cv2.INTER_AREA) for each in large], np.float32)
    # A frame without the person repeats the next one with them.
    return cuts[np.searchsorted(seen, range(seen[0], seen[-1] + 1))] / 255, subject.fps / step


def find_period(frames: np.ndarray, rate: float, least_correlation: float) -> int | None:
    """In frames: the lag at which the matrix of the frames' similarities best repeats itself, if it does."""
    flat = frames.reshape(len(frames), -1) - frames.mean(axis=0).ravel()
    similarity = flat @ flat.T
    correlations = []
    for lag in range(2 * len(frames) // 3 + 1):
        early, late = similarity[:, : len(frames) - lag], similarity[:, lag:]
        correlations.append((early * late).sum() / max(np.linalg.norm(early) * np.linalg.norm(late), 1e-9))
    peaks = find_peaks(correlations, height=least_correlation, prominence=0.2)[0]
    peaks = peaks[peaks >= _SHORTEST_PERIOD * rate]
    heights = np.take(correlations, peaks)
    # Multiples of a period repeat about as well as it does.
    return int(peaks[heights >= 0.9 * heights.max()][0]) if len(peaks) else None


def warped(frames: np.ndarray, period: int | None, length: int) -> np.ndarray:
    """`length` frames of the middle period, or of the whole clip."""
    last = len(frames) - 1
    times = (
        np.linspace(0, last, length) if period is None else (last - period) / 2 + np.arange(length) * period / length
    )
    return make_interp_spline(np.arange(len(frames)), frames, k=1)(times).astype(np.float32)
