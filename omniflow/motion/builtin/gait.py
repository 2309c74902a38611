"""Walking: footsteps along a path, under an upper body that the key poses hold."""

from dataclasses import dataclass

import numpy as np

from omniflow.motion.builtin.puppet import Controls
from omniflow.motion.poses import LEG, SIDE
from omniflow.motion.rotations import about, length, mix, ramp, rotate

STANCE = 0.6  # of a foot's cycle
MIDSTANCE = 0.225  # where in the cycle the foot is under the hip
GETTING_GOING = 0.7  # seconds from standing to full speed
_CYCLE = np.array([0, 0.12, 0.33, 0.42, 0.5, STANCE, 0.68, 0.82, 0.94, 1])
_PITCH = np.array([-17, 0, 0, 6, 19, 52, 54, 14, -14, -17])  # heel strike, flat, heel off, toe off, swing
_PITCH_BACKWARD = np.array([24, 0, 0, 0, 0, -6, 0, 16, 24, 24])
_FULL_STEP = 0.65  # metres at which those angles, and the arms' swing, are whole


@dataclass(frozen=True)
class Gait:
    speed: float  # metres a second; negative is backward
    cadence: float  # steps a second
    lift: float  # of the swinging foot
    swing: float  # of the hands
    turn: float  # degrees to the left
    turn_seconds: float
    start: float  # seconds into the clip at which the person sets off, is halfway round, and halts
    middle: float
    stop: float
    phase: float


def walk(controls: Controls, gait: Gait, times: np.ndarray) -> Controls:
    """Carry `controls`, which stand at the origin, along the path."""
    clock = np.arange(times[0] - 4, times[-1] + 4, 0.02)
    turning = ramp(clock, gait.middle - gait.turn_seconds / 2, gait.middle + gait.turn_seconds / 2)
    going = ramp(clock, gait.start, gait.start + GETTING_GOING) * ramp(clock, gait.stop, gait.stop - GETTING_GOING)
    pace = gait.speed * going * (1 - 4 * turning * (1 - turning) * min(abs(gait.turn) / 300, 0.6))
    angles = np.radians(gait.turn) * turning
    route = np.cumsum(0.02 * pace[:, None] * np.c_[np.cos(angles), np.sin(angles)], axis=0)

    def along(seconds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, y, heading = (np.interp(seconds, clock, values) for values in (*route.T, angles))
        return np.stack([x, y, 0 * x], axis=-1), heading

    cycle = 2 / gait.cadence
    phase = (times[:, None] / cycle + gait.phase + [0, 0.5]) % 1
    stance = controls["foot"][..., :3]

    def footprint(steps_on: int) -> tuple[np.ndarray, np.ndarray]:
        midstance = MIDSTANCE if gait.speed >= 0 else STANCE / 2
        place, heading = along(times[:, None] + (steps_on + midstance - phase) * cycle)
        return place + rotate(about(2, heading), stance), heading

    (last, _), (here, heading_here), (there, heading_there) = footprint(-1), footprint(0), footprint(1)
    flown = ramp(phase, STANCE - 0.02, 1.0)
    stride = mix(length(here - last), length(there - here), ramp(phase, 0.15, 0.3))
    effort = (stride / (2 * _FULL_STEP)).clip(0, 1.1)
    moved = ramp(length(there - here) + 0.2 * np.abs(heading_there - heading_here), 0, 0.1)
    foot = controls["foot"].copy()
    foot[..., :3] = mix(here, there, flown)
    foot[..., 2] += gait.lift * moved * np.sin(np.pi * ((phase - STANCE) / (1 - STANCE)).clip(0, 1)) ** 0.8
    foot[..., 3] += np.interp(phase, _CYCLE, _PITCH if gait.speed >= 0 else _PITCH_BACKWARD) * effort**0.7
    foot[..., 4] += np.degrees(mix(heading_here, heading_there, flown))

    place, heading = along(times)
    vigour = np.interp(times, clock, np.abs(pace)) / gait.cadence / _FULL_STEP
    stepping = np.maximum(
        np.interp(times, clock, going) * bool(gait.speed),
        ramp(np.interp(times, clock, 4 * turning * (1 - turning)), 0, 0.5),
    )
    left = 2 * np.pi * phase[:, 0]  # 0 at the left heel's strike
    forward = np.sign(gait.speed) * vigour * np.cos(left)
    dip = LEG - np.sqrt(LEG**2 - (0.37 * _FULL_STEP * vigour) ** 2)
    shift = np.c_[0 * left, 0.022 * stepping * np.sin(left - 0.2), -dip * (0.6 + 0.4 * np.cos(2 * left - 0.3))]
    facing = about(2, heading)
    looking = np.degrees(along(times + 0.3)[1] - heading)
    hips = (
        controls["hips"] + np.c_[0 * left, 2.5 * stepping * np.sin(left), np.degrees(heading) - 5 * forward, 0 * left]
    )
    spine = controls["spine"] + np.c_[0 * left, -3.5 * stepping * np.sin(left), 9 * forward + 0.3 * looking]
    head = controls["head"] + np.c_[0 * left, stepping * np.sin(left), -4 * forward + 0.5 * looking]
    swing = -gait.swing * vigour[:, None] * np.cos(left - 0.25)[:, None] * SIDE
    hand = controls["hand"] + np.stack(
        [swing, -0.1 * SIDE * swing, 1.2 * swing**2 + 0.25 * swing.clip(0) ** 1.5], axis=-1
    )
    return controls | {
        "at": place + rotate(facing, controls["at"] + shift),
        "reach": place[:, None] + rotate(facing[:, None], controls["reach"]),
        "foot": foot,
        "hips": hips,
        "spine": spine,
        "head": head,
        "hand": hand,
    }
