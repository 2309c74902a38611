"""Rooms are checked on their triangles, which know nothing of the boxes that placed them."""

from functools import lru_cache

import numpy as np
import pytest
import shapely
from embreex import mesh_construction, rtcore_scene
from scipy import ndimage

from omniflow.config.presets import room_templates
from omniflow.config.rooms import RoomSettings
from omniflow.geometry.mesh import join, transform_points
from omniflow.rooms.plan import plan_room

TEMPLATES = tuple(room_templates())
ROOMS = [(name, seed) for name in TEMPLATES for seed in range(3)]
MANY_ROOMS = [pytest.param((name, seed), marks=pytest.mark.long) for name in TEMPLATES for seed in range(3, 40)]
BUILT_IN = ("floor", "ceiling", "wall", "window", "door")
CELL = 0.05


def planned(template, seed, people=1):
    return plan_room(RoomSettings(templates=[template]), np.random.default_rng([seed, len(template)]), people)


@pytest.fixture(scope="module", params=ROOMS + MANY_ROOMS, ids=lambda room: f"{room[0]}-{room[1]}")
def room(request):
    return planned(*request.param)


class Caster:
    def __init__(self, items):
        mesh = join([item.mesh for item in items])
        self.owners = np.repeat(np.arange(len(items)), [len(item.mesh.faces) for item in items])
        self.scene = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(self.scene, mesh.vertices, mesh.faces)

    def first_hits(self, origins, directions):
        """The item (or -1) and the distance, in lengths of the direction."""
        origins, directions = (np.ascontiguousarray(a, np.float32) for a in np.broadcast_arrays(origins, directions))
        hits = self.scene.run(origins, directions, output=1)
        return np.where(hits["primID"] < 0, -1, self.owners[hits["primID"]]), hits["tfar"]


@lru_cache(maxsize=1000)
def bounds(item):
    return np.array([item.mesh.vertices.min(axis=0), item.mesh.vertices.max(axis=0)])


def neighbours(room, item):
    low, high = bounds(item)
    near = (
        other
        for other in room.items
        if (bounds(other)[0] < high + 0.01).all() and (bounds(other)[1] > low - 0.01).all()
    )
    return [other for other in near if other is not item]


def holds(floor, width, length):
    """Whether a rectangle lies in the floor at some place and heading."""
    for angle in sorted(np.radians(np.arange(0, 180, 2)), key=lambda angle: abs(np.sin(2 * angle))):
        turned = shapely.affinity.rotate(floor, angle, use_radians=True)
        x0, y0, x1, y1 = turned.bounds
        inside = shapely.contains_xy(turned, *np.mgrid[x0:x1:CELL, y0:y1:CELL])
        size = [round(side / CELL) + 1 for side in (width, length)]
        if ndimage.minimum_filter(inside, size, mode="constant").any():
            return True
    return False


def test_no_edge_pierces_another_item(room):
    for item in room.items:
        others = [other for other in neighbours(room, item) if other.category != "rug"]  # legs sink into the pile
        if item.name in BUILT_IN or item.category == "rug" or not others:
            continue
        starts = item.mesh.vertices[item.mesh.faces].reshape(-1, 3)
        edges = item.mesh.vertices[np.roll(item.mesh.faces, 1, axis=1)].reshape(-1, 3) - starts
        hit, distance = Caster(others).first_hits(starts, edges + 1e-9)
        pierced = set()
        for edge in np.flatnonzero((hit >= 0) & (distance < 1)):
            z, other = starts[edge, 2] + distance[edge] * edges[edge, 2], others[hit[edge]]
            if max(bounds(item)[0, 2], bounds(other)[0, 2]) + 0.001 < z < room.height - 0.001:  # else they only touch
                pierced.add(other.name)
        assert not pierced, f"{item.name} at {starts[0]} runs into {pierced}"


