"""Play a window of a captured take."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from omniflow.config.mocap import MocapSettings
from omniflow.motion.bvh import read_bvh
from omniflow.motion.capture import Capture
from omniflow.motion.catalogue import LABELLED_HZ, Span, read_trials, relative_of, trial_name
from omniflow.motion.moments import MARGIN, find_keys, find_rest
from omniflow.motion.performance import SUPPORTS, substeps
from omniflow.motion.poses import Poses
from omniflow.motion.rotations import length, ramp
from omniflow.motion.sources import Take, stem
from omniflow.motion.windows import FADE, Window

CONTEXT = 0.5  # seconds around a window, from which its contacts are judged too
SURVEY_RATE = 12


@dataclass(frozen=True, eq=False)
class Recording:
    capture: Capture
    fps: float  # the true rate

    @classmethod
    def read(cls, path: Path, settings: MocapSettings) -> "Recording":
        bvh = read_bvh(path)
        trial = read_trials().get(trial_name(stem(path)) or "")
        if trial is None:
            relative = relative_of(stem(path)) if bvh.fps == LABELLED_HZ else None
            return cls(Capture(bvh, settings.joints, settings.up_axis), relative.capture_hz if relative else bvh.fps)
        fps = trial.true_fps(bvh)
        return cls(Capture(bvh, {}), fps)

    @property
    def extent(self) -> tuple[float, float]:
        return self.capture.first / self.fps, (len(self.capture.bvh.values) - 1) / self.fps

    def poses(
        self, start: float, end: float, rate: float, supported: tuple[float, ...] = ()
    ) -> tuple[Poses, np.ndarray]:
        """Frames of the file that cover these seconds, at `rate` or as near above it as can be; and their times."""
        step = max(int(self.fps / rate), 1)
        last = len(self.capture.bvh.values) - 1
        first = max(math.floor(start * self.fps / step) * step, self.capture.first)
        frames = np.arange(min(first, last), min(math.ceil(end * self.fps) + step - 1, last) + 1, step)
        times = frames / self.fps
        resting = (times >= supported[0]) & (times <= supported[1]) if supported else np.zeros(len(times), bool)
        return self.capture.poses(frames, self.fps / step, resting), times

    def survey(self, take: Take) -> Span:
        """What the catalogue would say about a user's file."""
        poses, times = self.poses(*self.extent, SURVEY_RATE)
        rate = 1 / (times[1] - times[0]) if len(times) > 1 else 1.0
        keys = tuple(times[find_keys(poses, rate, take.action)].tolist())
        run = find_rest(poses, rate, take.action)
        start, end = self.extent
        if keys:
            start, end = max(start, keys[0] - MARGIN), min(end, keys[-1] + MARGIN)
        rest: tuple[float, ...] = ()
        if run:  # a stay that runs to an end of the file includes that end
            rest = (times[run.start] - (run.start == 0), times[run.stop - 1] + (run.stop == len(times)))
            if len(keys) == 2:
                rest = (max(rest[0], keys[0]), min(rest[1], keys[1]))
        return Span(stem(take.path), take.action, start, end, keys, rest, self.extent, take.performer, take.split)

    def play(self, span: Span, window: Window, fps: float) -> Poses:
        step = substeps(fps)
        times = window.start + np.arange((window.frames - 1) * step + 1) / (fps * step) * window.speed
        supported = span.rest if span.action in SUPPORTS else ()
        poses, held = self.poses(times[0] - CONTEXT, times[-1] + window.cut + CONTEXT, max(fps, 24), supported)

        def at(seconds: np.ndarray) -> Poses:
            return poses.at(np.interp(seconds, held, np.arange(len(held))))

        if window.cut < 1e-6 or not span.rest:
            return at(times)
        # Cut where the poses before and after are most alike, and blend them.
        places = np.linspace(span.rest[0], max(span.rest[1] - FADE - window.cut, span.rest[0]), 16) + FADE / 2
        frames = [np.searchsorted(held, places + shift).clip(0, len(held) - 1) for shift in (0, window.cut)]
        shapes = poses.points - poses.spine[:, :1]
        place = places[length(shapes[frames[0]] - shapes[frames[1]]).mean(axis=1).argmin()]
        before, after = at(times), at(times + window.cut)
        middle = int(np.abs(times - place).argmin())
        after = after.placed(middle, before.spine[middle, 0], after.heading[middle])
        return before.blended(after, ramp(times, place - FADE / 2, place + FADE / 2))
