"""Read actions.yaml, and interpolate its key poses."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import yaml

from omniflow.motion.builtin.puppet import CENTRAL, SIDED, Controls
from omniflow.motion.rotations import length

STEP_HEIGHT = 0.06
_OUTWARD = {"foot": [1, -1, 1, 1, -1], "hand": [1, -1, 1], "reach": [1, -1, 1], "palm": [1, -1, 1]}


@dataclass(frozen=True, eq=False)
class Script:
    """One way to do an action."""

    keys: Controls
    seconds: np.ndarray  # (K,) from the key before
    marks: dict[str, np.ndarray]  # (K,) bool for each of "key", "hold", "impact" and "slide"
    size: tuple[float, float]
    repeats: bool
    gait: dict[str, Any] | None


@cache
def read_actions() -> dict[str, list[Script]]:
    data = yaml.load((files(__package__) / "actions.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)
    return {action: [_script(way, data["poses"]) for way in ways] for action, ways in data["actions"].items()}


def _script(way: dict[str, Any], poses: dict[str, dict[str, Any]]) -> Script:
    state = {name: np.zeros(width) for name, width in CENTRAL.items()}
    state |= {name: np.zeros((2, width)) for name, width in SIDED.items()}
    states = []
    for key in way["keys"]:
        state = {name: value.copy() for name, value in state.items()}
        for name, value in [*poses.get(key.get("pose"), {}).items(), *key.items()]:
            _set(state, name, value)
        states.append(state)
    return Script(
        keys={name: np.stack([state[name] for state in states]) for name in state},
        seconds=np.array([key.get("t", 0.0) for key in way["keys"]]),
        marks={
            mark: np.array([mark in key.get("is", "") for key in way["keys"]])
            for mark in ("key", "hold", "impact", "slide")
        },
        size=way.get("size", (1, 1)),
        repeats=way.get("repeats", False),
        gait=way.get("gait"),
    )


def _set(state: Controls, name: str, value: Any) -> None:
    if name in ("t", "pose", "is"):
        return
    side, _, control = name.rpartition("_")
    given = np.atleast_1d(value)
    numbers = np.r_[given, np.zeros(state[control].shape[-1] - len(given))]
    if control in CENTRAL:
        state[control] = numbers
        return
    for index in {"l": [0], "r": [1], "": [0, 1]}[side]:
        state[control][index] = numbers * (_OUTWARD.get(control, 1) if index and not side else 1)
        if control in ("hand", "reach"):
            state["reaching"][index] = control == "reach"


def interpolate(keys: Controls, marks: dict[str, np.ndarray], key_times: np.ndarray, times: np.ndarray) -> Controls:
    """Curves that never overshoot. The trunk arrives at an impact still speeding up, and a foot that moves steps."""
    after = np.searchsorted(key_times, times, side="right").clip(1, len(key_times) - 1)
    spans = np.diff(key_times)
    share = ((times - key_times[after - 1]) / spans[after - 1]).clip(0, 1)[:, None]
    controls = {}
    for name, values in keys.items():
        flat = values.reshape(len(values), -1)
        slopes = np.diff(flat, axis=0) / spans[:, None]
        product, total = slopes[:-1] * slopes[1:], slopes[:-1] + slopes[1:]
        leaving = np.pad(2 * product.clip(0) / np.where(product > 0, total, 1), ((1, 1), (0, 0)))
        arriving = leaving[1:].copy()
        if name in ("at", "hips"):
            arriving[marks["impact"][1:]] = (2 * slopes - leaving[:-1])[marks["impact"][1:]]
        bulge = (1 - share) * (leaving[:-1] - slopes)[after - 1] - share * (arriving - slopes)[after - 1]
        curve = flat[after - 1] + share * spans[after - 1, None] * (slopes[after - 1] + (1 - share) * bulge)
        controls[name] = curve.reshape(len(times), *values.shape[1:])
    feet = keys["foot"]
    strides = (
        length(np.diff(feet[..., :2], axis=0)) * (feet[1:, :, 2] + feet[:-1, :, 2] == 0) * ~marks["slide"][1:, None]
    )
    controls["foot"][..., 2] += STEP_HEIGHT * (strides / 0.2).clip(0, 1)[after - 1] * np.sin(np.pi * share)
    return controls
