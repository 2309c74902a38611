from functools import cache
from typing import get_args

import numpy as np
import pytest
import shapely

from omniflow.config.rooms import Lighting, RoomSettings
from omniflow.geometry.lights import Bulb, Panel, Sun
from omniflow.geometry.mesh import join
from omniflow.rooms.lighting import draw_lighting, tint
from omniflow.rooms.plan import plan_room
from omniflow.rooms.textures.fields import linear

LIGHTINGS = get_args(Lighting)


def plan(lighting):
    return plan_room(RoomSettings(templates=["bedroom"], lighting=[lighting]), np.random.default_rng(4), 1)


lit = cache(plan)


def whole(room):
    return join([item.mesh for item in room.items])


def flux(room):
    panels = [p for p in room.lights if isinstance(p, Panel)]
    return sum(np.pi * p.radiance[1] * np.linalg.norm(np.cross(p.edge_u, p.edge_v)) for p in panels) + sum(
        4 * np.pi * bulb.intensity[1] for bulb in room.lights if isinstance(bulb, Bulb)
    )


def test_a_seed_gives_the_same_room_again():
    first, second = whole(lit("mixed")), whole(plan("mixed"))
    np.testing.assert_array_equal(first.vertices, second.vertices)
    for a, b in zip(first.materials, second.materials, strict=True):
        assert (a.color, a.glow) == (b.color, b.glow)
        np.testing.assert_array_equal(a.texture, b.texture)


@pytest.mark.parametrize("lighting", LIGHTINGS)
def test_lighting_moves_nothing(lighting):
    room = lit(lighting)
    assert room.lighting == lighting
    np.testing.assert_array_equal(whole(room).vertices, whole(lit("daylight")).vertices)
    assert room.free_floor.equals(lit("daylight").free_floor)


@pytest.mark.parametrize("lighting", LIGHTINGS)
def test_lights_are_few_and_shine_into_the_room(lighting):
    room = lit(lighting)
    assert 1 <= len(room.lights) <= 6
    assert any(isinstance(light, Sun) for light in room.lights) == (lighting == "sun")
    for light in room.lights:
        if isinstance(light, Sun):  # it stands outside a window
            normals = [np.cross(p.edge_u, p.edge_v) for p in room.lights if isinstance(p, Panel)]
            assert light.direction[2] > 0
            assert min(normal @ light.direction for normal in normals) < 0
        else:
            normal = np.cross(light.edge_u, light.edge_v) if isinstance(light, Panel) else np.zeros(3)
            x, y, z = light.centre + 0.3 * normal / max(np.linalg.norm(normal), 1e-9)
            assert shapely.contains_xy(room.outline, x, y)
            assert 0 < z < room.height


def test_night_is_dim_and_infrared_darker_still():
    assert flux(lit("ceiling")) > 5 * flux(lit("night")) > 25 * flux(lit("infrared")) > 0


@pytest.mark.parametrize("lighting", ["daylight", "lamps"])
def test_materials_are_realistic_and_no_mirrors(lighting):
    room = lit(lighting)
    for material in (m for m in whole(room).materials if not m.glow):
        brightest = 1 if material.texture is None else linear(material.texture.max())
        assert max(material.color) * brightest <= 0.8501
        assert material.roughness >= 0.35
        assert material.texture is None or max(material.texture.shape) <= 1024
    (floor,) = room.items[0].mesh.materials
    assert floor.roughness >= 0.4
    assert floor.specular <= 0.35


def test_a_lamp_that_is_on_glows_around_its_bulb():
    room = lit("lamps")
    glowing = [i.mesh.vertices for i in room.items if i.category == "lamp" and any(m.glow for m in i.mesh.materials)]
    assert room.lights
    for bulb in room.lights:
        assert any((v.min(axis=0) < bulb.centre).all() and (bulb.centre < v.max(axis=0)).all() for v in glowing)


def test_the_default_is_mostly_bright():
    rng = np.random.default_rng(0)
    drawn = [draw_lighting(None, rng) for _ in range(1000)]
    assert set(drawn) == set(LIGHTINGS)
    assert 20 < drawn.count("night") + drawn.count("infrared") < 100


def test_colour_temperatures():
    np.testing.assert_allclose(tint(6500), 1)
    assert tint(2700)[0] > 1.3 > 0.5 > tint(2700)[2]
