"""The backgrounds that one performance is shown in: its room emptied, its room cluttered, and people behind it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import cKDTree

from omniflow.errors import InputError
from omniflow.geometry.mesh import Item, transform_points
from omniflow.geometry.raycast import Caster
from omniflow.rooms.pieces import build
from omniflow.rooms.style import GOODS, Style
from omniflow.rooms.textures.fields import pick
from omniflow.scene.floor import FloorMap, set_down
from omniflow.scene.placing import Preference, Track, some_frames, stays_in_sight
from omniflow.scene.sight import in_view
from omniflow.scene.site import Furnished, Site

_BUILT_IN = ("floor", "wall", "ceiling", "window", "door", "curtain")
_IN_FRONT = 0.15  # radians: a place in front of the lead must be this much nearer in the picture
_PASSING = 0.35  # m from a bystander's joints to anyone else
_ELBOW_ROOM = 0.08  # m between a person and the clutter
# How many to try of which kinds, the largest first.
_STANDING = (
    (10, ("chair", "drying_rack", "plant", "side_table", "pouf", "stool", "rollator", "office_chair")),
    (24, ("carton", "carton", "laundry_basket", "suitcase", "bag", "clothes", "small_plant")),
    (40, ("shoes", "books", "folded_laundry", "waste_bin", "folder", "bag", "pan")),
)
_UNDERFOOT = ((3, ("small_rug",)), (36, ("magazines", "magazines", "papers")))


def bare(site: Site) -> Site:
    """Without furniture. Every light still shines, also those of the lamps that are gone."""
    room = site.furnished.room
    items = tuple(item for item in room.items if item.category in _BUILT_IN or item.name == "ceiling_light")
    if "floor" not in {item.category for item in items}:
        raise InputError(f"backgrounds: the {room.template} room cannot be emptied, as no object in it is a 'floor'")
    doors = (_outline(item.mesh.vertices) for item in items if item.category == "door")
    free = room.outline.buffer(-0.25).difference(shapely.union_all(list(doors))).union(room.free_floor)
    return replace(site, furnished=Furnished(replace(room, items=items, free_floor=free)))


def cluttered(site: Site, tracks: Sequence[Track], rng: np.random.Generator) -> Site:
    """With its furniture, and things on all the floor that none of the tracks needs."""
    room, eye = site.furnished.room, site.camera.pose[:3, 3]
    style, items = Style(rng, GOODS, (), 0), list(room.items)
    needed = shapely.union_all([_outline(surface) for track in tracks for surface in track.surface])
    rugs = shapely.union_all([_outline(item.mesh.vertices) for item in items if item.category == "rug"])
    keypoints = np.concatenate([track.keypoints for track in tracks])
    ends = np.cumsum([len(track.keypoints) for track in tracks])[:-1]
    points = keypoints.reshape(-1, 3)
    seen = in_view(site.camera, site.furnished.caster, points)
    for things, taken in ((_STANDING, needed.buffer(_ELBOW_ROOM)), (_UNDERFOOT, rugs)):
        free = room.free_floor.difference(taken)
        floor = FloorMap(free)
        for name in (pick(rng, names) for count, names in things for _ in range(count)):
            piece = build(name, style, rng)
            if placed := set_down(piece.mesh, free, floor.sample(rng, 60), rng):
                mesh, footprint = placed
                still_seen = seen & ~Caster(mesh.vertices, mesh.faces).blocked(eye, points - eye)
                if all(map(stays_in_sight, np.split(still_seen.reshape(-1, 17), ends))):
                    items.append(Item(name, piece.kind.category, mesh))
                    free, seen = free.difference(footprint), still_seen
    return replace(site, furnished=Furnished(replace(room, items=tuple(items))))


def prefer_behind(site: Site, tracks: Sequence[Track]) -> Preference:
    """Clear of the tracks, near the first in the picture, and if it can be, farther from the lens."""
    target = site.camera.from_world(tracks[0].keypoints.mean((0, 1)))
    distance = np.linalg.norm(target)
    taken = [cKDTree(frame) for frame in some_frames(np.concatenate([track.surface[..., :2] for track in tracks], 1))]

    def cost(keypoints: np.ndarray) -> np.ndarray:
        on_floor = transform_points(site.camera.pose, keypoints)[..., :2]
        gaps = [tree.query(on_floor[:, at], distance_upper_bound=_PASSING)[0] for at, tree in enumerate(taken)]
        middles = keypoints.mean(2)
        distances = np.linalg.norm(middles, axis=-1)
        angles = np.arccos(np.clip(middles @ target / (distances * distance), -1, 1))
        return angles.mean(1) + _IN_FRONT * (distances.mean(1) < distance) + np.pi * np.isfinite(gaps).any((0, 2))

    return cost


def _outline(points: np.ndarray) -> shapely.Geometry:
    return shapely.multipoints(points[:, :2]).convex_hull
