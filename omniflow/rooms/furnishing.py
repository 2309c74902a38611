"""What stands where in a room so far, and whether one more piece fits."""

from dataclasses import dataclass

import numpy as np
import shapely

from omniflow.rooms.floor_plan import SKIRTING
from omniflow.rooms.pieces import Piece
from omniflow.rooms.space import FLAT, box_corners, clear_of, compose, moved, overlaps, rows

MAX_TRIANGLES = 118_000  # the shell comes on top
MAX_PIECES = 950
NOBODY = -1


@dataclass(frozen=True, eq=False)
class Placed:
    piece: Piece
    pose: np.ndarray
    index: int
    group: int  # the index of the piece that it belongs with, or its own


class Furnishing:
    def __init__(self, outline: shapely.Geometry, height: float, masonry: np.ndarray) -> None:
        self.outline, self.height = outline, height
        self.placed: list[Placed] = []
        self.reserves = np.empty((1, 0, 7))
        skirting = masonry + np.array([0, 0, SKIRTING, SKIRTING, 0, 0, 0])
        skirting[:, 6] = 0.115
        self._skirting = skirting
        self.solids, self._owners = masonry, [NOBODY] * len(masonry)
        self._zones = np.empty((0, 7))
        self._zone_groups: list[int] = []
        self._triangles = 0

    @property
    def full(self) -> bool:
        return len(self.placed) >= MAX_PIECES or self._triangles > MAX_TRIANGLES - 1000

    @property
    def obstacles(self) -> np.ndarray:
        """The boxes of all that has been put in."""
        return self.solids[np.array(self._owners) != NOBODY]

    def keep_clear(self, box: np.ndarray, owner: Placed | None = None) -> None:
        """Keep all but the owner's group out of a box."""
        self._zones = np.vstack([self._zones, box])
        self._zone_groups.append(owner.group if owner else NOBODY)

    def is_vacant(self, box: np.ndarray) -> bool:
        return bool(clear_of(box[None], np.vstack([self.solids, self._zones]))[0])

    def fits(self, piece: Piece, poses: np.ndarray, parent: Placed | None = None) -> np.ndarray:
        """For each pose, whether it is clear of all but the parent. The reserves are left to `spared`."""
        boxes = moved(piece.body, poses)
        solids, zones = self.solids, self._zones
        if parent:
            solids = solids[np.array(self._owners) != parent.index]
            zones = zones[np.array(self._zone_groups) != parent.group]
        fits = (boxes[:, 6] < self.height) & (self._triangles + len(piece.mesh.faces) <= MAX_TRIANGLES)
        fits &= clear_of(boxes, np.vstack([solids, zones] if piece.kind.hangs else [solids, zones, self._skirting]))
        if piece.kind.hangs:
            behind = box_corners(boxes + np.array([0, 0, 0, 0.01, 0, 0, 0]))[:, :2]
            fits &= ~shapely.contains_xy(self.outline, behind[..., 0], behind[..., 1]).any(axis=1)
        elif piece.kind.clear and not parent:
            fits &= clear_of(moved(_front(piece), poses), solids)
        return fits

    def spared(self, piece: Piece, poses: np.ndarray) -> np.ndarray:
        """(poses, reserves) bool: which reserves each pose leaves whole."""
        hits = overlaps(moved(piece.body, poses), self.reserves.reshape(-1, 7))
        return ~hits.reshape(len(poses), *self.reserves.shape[:2]).any(axis=2)

    def put(self, piece: Piece, pose: np.ndarray, parent: Placed | None = None, exact: bool = False) -> Placed:
        """With `exact`, others keep out of each of its parts rather than out of its whole box."""
        placed = Placed(piece, pose, len(self.placed), parent.group if parent else len(self.placed))
        self.placed.append(placed)
        boxes = moved(piece.parts if exact else piece.body[None], pose)
        self.solids = np.vstack([self.solids, boxes])
        self._owners += [placed.index] * len(boxes)
        self._triangles += len(piece.mesh.faces)
        self.reserves = self.reserves[self.spared(piece, pose[None])[0]]
        if piece.kind.clear:
            self.keep_clear(moved(_front(piece), pose), placed)
        return placed

    def put_first(self, piece: Piece, poses: np.ndarray, parent: Placed | None = None) -> Placed | None:
        """Put it at the first pose where it fits, if there is one."""
        for pose in poses[self.fits(piece, poses, parent)]:
            if parent and piece.kind.category != "rug" and _collide(piece, pose, parent):
                continue
            if self.spared(piece, pose[None]).any():
                return self.put(piece, pose, parent)
        return None

    def leave_on(self, parent: Placed, thing: Piece, rng: np.random.Generator, tries: int = 14) -> Placed | None:
        """Put a thing on one of the parent's tops, standing wholly on it."""
        if not parent.piece.tops:
            return None
        tops = np.array(parent.piece.tops)[rng.integers(len(parent.piece.tops), size=tries)]
        stance, foot = thing.kind.stance, thing.foot
        turn = rng.uniform(-1, 1, tries) * {"loose": np.pi, "facing": 0.35, "back": 0.12, "middle": 0.04}[stance]
        cos, sin = np.abs(np.cos(turn)), np.abs(np.sin(turn))
        slack = tops[:, 2:4] - rows(cos * foot[2] + sin * foot[3], sin * foot[2] + cos * foot[3])
        share = rng.uniform(-1, 1, (tries, 2))
        if stance in ("back", "middle"):
            share[:, 1] = np.linspace(-0.9, 0.3, tries)
            share[:, 0] = 0.2 * share[:, 0] if stance == "middle" else np.sign(share[:, 0]) * np.abs(share[:, 0]) ** 0.4
        elif stance == "facing":  # by an edge, turned to whoever sits there
            far_side = (share[:, 1] < 0) & (tops[:, 3] > 0.375)
            share[:, 1] = np.where(far_side, -1, 1) * np.abs(share[:, 1]) ** 0.4
            turn += np.pi * far_side
        local = compose(rows(*(tops[:, :2] + share * slack).T, tops[:, 4], turn), (-foot[0], -foot[1], 0, 0))
        return self.put_first(thing, compose(parent.pose, local[(slack >= 0).all(axis=1)]), parent)


def _collide(piece: Piece, pose: np.ndarray, other: Placed) -> bool:
    return bool(overlaps(moved(piece.parts, pose), moved(other.piece.parts, other.pose)).any())


def _front(piece: Piece) -> np.ndarray:
    x, y, half_width, half_depth = piece.box[:4]
    return rows(x, y + half_depth + piece.kind.clear / 2, 0.9 * half_width, piece.kind.clear / 2, 0, FLAT, 0.9)
