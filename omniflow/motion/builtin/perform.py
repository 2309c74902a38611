"""Fit a built-in action to a clip, with a performer's habits and this clip's own variation."""

from dataclasses import dataclass, replace

import numpy as np

from omniflow.config.mocap import MocapSettings
from omniflow.conventions import FALLS, Split, mirror_image
from omniflow.motion.builtin.gait import GETTING_GOING, Gait, walk
from omniflow.motion.builtin.puppet import Controls, pose, with_both_hand_controls
from omniflow.motion.builtin.script import Script, interpolate, read_actions
from omniflow.motion.catalogue import Span
from omniflow.motion.performance import Performance, substeps
from omniflow.motion.poses import SIDE
from omniflow.motion.rotations import ramp
from omniflow.motion.windows import LONGEST_PATH, Window, choose_window, marks, reaching_support, speed_range
from omniflow.records import PersonRecord
from omniflow.seeding import stream

PERFORMERS = {"train": 40, "val": 10, "test": 10}
ONE_HANDED = ("drinking", "cleaning_windows")  # written for the right hand
LEISURE = 1.3  # how much longer than written an action may take, where the clip has the time


@dataclass(frozen=True)
class _Habits:
    """What stays the same in all clips of one made-up performer."""

    tempo: float
    stoop: float  # degrees
    stance: float  # times the written width
    toe_out: float  # degrees
    swing: float
    arms_out: float  # metres

    @classmethod
    def of(cls, performer: str) -> "_Habits":
        return cls(*stream(0, performer).uniform([0.93, -3, 0.85, -3, 0.6, -0.005], [1.07, 6, 1.25, 5, 1.3, 0.03]))


def perform_builtin(
    action: str, split: Split, rng: np.random.Generator, frames: int, fps: float, settings: MocapSettings, exact: bool
) -> Performance:
    performer = f"builtin-{split}-{rng.integers(PERFORMERS[split]):02}"
    habits = _Habits.of(performer)
    speeds = speed_range(action, settings.speed)
    wish = (frames - 1) / fps
    ways = read_actions()[action]
    if exact and action == "down_and_get_up":
        ways = [way for way in ways if way.seconds.sum() < wish * speeds[1]] or [
            min(ways, key=lambda way: way.seconds.sum())
        ]
    script = ways[rng.integers(len(ways))]
    if script.repeats:
        script = _repeated(script, wish * speeds[1], rng)
    key_times = _key_times(script, habits, action in FALLS, wish * speeds[0], rng)

    keys, end = tuple(key_times[script.marks["key"]].tolist()), float(key_times[-1])
    span = Span("", action, 0.0, end, keys, (), (-0.4 * wish, end + wish * speeds[1]), performer, split)
    if script.gait is not None:
        gait = _gait(script, habits, wish, rng.uniform(*speeds), rng)
        start, end = (
            (gait.middle - gait.turn_seconds / 2, gait.middle + gait.turn_seconds / 2)
            if gait.turn
            else (gait.start, gait.stop)
        )
        span, window = replace(span, start=start, end=end), Window(0.0, frames, 1.0, (gait.middle,))
    else:
        if keys and 0 < wish * speeds[0] < end:  # hurry, so as to show it whole
            speeds = (min(max(speeds[0], end / wish), speeds[1]), speeds[1])
        window = choose_window(span, frames, fps, speeds, rng)
        if exact and window.frames != frames:
            window = Window(0.0, frames, end / max(wish, 1 / fps), keys)
        seated = key_times[script.keys["seated"][:, 0] > 0.9]
        window = reaching_support(window, (seated[0], seated[-1]) if len(seated) else (), fps, exact)

    step = substeps(fps)
    seconds = np.arange((window.frames - 1) * step + 1) / (fps * step)
    controls = interpolate(
        _varied(script, habits, action in FALLS, rng), script.marks, key_times, window.start + seconds * window.speed
    )
    controls = _alive(controls, seconds, rng)
    if script.gait is not None:
        controls = walk(controls, gait, seconds)
    sided = mirror_image(action) != action  # then it is written for the left, and its name decides
    mirrored = "right" in action.split("_") if sided else bool(rng.random() < settings.mirrored)
    details: dict[str, object] = {"mirrored": mirrored, "speed": round(window.speed, 3)}
    if action in ONE_HANDED:
        details["hand"] = "left" if mirrored else "right"
    record = PersonRecord(action, "builtin", performer, *marks(span, window, fps), details=details)
    return Performance.of(record, fps, pose(controls, fps * step), mirrored)


def _repeated(script: Script, seconds: float, rng: np.random.Generator) -> Script:
    """Enough rounds for any window of `seconds`. Each is then varied on its own, so none is a copy."""
    rounds = int(seconds * 1.3 / script.seconds.sum()) + 2
    order = (np.arange(rounds * len(script.seconds) + 1) + rng.integers(len(script.seconds))) % len(script.seconds)
    return replace(
        script,
        keys={name: values[order] for name, values in script.keys.items()},
        seconds=np.r_[0, script.seconds[order[1:]]],
        marks={mark: flags[order] for mark, flags in script.marks.items()},
    )


