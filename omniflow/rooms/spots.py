"""The poses that a piece might take: in the room for `place`, and by another piece for `at`."""

import numpy as np

from omniflow.rooms.floor_plan import SKIRTING, FloorPlan
from omniflow.rooms.pieces import Piece
from omniflow.rooms.space import compose, moved, overlaps, rows

WALL_GAP = SKIRTING + 0.004
HANGING_GAP = 0.0005
SEAT_PITCH = 0.62


def spots_in_room(place: str, piece: Piece, plan: FloorPlan, rng: np.random.Generator) -> np.ndarray:
    """Along a wall, they come in order."""
    if place in ("open", "anywhere") and not piece.kind.hangs:
        points = rng.uniform(plan.outline.bounds[:2], plan.outline.bounds[2:], (260, 2))
        turn = rng.integers(4, size=260) * np.pi / 2 + rng.normal(0, 0.02 if place == "open" else 0.5, 260)
        return _centred(piece, rows(*points.T, 0, turn))
    spots = []
    for wall in plan.walls:
        share = np.array([0, 0.02, 0.05, 0.95, 0.98, 1] if place == "corner" else np.linspace(0, 1, 40))
        turn, gap = np.zeros(len(share)), np.full(len(share), WALL_GAP)
        if piece.kind.hangs:
            gap[:] = HANGING_GAP
        elif place == "wall_end":
            turn += np.pi / 2
        elif place != "wall":
            turn = rng.normal(0, 0.35, len(share)) if place == "near_wall" else (share - 0.5) * rng.uniform(0.6, 1.5)
            gap += rng.uniform(0, 0.15, len(share))
        cos, sin = np.abs(np.cos(turn)), np.abs(np.sin(turn))
        along, out = cos * piece.box[2] + sin * piece.box[3] + WALL_GAP, sin * piece.box[2] + cos * piece.box[3]
        local = rows(along + share * (wall.length - 2 * along), out + gap, 0, turn)
        spots.append(compose(wall.pose, local[2 * along < wall.length]))
    return _centred(piece, np.concatenate(spots))


def spots_by(parent: Piece, at: str, gap: float, piece: Piece, count: int, rng: np.random.Generator) -> np.ndarray:
    """In the parent's frame, the best first. There may be more or fewer than `count`."""
    (width, depth), (own_width, own_depth) = parent.box[2:4], piece.box[2:4]
    sides = rng.permutation([-1, 1])
    if at in ("seat", "around"):
        return _seats(parent, piece, at == "around", rng)
    if at == "beside":
        steps = np.repeat(np.arange(max(count - 1, 1)), 2)
        x = np.resize(sides, len(steps)) * (width + own_width + gap + steps * (2 * own_width + gap))
        local = rows(x, own_depth - depth, 0, 0)
    elif at == "across":
        local = rows(sides * (width + gap + 0.2), depth + own_width + 0.3, 0, sides * rng.uniform(1.6, 2.1))
    elif at == "front":
        local = rows([rng.uniform(-0.12, 0.12), 0], depth + gap + own_depth, 0, np.pi + rng.normal(0, 0.03))
    elif at == "behind":
        local = rows([0], -depth - gap - own_depth, 0, np.pi)
    elif at == "above":
        local = rows([0], own_depth - depth - WALL_GAP + HANGING_GAP, 0, 0)
    else:
        local = rows(0, [0, 0.3, 0.6], 0, rng.normal(0, 0.015))
    return _centred(piece, local + np.array([*parent.box[:2], 0, 0]))


def _seats(table: Piece, seat: Piece, all_round: bool, rng: np.random.Generator) -> np.ndarray:
    """Each is pushed in as far as it goes, or left pulled out and askew."""
    spots = []
    for side in (0, 2, 1, 3) if all_round else (0,):
        length, reach = table.box[[2, 3]] if side % 2 == 0 else table.box[[3, 2]]
        places = max(1, int((2 * length + 0.05) / max(SEAT_PITCH, 2 * seat.box[2] + 0.08))) if all_round else 1
        for x in (np.arange(places) + 0.5 - places / 2) * (2 * length - 0.1) / places:
            askew = rng.random() < (0.3 if all_round else 0.7)
            y = reach + np.linspace(0, seat.box[3] + 0.15, 6) + askew * rng.uniform(0.05, 0.3)
            local = rows(x + rng.normal(0, 0.015), y, 0, np.pi + rng.normal(0, 0.4 if askew else 0.04))
            poses = _centred(seat, compose(rows(*table.box[:2], 0, side * np.pi / 2), local))
            spots.append(next((p for p in poses if not overlaps(moved(seat.parts, p), table.parts).any()), poses[-1]))
    return np.array(spots)


def _centred(piece: Piece, middles: np.ndarray) -> np.ndarray:
    """The poses that bring the middle of its box to these."""
    return compose(middles, (-piece.box[0], -piece.box[1], 0, 0))
