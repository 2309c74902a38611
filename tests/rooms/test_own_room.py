import json
import subprocess
import sys

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image

from omniflow.config.rooms import RoomSettings
from omniflow.errors import InputError
from omniflow.geometry.lights import Panel
from omniflow.rooms.own.model import category
from omniflow.rooms.plan import plan_room, room_files

FLOOR = 0.7  # the model's floor is not at zero
BOXES = {
    "Slab": [(-0.2, -0.2, -0.2), (8.2, 4.2, 0)],
    "Wall.S": [(-0.2, -0.2, 0), (8.2, 0, 2.6)],
    "Wall.N": [(-0.2, 4, 0), (8.2, 4.2, 2.6)],
    "Wall.W": [(-0.2, 0, 0), (0, 4, 2.6)],
    "Wall.E": [(8, 0, 0), (8.2, 4, 2.6)],
    "Wall.Inner": [(5, 1, 0), (5.1, 4, 2.6)],
    "Wall.Lintel": [(5, 0, 2.15), (5.1, 1, 2.6)],
    "Ceiling": [(-0.2, -0.2, 2.6), (8.2, 4.2, 2.8)],
    "DiningTable": [(1, 2, 0.7), (2, 3, 0.75)],
    "Rug": [(3, 1, 0), (4, 3, 0.008)],
    "Window": [(2, 0, 0.9), (3.6, 0.03, 2.1)],
}


def model(without=(), scale=1.0):
    scene = trimesh.Scene()
    for name, bounds in BOXES.items():
        if name not in without:
            box = trimesh.creation.box(bounds=np.array(bounds) + np.array([0, 0, FLOOR]))
            upright = box.vertices[:, [0, 2, 1]] * (scale, scale, -scale)
            mesh = trimesh.Trimesh(upright, box.faces)
            if name == "Rug":
                red_above_blue = Image.fromarray(np.array([[(255, 0, 0)], [(0, 0, 255)]], np.uint8))
                material = trimesh.visual.material.PBRMaterial(baseColorTexture=red_above_blue)
                mesh.visual = trimesh.visual.TextureVisuals(uv=box.vertices[:, :2], material=material)
            scene.add_geometry(mesh, node_name=name)
    return scene


def planned(path, lighting="daylight"):
    return plan_room(RoomSettings(templates=[str(path)], lighting=[lighting]), np.random.default_rng(0), 1)


def saved(tmp_path, scene):
    scene.export(tmp_path / "Mein Büro.GLB", "glb")
    return tmp_path / "Mein Büro.GLB"


def saved_as_text(tmp_path, edit):
    files = model().export(file_type="gltf")
    header = json.loads(files.pop("model.gltf"))
    for buffer in header["buffers"]:
        (tmp_path / f"a {buffer['uri']}").write_bytes(files[buffer["uri"]])
        buffer["uri"] = f"a%20{buffer['uri']}"
    edit(header)
    (tmp_path / "room.gltf").write_text(json.dumps(header), encoding="utf-8-sig")
    return tmp_path / "room.gltf"


def assert_is_the_model(room):
    assert room.height == pytest.approx(2.6, abs=1e-3)
    np.testing.assert_allclose(room.outline.bounds, (0, 0, 5, 4), atol=0.03)
    expected = shapely.box(0, 0, 5, 4) - shapely.box(1, 2, 2, 3) - shapely.box(2, 0, 3.6, 0.03)
    assert expected.buffer(0.015).contains(room.free_floor)
    assert room.free_floor.area > 0.97 * expected.area
    assert room.outline.contains(room.camera_floor)
    (window,) = room.windows
    np.testing.assert_allclose(window.frame[:3, [1, 3]].T, [(0, 1, 0), (2.8, 0.03, 0)], atol=1e-3)
    (light,) = room.lights
    assert np.cross(light.edge_u, light.edge_v)[1] == pytest.approx(1.6 * 1.2, abs=0.01)
    assert {item.category for item in room.items} >= {"wall", "ceiling", "table", "rug", "window"}