def _key_times(
    script: Script, habits: _Habits, is_fall: bool, clip_seconds: float, rng: np.random.Generator
) -> np.ndarray:
    seconds = script.seconds * np.exp(rng.normal(0, 0.03 if is_fall else 0.07, len(script.seconds)))
    if not is_fall:
        seconds *= np.clip(0.75 * clip_seconds / seconds.sum(), 1, rng.uniform(1, LEISURE)) / habits.tempo
    holds = script.marks["hold"]
    if holds.any():
        seconds[holds] += max(clip_seconds - seconds.sum(), 0) * rng.uniform(0.5, 0.9) / holds.sum()
    return np.cumsum(seconds)


def _varied(script: Script, habits: _Habits, is_fall: bool, rng: np.random.Generator) -> Controls:
    keys = {name: values.copy() for name, values in script.keys.items()}
    size = rng.uniform(*script.size)
    for name in ("at", "hips", "spine", "reach"):
        keys[name] = keys[name][0] + size * (keys[name] - keys[name][0])
    seat = rng.uniform(-0.05, 0.03) * keys["seated"]
    keys["at"][:, 2:] += seat
    keys["reach"][..., 2] += seat
    keys["foot"][..., 2] += seat * (keys["foot"][..., 2] > 0.4)
    if is_fall:  # limbs end up anywhere
        down = ramp(keys["at"][:, None, 2:], 0.4, 0.2)
        keys["reach"] += down * rng.normal(0, [0.07, 0.04, 0], (2, 3))
        keys["foot"][..., 1:2] += down * rng.normal(0, 0.035, (2, 1))
        keys["knee"] += down * rng.normal(0, 8, (2, 1))
    count = len(keys["at"])
    upright = ramp(keys["at"][:, 2], 0.25, 0.5)[:, None]  # a body on the floor has less freedom
    keys["spine"] += upright * (rng.normal([habits.stoop, 0, 0], [2, 1.5, 3]) + rng.normal(0, 1, (count, 3)))
    keys["head"] += upright * (rng.normal(0, [2, 2, 4]) + rng.normal(0, 1.5, (count, 3)))
    keys["hand"] += rng.normal(0, [0.015, 0.008, 0.004], (2, 3)) + np.outer(SIDE, [0, habits.arms_out, 0]) * (
        keys["hand"][..., 2:] < -0.3
    )
    keys["elbow"] += rng.normal(0, 4, (2, 1))
    keys["foot"][..., 1] += SIDE * 0.1 * (habits.stance - 1)
    keys["foot"][..., 0] += rng.normal(0, 0.012, 2)
    keys["foot"][..., 4] += SIDE * habits.toe_out
    if script.repeats:  # hands that hold something move together, and never off their plane
        keys["reach"] += rng.normal(0, [0, 0.015, 0.012], (count, 1, 3))
    return with_both_hand_controls(keys)


def _alive(controls: Controls, seconds: np.ndarray, rng: np.random.Generator) -> Controls:
    """Breathing, sway and a wandering gaze: nobody is ever quite still."""

    def waves(*sizes: float) -> np.ndarray:
        rates, phases = rng.uniform(0.5, 2.2, (2, len(sizes))), rng.uniform(0, 2 * np.pi, (2, len(sizes)))
        return np.sin(seconds[:, None, None] * rates + phases).mean(axis=1) * sizes

    standing = ramp(controls["at"][:, 2:], 0.6, 0.85)
    awake = 0.25 + 0.75 * ramp(controls["at"][:, 2:], 0.2, 0.45)
    return controls | {
        "at": controls["at"] + standing * waves(0.008, 0.012, 0),
        "spine": controls["spine"] + awake * waves(1.5, 1.2, 2),
        "head": controls["head"] + awake * waves(2.5, 2, 5),
        "hand": controls["hand"] + awake[:, None] * waves(*[0.01, 0.005, 0.002] * 2).reshape(-1, 2, 3),
    }


def _gait(script: Script, habits: _Habits, seconds: float, speed: float, rng: np.random.Generator) -> Gait:
    """A person who would walk out of the room instead sets off late and halts early."""
    assert script.gait is not None
    drawn = {name: rng.uniform(*value) if isinstance(value, list) else value for name, value in script.gait.items()}
    pace = drawn["speed"] * speed
    if abs(pace) * seconds > LONGEST_PATH:
        pace = np.sign(pace) * max(LONGEST_PATH / seconds, 0.75 * abs(pace))
    middle = seconds * rng.uniform(0.45, 0.55)
    half = (
        LONGEST_PATH / 2 / abs(pace) + GETTING_GOING / 2 if abs(pace) * seconds > LONGEST_PATH * 1.001 else seconds + 5
    )
    cadence = drawn["cadence"] * habits.tempo * np.sqrt(abs(pace / np.mean(script.gait["speed"])) if pace else 1)
    turn = drawn.get("turn", 0)
    turn_seconds = 0.6 + turn / drawn.get("turn_rate", 1)
    return Gait(
        pace,
        cadence,
        drawn["lift"],
        drawn["swing"] * habits.swing,
        turn,
        turn_seconds,
        middle - half,
        middle,
        middle + half,
        rng.random(),
    )