def test_everything_stands_on_or_hangs_from_something(room):
    walls = room.outline.boundary
    for item in room.items:
        if item.name in BUILT_IN:
            continue
        (_, _, bottom), (_, _, top) = bounds(item)
        on_wall = shapely.distance(walls, shapely.multipoints(item.mesh.vertices[:, :2])) < 0.003
        if not (abs(bottom) < 0.003 or top > room.height - 0.003 or on_wall):
            feet = item.mesh.vertices[item.mesh.vertices[:, 2] < bottom + 0.002] + (0, 0, 0.002)
            _, drop = Caster(neighbours(room, item)).first_hits(feet, (0, 0, -1))
            assert drop.max() < 0.008, f"{item.name} floats"


def test_the_free_floor_is_free_and_holds_every_action(room):
    free = room.free_floor
    assert free.geom_type == "Polygon"
    assert holds(free, 2.4, 2.4)
    assert holds(free, 4.2, 1.1)
    before_window = np.array([(-0.8, 0.04, 0), (0.8, 0.04, 0), (0.8, 1.5, 0), (-0.8, 1.5, 0)])
    assert free.contains(shapely.Polygon(transform_points(room.windows[0].frame, before_window)[:, :2]))
    x0, y0, x1, y1 = free.bounds
    points = np.mgrid[x0:x1:CELL, y0:y1:CELL].reshape(2, -1).T
    points = points[shapely.contains_xy(free.buffer(-0.001), *points.T)]
    _, headroom = Caster(room.items).first_hits(np.c_[points, np.full(len(points), 0.01)], (0, 0, 1))
    assert headroom.min() > 2.08


def test_the_room_is_closed_and_leaves_the_camera_clear(room):
    spot = room.camera_floor.representative_point()
    rays = np.random.default_rng(0).normal(size=(50_000, 3))
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    hit, distance = Caster(room.items).first_hits((spot.x, spot.y, room.height - 0.15), rays)
    assert hit.min() >= 0
    assert distance[rays[:, 2] < 0].min() > 0.3


def test_rooms_are_furnished_within_their_budget(room):
    mesh = join([item.mesh for item in room.items])
    names = {item.name for item in room.items}
    essential = {
        "living_room": {"sofa", "corner_sofa"},
        "bedroom": {"double_bed", "single_bed"},
        "kitchen": {"kitchen_units"},
        "office": {"desk", "meeting_table"},
        "care_room": {"care_bed"},
    }
    assert names & essential[room.template]
    assert len(names) >= 20
    assert len(room.items) <= 1000
    assert len(mesh.faces) <= 120_000
    assert np.isfinite(mesh.vertices).all()
    assert np.isfinite(mesh.uv).all()


@pytest.mark.parametrize("people", [2, 4, 8])
def test_the_free_floor_grows_with_the_people(people):
    side = np.sqrt(2.4**2 + 3.5 * (people - 1))
    assert holds(planned("living_room", 0, people).free_floor, side, side)


@pytest.mark.parametrize("size", [(2, 2, 2.2), (2, 9, 2.4), (3.2, 4.1, 2.5), (6, 4, 3), (30, 30, 8)])
@pytest.mark.parametrize("template", ["bedroom", "office"])
def test_a_fixed_size_is_kept(size, template):
    settings = RoomSettings(templates=[template], size=dict(zip(("width", "length", "height"), size, strict=True)))
    room = plan_room(settings, np.random.default_rng(1), 1)
    assert room.outline.equals(shapely.box(0, 0, *size[:2]))
    assert room.height == size[2]
    assert room.free_floor.area > 1
    assert room.lights
    assert sum(len(item.mesh.faces) for item in room.items) <= 120_000
    assert all(bounds(item)[1, 2] <= size[2] + 0.003 for item in room.items if item.name != "door")
    if size[0] < 10:
        test_no_edge_pierces_another_item(room)


def test_plans_are_both_rectangular_and_l_shaped():
    assert {len(planned(*room).outline.exterior.coords) - 1 for room in ROOMS[::2]} == {4, 6}
