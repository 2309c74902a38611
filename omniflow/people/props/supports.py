"""Seats and beds, built round the room that the body takes up during the whole clip."""

import numpy as np

from omniflow.motion.rotations import Z, ramp, unit
from omniflow.people.props import models
from omniflow.people.props.figure import LEVEL, Figure, Staging, ahead, rigid, solid
from omniflow.people.template import CROTCH

_GIVE = 0.02  # flesh and cloth flatten by this much under a person's weight
_LOWEST = 0.1


def seat(figure: Figure, rng: np.random.Generator) -> Staging:
    seated = figure.performance.supported
    origin, turn = np.median(figure.pelvis[seated], axis=0) * LEVEL, ahead(figure.facing("Hips")[seated].mean(0))
    surface, places = figure.surface()
    points = (surface - origin) @ turn
    undersides = _undersides(points, places)
    height = max(min(np.median(undersides[seated]), undersides[seated].min() + _GIVE) + _GIVE, _LOWEST)
    x, y, z = points[:, np.abs(places[:, 0]) < 0.3].reshape(-1, 3).T  # arms may hang beside it
    in_line = np.abs(x) < models.SEAT_WIDTH / 2
    # Feet may be tucked under a seat, but not through its edge or its front legs.
    in_the_way = in_line & (z < height - 0.05) & ((z > height - 0.12) | (np.abs(x) > 0.16)) & (y < 0.05)
    front = float(np.clip(y[in_the_way].max(initial=-1), -0.26, -0.06))
    rear = max(
        float((y - 0.16 * (z - height))[in_line & (z > height) & (z < height + 0.5)].max(initial=0)), front + 0.36
    )
    if 0.28 < height < 0.56 and rear - front < 0.52 and rng.random() < 0.8:
        mesh = models.chair(height, front, rear, rng)
    else:
        mesh = models.stool(height, max(front, -0.17), rng)
    return Staging((solid("chair", mesh, rigid(turn, origin), figure.frames),))


def bed(figure: Figure, rng: np.random.Generator) -> Staging:
    resting, pelvis = np.flatnonzero(figure.performance.supported), figure.pelvis
    spine = figure.joint("Neck") - pelvis
    flattest = resting[spine[resting, 2].argmin()]
    lies = unit(spine[flattest])[2] < 0.5
    # Someone who only sits is on its long side.
    toward_head = spine[flattest] if lies else np.cross(figure.facing("Hips")[flattest], Z)
    origin, turn = pelvis[flattest] * LEVEL, ahead(-toward_head * LEVEL)
    surface, places = figure.surface()
    points = (surface - origin) @ turn
    undersides = _undersides(points, places)
    height = max(min(np.median(undersides[resting]), undersides[flattest]) + _GIVE, _LOWEST)
    beside = points[points[..., 2] < height - 0.1]  # the legs, while they are on the floor
    side = 1.0 if len(beside) == 0 or beside[:, 0].mean() > 0 else -1.0
    edge = float(np.clip((side * beside[:, 0]).min(initial=0.45), 0.1, 0.6))
    width, head = max(rng.uniform(0.9, 1.05), edge + 0.42), max(points[resting, :, 1].max(), 0.85) + 0.1
    length = max(head - points[flattest, :, 1].min() + 0.05, 2.0)
    centre = origin + turn @ (side * (edge - width / 2), head - length / 2, 0)
    for arm in (0, 1):  # hands lean on the mattress, not in it
        hand = points[:, places[:, 0] * (1 - 2 * arm) > 0.38]
        over = ramp(side * hand[..., 0], edge + 0.03, edge - 0.03)
        sunk = (np.maximum(height - hand[..., 2], 0) * over).max(1)
        figure.reach(arm, figure.fists[:, arm] + sunk[:, None] * Z, within=0.2)
    return Staging((solid("bed", models.bed(width, length, height, rng), rigid(turn, centre), figure.frames),))


def _undersides(points: np.ndarray, places: np.ndarray) -> np.ndarray:
    buttocks = (np.abs(places[:, 0]) < 0.2) & (places[:, 2] > CROTCH) & (places[:, 2] < 0.95)
    return points[:, buttocks, 2].min(1)
