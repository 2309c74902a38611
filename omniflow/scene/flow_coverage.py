"""Evening out flow magnitudes: each clip aims at its own, through frame step, speed and distance."""

import numpy as np

from omniflow.scene.placing import Preference, Track

_RANGE = (0.1, 4.0)  # degrees of view in a frame; targets are even in the logarithm
_TYPICAL_DISTANCE = 2.4  # m
_SPEEDS = (0.7, 1.3)  # beyond these, motion looks wrong
_LONGEST_STEP = 4


def draw_target(rng: np.random.Generator) -> float:
    return float(np.radians(np.exp(rng.uniform(*np.log(_RANGE)))))


def step_and_speed(track: Track, target: float) -> tuple[int, float]:
    """The frame step and playing speed that bring a track nearest to the target."""
    movement = np.linalg.norm(np.diff(track.keypoints, axis=0), axis=-1).sum() / track.keypoints[..., 0].size
    pace = target * _TYPICAL_DISTANCE / max(movement, 1e-6)
    step = int(np.clip(round(pace), 1, _LONGEST_STEP))
    return step, float(np.clip(pace / step, *_SPEEDS))


def prefer_flow(target: float, frames: int) -> Preference:
    def cost(keypoints: np.ndarray) -> np.ndarray:
        rays = keypoints / np.linalg.norm(keypoints, axis=-1, keepdims=True)
        swept = np.linalg.norm(np.diff(rays, axis=1), axis=-1).sum(1).mean(-1)
        return np.abs(np.log(swept / frames / target + 1e-9))

    return cost
