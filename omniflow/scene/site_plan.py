"""Planning a site from the config, the seed and the room's number."""

from dataclasses import replace

import numpy as np
import shapely

from omniflow.camera import make_camera
from omniflow.config.generate import Config
from omniflow.geometry.mesh import Item, transform_points
from omniflow.people.props.staging import spare
from omniflow.rooms.plan import plan_room
from omniflow.rooms.room import Room
from omniflow.scene.floor import FloorMap, set_down
from omniflow.scene.mounts import mount_camera
from omniflow.scene.site import Furnished, Site
from omniflow.seeding import stream

_EDGE = 0.7  # m along the free floor's border where spare props may stand


def plan_site(config: Config, number: int) -> Site:
    room = plan_room(config.rooms, stream(config.seed, "room", number), config.people)
    furnished = Furnished(_with_spare_props(room, stream(config.seed, "spare props", number)))
    rng = stream(config.seed, "camera", number)
    camera, aim = mount_camera(config, make_camera(config), furnished.room, furnished.caster, furnished.floor, rng)
    return Site(number, furnished, camera, aim if config.mount == "free" else None)


def _with_spare_props(room: Room, rng: np.random.Generator) -> Room:
    """Leave a few props in corners, so that a prop alone does not give an action away."""
    middle = room.free_floor.buffer(-_EDGE)
    at_windows = (transform_points(window.frame, np.array([0, 0.6, 0]))[:2] for window in room.windows)
    edges = room.free_floor.difference(shapely.union_all([middle, *(shapely.Point(p).buffer(1.1) for p in at_windows)]))
    floor = FloorMap(edges)
    for _ in range(rng.integers(2, 6)):
        category, mesh = spare(rng)
        spots = floor.sample(rng, 120, clearance=0.05)
        spots = spots[np.argsort(-shapely.distance(middle, shapely.points(spots)), kind="stable")]
        if placed := set_down(mesh, edges, spots, rng):
            item, footprint = Item(f"spare {category}", category, placed[0]), placed[1]
            room = replace(room, items=(*room.items, item), free_floor=room.free_floor.difference(footprint))
            edges = edges.difference(footprint)
    return room
