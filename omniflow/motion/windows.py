"""Choose the stretch of a take that a clip shows, and its speed. Nothing loops or freezes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from omniflow.conventions import FALLS
from omniflow.motion.catalogue import Span
from omniflow.motion.performance import SUPPORTS

LONGEST_PATH = 3.5  # metres of floor that a furnished room can spare
FADE = 0.3  # seconds over which a cut in a still part is blended
HURRY = 1.1  # times the highest speed, to fit both sitting down and standing up
SETTLING = 0.8  # seconds on the seat, without which sitting looks like squatting
RESTING = 0.15  # seconds on the seat or bed that even the shortest clip shows
KEY_MARGIN = 0.5  # seconds that must show before the first of two keys and after the second


@dataclass(frozen=True)
class Window:
    start: float  # in the take's seconds
    frames: int
    speed: float
    keys: tuple[float, ...]  # those of the span that it holds
    cut: float = 0.0  # seconds taken out of the span's still part


def speed_range(action: str, speeds: tuple[float, float]) -> tuple[float, float]:
    """Gravity sets the pace of a fall."""
    return (1 + (speeds[0] - 1) / 3, 1 + (speeds[1] - 1) / 3) if action in FALLS else speeds


def choose_window(span: Span, frames: int, fps: float, speeds: tuple[float, float], rng: np.random.Generator) -> Window:
    """It has fewer `frames` where the take is too short, and more where the action needs them."""
    wish = (frames - 1) / fps
    room = span.clear[1] - span.clear[0]
    speed = rng.uniform(*speeds)
    if wish * speed > room:
        speed = max(speeds[0], room / wish)
        frames = min(frames, math.floor(room / speed * fps + 1e-6) + 1)
    if len(span.keys) == 2 and (frames - 1) / fps * speed < span.end - span.start:
        both = _both_keys(span, frames, fps, speed, speeds[1])
        if both is not None:
            return both
        span = replace(span, keys=(span.keys[rng.integers(2)],))
    window = Window(_start(span, (frames - 1) / fps * speed, rng), frames, speed, span.keys)
    return reaching_support(window, span.rest, fps) if span.action in SUPPORTS else window


def reaching_support(window: Window, rest: tuple[float, ...], fps: float, exact: bool = False) -> Window:
    """Move the window, or lengthen it, to show the body at rest as well: the seat is built under that pose.

    Where the length must be `exact` and both do not fit, the rest goes before the key moment.
    """
    if not rest or len(window.keys) != 1:
        return window
    margin = min(RESTING, (rest[1] - rest[0]) / 2)
    resting = float(np.clip(window.keys[0], rest[0] + margin, rest[1] - margin))
    first, last = sorted((window.keys[0], resting))
    frames = max(window.frames, math.ceil((last - first) / window.speed * fps) + 1)
    if exact and frames > window.frames:
        first, last, frames = resting, resting, window.frames
    start = max(min(window.start, first), last - (frames - 1) / fps * window.speed)
    return replace(window, start=start, frames=frames)


def _start(span: Span, seconds: float, rng: np.random.Generator) -> float:
    if seconds >= span.end - span.start:
        earliest, latest = max(span.clear[0], span.end - seconds), min(span.start, span.clear[1] - seconds)
        return earliest + (latest - earliest) * rng.uniform(0.3, 0.9)
    if not span.keys:
        return span.start + (span.end - seconds - span.start) * rng.random()
    return float(np.clip(span.keys[0] - seconds * rng.uniform(0.42, 0.58), span.start, span.end - seconds))


def _both_keys(span: Span, frames: int, fps: float, speed: float, fastest: float) -> Window | None:
    """Shorten the still part, then speed up, and then trim the ends or (for down_and_get_up) lengthen the clip."""
    wish = (frames - 1) / fps
    spare = max(span.rest[1] - span.rest[0] - FADE, 0) if span.rest else 0.0
    if span.action == "down_and_get_up":
        needed = span.end - span.start - spare
        if needed > wish * fastest:
            speed = max(speed, (speed + fastest) / 2)
            frames = math.ceil(needed / speed * fps) + 1
        speed = needed / max((frames - 1) / fps, 1e-9) if needed > wish * speed else speed
        return Window(span.start, frames, speed, span.keys, span.end - span.start - (frames - 1) / fps * speed)
    first, last = max(span.start, span.keys[0] - KEY_MARGIN), min(span.end, span.keys[1] + KEY_MARGIN)
    needed = last - first - spare
    if needed > wish * fastest * HURRY:
        return None
    speed = max(speed, min((needed + SETTLING) / wish, fastest * HURRY))
    ends = (first - span.start) + (span.end - last)
    shown = np.clip((wish * speed - needed - min(SETTLING, spare)) / max(ends, 1e-9), 0, 1)
    first, last = first - shown * (first - span.start), last + shown * (span.end - last)
    return Window(first, frames, speed, span.keys, max(last - first - wish * speed, 0))


def marks(span: Span, window: Window, fps: float) -> tuple[int, int, int]:
    """The action's first frame, key frame and last frame. Of two keys it is the middle: on the seat or the floor."""

    def frame(seconds: float) -> int:
        return int(np.clip(round((seconds - window.start) / window.speed * fps), 0, window.frames - 1))

    start, end = frame(span.start), frame(span.end - window.cut)
    return start, frame(float(np.mean(window.keys)) - window.cut / 2) if window.keys else (start + end) // 2, end
