"""Furnish a room from its template's list."""

from dataclasses import dataclass

import numpy as np

from omniflow.rooms.floor_plan import FloorPlan
from omniflow.rooms.furnishing import Furnishing, Placed
from omniflow.rooms.pieces import Piece, build
from omniflow.rooms.space import clear_of, compose, moved
from omniflow.rooms.spots import spots_by, spots_in_room
from omniflow.rooms.style import Style
from omniflow.rooms.template import Companion, Entry, Furniture
from omniflow.rooms.textures.fields import pick

ATTEMPTS = 5
FACE_TO_FACE = 1.6  # of 2
SHORTLIST = 24
MAX_BUILDS = 2000  # ends a template that asks for far more than any room holds
THINGS_PER_SQUARE_METRE = 10
ELBOW_ROOM = {"open": 0.45, "anywhere": 0.05}


@dataclass(frozen=True, eq=False)
class Escort:
    """A companion, built and ready to follow its parent."""

    entry: Companion
    piece: Piece
    count: int
    spots: np.ndarray


class Layout:
    def __init__(self, room: Furnishing, plan: FloorPlan, style: Style, rng: np.random.Generator) -> None:
        self._room, self._plan, self._style, self._rng = room, plan, style, rng
        self._builds = 0
        self._untidiness = rng.uniform(0.7, 1.3)

    def add(self, entry: Furniture) -> None:
        for _ in range(self._count(entry)):
            if not any(self._try(entry, lenient=attempt > 2) for attempt in range(ATTEMPTS)):
                break

    @property
    def _spent(self) -> bool:
        return self._room.full or self._builds > MAX_BUILDS

    def _count(self, entry: Entry) -> int:
        wanted = self._rng.random() < entry.chance and not self._spent
        return int(self._rng.integers(*entry.count, endpoint=True)) if wanted else 0

    def _build(self, names: tuple[str, ...]) -> Piece:
        self._builds += 1
        return build(pick(self._rng, names), self._style, self._rng)

    def _try(self, entry: Furniture, lenient: bool) -> bool:
        room, piece, place = self._room, self._build(entry.kind), pick(self._rng, entry.place)
        poses = spots_in_room(place, piece, self._plan, self._rng)
        facing = self._facing(entry, poses)
        fits = room.fits(piece, poses) & (lenient | (facing > FACE_TO_FACE))
        margin = (0.1, 0) if piece.kind.hangs else (ELBOW_ROOM.get(place, 0),) * 2
        if any(margin):
            fits[fits] = clear_of(moved(piece.body + np.array([0, 0, *margin, 0, 0, 0]), poses[fits]), room.solids)
        fits[fits] = room.spared(piece, poses[fits]).any(axis=1)
        if not fits.any():
            return False
        scores = self._rng.random(len(poses)) + 4 * facing
        if place == "wall" and not piece.kind.hangs:  # next to something, which leaves long stretches for others
            scores += 0.6 * ~(np.roll(fits, 1) & np.roll(fits, -1))
        best = np.flatnonzero(fits)[np.argsort(-scores[fits])[: 3 * SHORTLIST]]
        best = best[:: len(best) // SHORTLIST + 1]
        escorts = self._escorts(entry, piece)
        scores = scores[best] + self._followers(piece, poses[best], escorts)
        self._dress(room.put(piece, poses[best[scores.argmax()]]), entry, escorts)
        return True

    def _facing(self, entry: Furniture, poses: np.ndarray) -> np.ndarray:
        """From -2 to 2: how squarely each pose and the piece that it should face look at each other."""
        target = next((p.pose for p in self._room.placed if p.piece.kind.name == entry.facing), None)
        if target is None:
            return np.full(len(poses), 2.0)
        bearing = np.arctan2(target[1] - poses[:, 1], target[0] - poses[:, 0])
        too_near = np.hypot(*(poses - target).T[:2]) < 2.2
        return np.sin(bearing - poses[:, 3]) - np.sin(bearing - target[3]) - too_near

    def _escorts(self, entry: Entry, parent: Piece) -> list[Escort]:
        escorts = []
        for companion in entry.companions:
            if count := self._count(companion):
                piece = parent if parent.kind.name in companion.kind else self._build(companion.kind)
                spots = spots_by(parent, companion.at, companion.gap, piece, count, self._rng)
                escorts.append(Escort(companion, piece, count, spots))
        return escorts

    def _followers(self, piece: Piece, poses: np.ndarray, escorts: list[Escort]) -> np.ndarray:
        """About how many companions would find room, for each pose."""
        total, whole = np.zeros(len(poses)), self._room.spared(piece, poses)
        for escort in escorts:
            found = np.zeros(len(poses))
            for spot in escort.spots:
                there = compose(poses, spot)
                left = whole & self._room.spared(escort.piece, there)
                fits = self._room.fits(escort.piece, there) & left.any(axis=1) & (found < escort.count)
                whole[fits] = left[fits]
                found += fits
            total += found
        return total

    def _dress(self, parent: Placed, entry: Entry, escorts: list[Escort]) -> None:
        """Bring in a piece's companions and what lies on it."""
        for escort in escorts:
            for _ in range(escort.count):
                placed = self._room.put_first(escort.piece, compose(parent.pose, escort.spots), parent)
                if placed is None:
                    break
                self._dress(placed, escort.entry, self._escorts(escort.entry, escort.piece))
        area = sum(4 * top[2] * top[3] for top in parent.piece.tops) if entry.clutter else 0
        things = min(16, round(THINGS_PER_SQUARE_METRE * self._untidiness * area + 0.4))
        for names in [*((name,) for name in entry.top), *[entry.clutter] * things]:
            if not self._spent:
                self._room.leave_on(parent, self._build(names), self._rng)
