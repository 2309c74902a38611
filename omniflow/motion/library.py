"""All the motion that a data set can draw on, by action and split."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from omniflow.config.base import fold, suggest
from omniflow.config.generate import NAMED_MOTION, Config
from omniflow.config.mocap import MocapSettings
from omniflow.conventions import ACTIONS, Split, mirror_image
from omniflow.errors import InputError
from omniflow.motion.builtin.perform import perform_builtin
from omniflow.motion.builtin.script import read_actions
from omniflow.motion.catalogue import Span
from omniflow.motion.performance import Performance
from omniflow.motion.playback import Recording
from omniflow.motion.poses import Poses
from omniflow.motion.rotations import length
from omniflow.motion.sources import Take, action_name, find_takes, stem
from omniflow.motion.windows import LONGEST_PATH, Window, choose_window, marks, speed_range
from omniflow.records import PersonRecord

EXACT_TRIES = 6
KEPT_RECORDINGS = 16


class MotionLibrary:
    def __init__(self, config: Config, check: bool = True) -> None:
        """`check` reads every file now, so that a bad one is reported before any rendering."""
        self._settings = config.mocap
        self._recording = lru_cache(KEPT_RECORDINGS)(lambda path: Recording.read(path, config.mocap))
        self._survey = lru_cache(None)(lambda take: self._recording(take.path).survey(take))
        kinds = [fold(source) for source in config.motion]
        self._builtin = "builtin" in kinds
        asked = None if config.actions is None else [action_name(action) for action in config.actions]
        paths = [Path(source) for source in config.motion if fold(source) not in NAMED_MOTION]
        takes = find_takes(paths, config.mocap, _fetched(config.mocap, asked) if "cmu" in kinds else ())

        held = {take.action for take in takes} | set(ACTIONS if self._builtin else ())
        known = [*read_actions(), *sorted(held - set(read_actions()))]
        self._actions = [action for action in known if action in held] if asked is None else _known(asked, known)
        self._takes = [take for take in takes if {take.action, mirror_image(take.action)} & set(self._actions)]
        if not self._takes and not self._builtin:
            raise InputError(
                f"{', '.join(config.motion)}: no usable take of {', '.join(self._actions) or 'any action'}"
                + (f"; it holds {', '.join(sorted(held))}" if held else _NOTHING_HELD)
            )
        self.files = tuple(dict.fromkeys(take.path for take in self._takes))
        self.labels = tuple((take.action, take.performer, take.split) for take in self._takes)
        self._by_action: dict[str, list[Take]] = defaultdict(list)
        for take in self._takes:
            self._by_action[take.action].append(take)
        if check:
            for path in self.files:
                self._recording(path)

    def actions(self, split: Split) -> tuple[str, ...]:
        return tuple(action for action in self._actions if self._choices(action, split) or self._can_fill(action))

    def perform(
        self, action: str, split: Split, rng: np.random.Generator, frames: int, fps: float, exact: bool = False
    ) -> Performance:
        """Unless `exact`, a short take gives fewer `frames`, and down_and_get_up may give more."""
        if action not in self._actions or not (self._choices(action, split) or self._can_fill(action)):
            raise InputError(f"the motion sources have no take of '{action}' for the {split} split")
        choices = self._choices(action, split)
        mixes = self._builtin and split in self._settings.builtin_splits
        chose_builtin = mixes and action in read_actions() and rng.random() < 0.5
        if choices and not chose_builtin:
            for _ in range(EXACT_TRIES if exact else 1):
                take = _draw(choices, rng)
                span = self._span(take)
                window = choose_window(span, frames, fps, speed_range(action, self._settings.speed), rng)
                if window.frames == frames or not exact:
                    return self._captured(action, take, span, window, fps, rng)
            if action not in read_actions():
                raise InputError(f"{take.path}: too short for {frames} frames; ask for fewer frames, or for one person")
        performance = perform_builtin(action, split, rng, frames, fps, self._settings, exact)
        stands_in = bool(self._takes) and not (choices and chose_builtin)
        return replace(performance, record=replace(performance.record, filler=stands_in))

    def _choices(self, action: str, split: Split) -> list[Take]:
        """A right turn, mirrored, is a left turn."""
        names = dict.fromkeys([action, mirror_image(action)] if self._settings.mirrored > 0 else [action])
        return [take for name in names for take in self._by_action[name] if take.split == split]

    def _can_fill(self, action: str) -> bool:
        takes = self._by_action[action] or self._by_action[mirror_image(action)]
        return action in read_actions() and (self._builtin or not takes or any(take.fills for take in takes))

    def _span(self, take: Take) -> Span:
        if take.span is None:
            return self._survey(take)
        first, last = self._recording(take.path).extent
        start, end, *clear = np.clip([take.span.start, take.span.end, *take.span.clear], first, last).tolist()
        return replace(take.span, start=start, end=end, clear=tuple(clear))

    def _captured(
        self, action: str, take: Take, span: Span, window: Window, fps: float, rng: np.random.Generator
    ) -> Performance:
        recording = self._recording(take.path)
        poses = recording.play(span, window, fps)
        slowest = self._settings.speed[0]
        if not window.keys and window.speed > slowest and (path := _floor_path(poses)) > LONGEST_PATH:
            window = replace(window, speed=max(slowest, window.speed * LONGEST_PATH / path))
            poses = recording.play(span, window, fps)
        sided = mirror_image(action) != action
        mirrored = take.action != action if sided else rng.random() < self._settings.mirrored
        return _performance(action, span, stem(take.path), window, poses, fps, mirrored)


def perform_file(path: Path, settings: MocapSettings, fps: float) -> Performance:
    """A whole file at its true speed, to look at."""
    recording = Recording.read(path, settings)
    span = recording.survey(Take(path, action_name(stem(path)), stem(path), "train", None, False))
    return perform_span(recording, replace(span, start=span.clear[0], end=span.clear[1]), fps)


def perform_span(recording: Recording, span: Span, fps: float) -> Performance:
    """A whole span at its true speed, to look at or to measure."""
    start, end = np.clip([span.start, span.end], *recording.extent).tolist()
    window = Window(start, int((end - start) * fps + 1e-6) + 1, 1.0, span.keys)
    return _performance(span.action, span, span.trial, window, recording.play(span, window, fps), fps, False)


def _performance(
    action: str, span: Span, source: str, window: Window, poses: Poses, fps: float, mirrored: bool
) -> Performance:
    start, key, end = marks(span, window, fps)
    details = {"mirrored": bool(mirrored), "speed": round(window.speed, 3), "source_start_s": round(window.start, 3)}
    if window.cut > 1e-6:
        details["shortened_s"] = round(window.cut, 3)
    take = f"{span.performer}/{span.trial}@{span.start:.1f}/{action}"
    record = PersonRecord(action, source, span.performer, start, key, end, take, details=details)
    return Performance.of(record, fps, poses, mirrored)


_NOTHING_HELD = "; CMU trials are left out if the catalogue lacks them, or marks them as proxies (see mocap.proxies)"


def _fetched(settings: MocapSettings, actions: list[str] | None) -> list[Path]:
    from omniflow.motion.fetch import fetch_trials, trial_files  # requests is slow to import

    if actions is not None:
        actions = actions + [mirror_image(action) for action in actions]
    fetch_trials(settings, actions)
    return list(trial_files(settings, actions).values())


def _known(asked: list[str], known: list[str]) -> list[str]:
    spellings = {fold(action): action for action in known}
    for action in asked:
        if fold(action) not in spellings:
            raise InputError(f"actions: no motion source holds '{action}'; {suggest(action, known)}")
    return list(dict.fromkeys(spellings[fold(action)] for action in asked))


def _draw(takes: list[Take], rng: np.random.Generator) -> Take:
    """Each performer is as likely as any other, however many takes they gave."""
    performers = list(dict.fromkeys(take.performer for take in takes))
    performer = performers[rng.integers(len(performers))]
    own = [take for take in takes if take.performer == performer]
    return own[rng.integers(len(own))]


def _floor_path(poses: Poses) -> float:
    return float(length(poses.spine[:, 0, :2] - poses.spine[0, 0, :2]).max())