def rug_of(room):
    return next(item.mesh for item in room.items if item.category == "rug")


def test_a_gltf_room_is_surveyed(tmp_path):
    room = planned(saved(tmp_path, model()))
    assert_is_the_model(room)
    rug = rug_of(room)
    assert rug.materials[0].texture[0, 0].tolist() == [0, 0, 255]
    np.testing.assert_allclose(rug.uv, rug.vertices[rug.faces, :2], atol=1e-5)


def test_a_room_without_ceiling_or_window_gets_a_ceiling_and_lights(tmp_path):
    room = planned(saved(tmp_path, model(without=("Ceiling", "Window"))), "sun")
    assert room.height == pytest.approx(2.6, abs=1e-3)
    assert "ceiling" in {item.category for item in room.items}
    assert not room.windows
    assert room.lights
    assert all(isinstance(light, Panel) and light.centre[2] > 2.5 for light in room.lights)


def test_linked_files_are_found_and_listed_and_texture_scale_is_kept(tmp_path):
    def tile_twice(header):
        texture = header["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
        texture["extensions"] = {"KHR_texture_transform": {"scale": [2, 2], "offset": [0, -1]}}

    path = saved_as_text(tmp_path, tile_twice)
    assert set(room_files(RoomSettings(templates=[str(path)]))) == set(tmp_path.iterdir())
    rug = rug_of(planned(path))
    np.testing.assert_allclose(rug.uv, 2 * rug.vertices[rug.faces, :2], atol=1e-5)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda header: header["buffers"][0].update(uri="gone.bin"), "links to 'gone.bin'"),
        (lambda header: header["buffers"][0].update(uri="../outside.bin"), "not a file in or below its folder"),
        (lambda header: header.update(extensionsRequired=["KHR_draco_mesh_compression"]), "without compression"),
        (lambda header: header["accessors"][0].update(count=10**10), "over 3,000,000 triangles"),
        (lambda header: header.update(nodes=[]), "holds no meshes"),
        (lambda header: header.pop("bufferViews"), "not a readable glTF"),
    ],
)
def test_faulty_files_are_refused(tmp_path, edit, cause):
    with pytest.raises(InputError, match=f"room.gltf: .*{cause}"):
        planned(saved_as_text(tmp_path, edit))


@pytest.mark.parametrize("scale", [0.01, 100])
def test_other_units_are_refused(tmp_path, scale):
    with pytest.raises(InputError, match="must be in metres"):
        planned(saved(tmp_path, model(scale=scale)))


@pytest.mark.parametrize(
    ("names", "expected"),
    [(("TableLamp.001",), "lamp"), (("Cube", "COUCH_2"), "sofa"), (("Walls",), "wall"), (("Person",), "other")],
)
def test_classes_come_from_names(names, expected):
    assert category(names) == expected


MAKE_BLEND = """
import bpy, sys
gltf, blend, marker = sys.argv[1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=gltf)
script = bpy.data.texts.new("on_load.py")
script.write(f"open({marker!r}, 'w')")
script.use_module = True
bpy.ops.wm.save_as_mainfile(filepath=blend)
"""


def test_a_blend_file_is_converted_once_and_its_scripts_do_not_run(tmp_path, monkeypatch):
    monkeypatch.setenv("OMNIFLOW_CACHE", str(tmp_path / "cache"))
    blend, marker = tmp_path / "my room.blend", tmp_path / "ran"
    subprocess.run([sys.executable, "-c", MAKE_BLEND, saved(tmp_path, model()), blend, marker], check=True)
    assert_is_the_model(planned(blend))
    assert not marker.exists()
    monkeypatch.delattr(subprocess, "run")
    assert_is_the_model(planned(blend))


def test_a_damaged_blend_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("OMNIFLOW_CACHE", str(tmp_path / "cache"))
    (tmp_path / "room.blend").write_text("not a room")
    with pytest.raises(InputError, match=r"room\.blend: Blender could not convert it: .*not supported"):
        planned(tmp_path / "room.blend")
