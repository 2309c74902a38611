"""The floor that is kept for people.

Many ways to lay it are drawn. Furniture may go wherever at least one of them survives, so the free floor
gives way to the furniture rather than the other way round.
"""

from collections.abc import Callable

import numpy as np

from omniflow.rooms.space import clear_of, compose, rows, standing_room

LANE = (4.35, 1.2)
SQUARE = 2.5
AREA_PER_PERSON = 3.5
DRAWS = 600
KEPT = 150
MARGIN = np.array([0, 0, 0.05, 0.05, 0, 0, 0])  # leaves the walls to pictures


def square_side(people: int) -> float:
    return float(np.sqrt(SQUARE**2 + AREA_PER_PERSON * (people - 1)))


def draw_reserves(
    bounds: tuple[float, ...],
    solids: np.ndarray,
    goals: list[np.ndarray],
    people: int,
    most: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """(C, 2 + goals, 7) boxes: a square, a lane through it, and a way from it to each goal's (x, y).

    `most` scales the square and the lane's length.
    """
    low, high, side = np.array(bounds[:2]), np.array(bounds[2:]), square_side(people)

    def squares(scale: float) -> np.ndarray:
        inset = np.minimum(scale * side / 2, (high - low) / 2)
        return standing_room(rng.uniform(low + inset, high - inset, (DRAWS, 2)), scale * side, scale * side)[:, None]

    def with_lanes(scale: float) -> np.ndarray:
        square = fitting[rng.integers(len(fitting), size=3 * DRAWS), 0]
        turn = (
            np.pi / 2 * (rng.integers(2, size=len(square)) + rng.random(len(square)) * (rng.random(len(square)) < 0.3))
        )
        width = min(LANE[1], 2 * square[0, 2])
        slack = (abs(scale * LANE[0] / 2 - square[0, 2]) + 0.3, square[0, 2] - width / 2)
        middle = compose(rows(*square.T[:2], 0, turn), rows(*(rng.uniform(-1, 1, (len(square), 2)) * slack).T, 0, 0))
        return np.stack([square, standing_room(middle, scale * LANE[0], width, turn)], axis=1)

    fitting = _largest(squares, solids, most)
    reserves = _largest(with_lanes, solids, most)
    for goal in goals:
        step = goal[:2] - reserves[:, 0, :2]
        way = standing_room(goal[:2] - step / 2, np.hypot(*step.T), 0.6, np.arctan2(step[:, 1], step[:, 0]))
        open_way = clear_of(way, solids)
        if open_way.any():
            reserves = np.concatenate([reserves, way[:, None]], axis=1)[open_way]
    return reserves[:KEPT]


def _largest(draw: Callable[[float], np.ndarray], solids: np.ndarray, most: float) -> np.ndarray:
    """The draws whose last box fits, at the scale `most` or else at the largest that the room allows."""
    for scale in np.linspace(most, 0.05, 20):
        drawn = draw(scale)
        fits = clear_of(drawn[:, -1] + MARGIN, solids)
        if fits.any():
            return drawn[fits]
    return drawn
