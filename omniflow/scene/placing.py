"""Finding a place for an actor: on free floor, clear of the others and never out of sight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from omniflow.geometry.mesh import placement, transform_points
from omniflow.people.actor import Actor
from omniflow.scene.sight import in_view
from omniflow.scene.site import Site

_CELL = 0.05  # m: footprints are thinned to this grid
_FURNITURE_GAP = 0.06  # m; covers the thinning
_PERSONAL_SPACE = 0.2
_CAMERA_GAP = 0.35
_AT_GLASS = 0.25  # what comes nearer to a window's plane than this is wiping it
_LEAST_IN_VIEW = 4  # keypoints, in every frame
_MOSTLY_IN_VIEW = 0.65  # of the keypoints, over the clip
_CANDIDATES = 3000
_CHECKED = 30

# Given keypoints (candidates, frames, 17, 3) in the camera frame, a cost for each candidate.
Preference = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Track:
    """An actor reduced to what placing needs."""

    keypoints: np.ndarray  # (T, 17, 3)
    surface: np.ndarray  # (T, N, 3): points on the body and its props

    @classmethod
    def of(cls, actor: Actor) -> "Track":
        keypoints = np.stack([actor.keypoints(frame) for frame in range(actor.frames)])
        return cls(keypoints, np.concatenate([mover.landmarks() for mover in (actor.body, *actor.props)], axis=1))

    def placed(self, matrix: np.ndarray) -> "Track":
        return Track(transform_points(matrix, self.keypoints), transform_points(matrix, self.surface))


def find_place(
    site: Site, actor: Actor, track: Track, others: Sequence[Track], prefer: Preference, rng: np.random.Generator
) -> np.ndarray | None:
    """The (4, 4) matrix that puts the actor into the room, or None where no place is found."""
    footprint = _thinned(track.surface.reshape(-1, 3))
    if actor.window is None:
        groups = [_anywhere(site, footprint, heading, rng) for heading in rng.uniform(0, 2 * np.pi, 12)]
    else:
        footprint = footprint[transform_points(np.linalg.inv(actor.window), footprint)[:, 1] > _AT_GLASS]
        groups = [_at_windows(site, actor.window, rng)]
    # One heading at a time, so that a preference for a spot does not bias the heading.
    for matrices in groups:
        for points in (footprint[:: max(1, len(footprint) // 12)], footprint):  # most fail on a few points
            clearance = site.furnished.floor.clearance(_each_placed(matrices, points))
            matrices = matrices[(clearance > _FURNITURE_GAP).all(1)][: _CANDIDATES // 10]
        if not len(matrices):
            continue
        keypoints = _each_placed(matrices, some_frames(track.keypoints))
        for matrix in matrices[np.argsort(prefer(site.camera.from_world(keypoints)), kind="stable")[:_CHECKED]]:
            if _is_sound(site, track.placed(matrix), others):
                return matrix
    return None


def prefer_spread(site: Site, rng: np.random.Generator) -> Preference:
    """Spread people evenly over the image's area, or keep them near a free camera's aim."""
    if site.aim is not None:
        aim = site.camera.from_world(site.aim)
        return lambda keypoints: np.linalg.norm(keypoints.mean((1, 2)) - aim, axis=1)
    share = np.sqrt(rng.uniform())  # of the way from the optical axis to the farthest place

    def cost(keypoints: np.ndarray) -> np.ndarray:
        x, y, z = keypoints.mean((1, 2)).T
        angles = np.arctan2(np.hypot(x, y), z)
        widest = min(angles.max(), 0.95 * site.camera.lens.max_angle)
        return np.abs(angles - (angles.min() + share * (widest - angles.min())))

    return cost


def some_frames(frames: np.ndarray) -> np.ndarray:
    """Those that a `Preference` is shown."""
    return frames[:: max(1, len(frames) // 6)]


def stays_in_sight(seen: np.ndarray) -> bool:
    """`seen` is (T, 17) bool."""
    return bool(seen.sum(1).min() >= _LEAST_IN_VIEW and seen.mean() >= _MOSTLY_IN_VIEW)


def _anywhere(site: Site, footprint: np.ndarray, heading: float, rng: np.random.Generator) -> np.ndarray:
    spots = site.furnished.floor.sample(rng, _CANDIDATES)
    turned = placement(heading=heading) @ placement(*-footprint[len(footprint) // 2, :2])
    matrices = np.tile(turned, (len(spots), 1, 1))
    matrices[:, :2, 3] += spots
    return matrices


def _at_windows(site: Site, wiped: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    matrices = [
        window.frame @ placement(x=sideways * max(0.0, window.width / 2 - 0.4)) @ np.linalg.inv(wiped)
        for window in site.furnished.room.windows
        for sideways in rng.uniform(-1, 1, 12)
    ]
    return np.reshape(matrices, (-1, 4, 4))


def _each_placed(matrices: np.ndarray, points: np.ndarray) -> np.ndarray:
    moved = points.reshape(-1, 3) @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
    return moved.reshape(len(matrices), *points.shape)


def _thinned(points: np.ndarray) -> np.ndarray:
    cells = np.floor(points[:, :2] / _CELL).astype(np.int64)
    return points[np.unique(cells[:, 0] * 2**24 + cells[:, 1], return_index=True)[1]]


def _is_sound(site: Site, track: Track, others: Sequence[Track]) -> bool:
    eye = site.camera.pose[:3, 3]
    if np.linalg.norm(track.surface - eye, axis=-1).min() < _CAMERA_GAP:
        return False
    if others and not _keeps_apart(track, others):
        return False
    everyone = [*others, track]
    for person in everyone:
        seen = in_view(site.camera, site.furnished.caster, person.keypoints.reshape(-1, 3)).reshape(-1, 17)
        for other in everyone:
            if other is not person:
                seen &= ~_hides(other, person, eye)
        if not stays_in_sight(seen):
            return False
    return True


def _keeps_apart(track: Track, others: Sequence[Track]) -> bool:
    def with_time(surface: np.ndarray) -> np.ndarray:
        # Frames lie a metre apart on the third axis, so that only points of one frame can be near.
        points = surface.copy()
        points[..., 2] = np.arange(len(surface))[:, None]
        return points.reshape(-1, 3)

    tree = cKDTree(with_time(track.surface), balanced_tree=False)
    taken = np.concatenate([with_time(other.surface) for other in others])
    return bool(np.isinf(tree.query(taken, distance_upper_bound=_PERSONAL_SPACE)[0]).all())


def _hides(other: Track, person: Track, eye: np.ndarray) -> np.ndarray:
    """(T, 17) bool: the sight lines to a person's keypoints that pass close to another's surface."""
    lines, points = person.keypoints - eye, other.surface - eye
    lengths = np.linalg.norm(lines, axis=-1, keepdims=True)
    along = (lines / lengths) @ points.transpose(0, 2, 1)
    squared_miss = np.square(points).sum(-1)[:, None] - along**2
    return ((along > 0) & (along < lengths) & (squared_miss < 0.1**2)).any(-1)
