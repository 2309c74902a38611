import numpy as np
import pytest

from omniflow.config.presets import room_templates
from omniflow.config.rooms import RoomSettings
from omniflow.conventions import CLASSES
from omniflow.errors import InputError
from omniflow.rooms.pieces import KINDS, build
from omniflow.rooms.plan import plan_room, room_files
from omniflow.rooms.style import Style
from omniflow.rooms.template import read_template

MINE = """\
width: 5
length: 6
l_shaped: 0
wall_colours: "#E6E4DE"
furniture:
  - kind: dining_table
    place: open
    top: laptop
    with:
      - {kind: chair, at: around, count: 2}
  - {kind: wardrobe}
"""


def written(tmp_path, text):
    path = tmp_path / "mein zimmer.yaml"
    path.write_bytes(text.encode())
    return path


def plan(path):
    return plan_room(RoomSettings(templates=[str(path)]), np.random.default_rng(0), 1)


def test_a_users_template_is_followed(tmp_path):
    room = plan(written(tmp_path, MINE))
    names = [item.name for item in room.items]
    middle = {item.name: item.mesh.vertices.mean(axis=0) for item in room.items}
    assert room.template == "mein zimmer"
    assert room.outline.bounds == (0, 0, 5, 6)
    assert [names.count(name) for name in ("dining_table", "chair", "laptop", "wardrobe", "sofa")] == [1, 2, 1, 1, 0]
    assert np.linalg.norm((middle["chair"] - middle["dining_table"])[:2]) < 1.3
    assert 0.75 < middle["laptop"][2] < 0.9
    assert min(*middle["wardrobe"][:2], *((5, 6) - middle["wardrobe"][:2])) < 0.65


def test_a_template_may_be_typed_loosely(tmp_path):
    loose = "\ufeff" + MINE.replace("dining_table", "Dining Table").replace("open", "Open").replace("with", "With")
    assert read_template(written(tmp_path, loose.replace("\n", "\r\n"))) == read_template(written(tmp_path, MINE))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wardrobe", "wardrob", "line 11.*did you mean 'wardrobe'"),
        ("width: 5", "width: [6, 5]", "line 1.*smaller number first"),
        ("width: 5", "width: 500", "line 1.*30"),
        ("count: 2", "count: 1000000", "line 10.*30"),
        ("at: around", "at: near", "line 10.*around"),
        ('"#E6E4DE"', "beige", "line 4.*six hex digits"),
        ("place:", "plase:", "line 7.*did you mean 'place'"),
        ("kind: chair, at: around", "kind: picture, at: around", "'picture' hangs on a wall"),
        ("kind: chair, at: around", "kind: chair, at: above", "'chair' does not hang"),
        ("top: laptop", "top: clock", "'clock' hangs on a wall"),
        (MINE, "", "empty"),
    ],
)
def test_faults_are_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"mein zimmer.yaml.*{message}"):
        room_files(RoomSettings(templates=[str(written(tmp_path, MINE.replace(old, new)))]))


@pytest.mark.parametrize(("name", "message"), [("bed room", "did you mean 'bedroom'"), ("gone.glb", "no such file")])
def test_unknown_templates_are_named(name, message):
    with pytest.raises(InputError, match=message):
        room_files(RoomSettings(templates=[name]))


def test_the_default_uses_every_shipped_template():
    assert set(room_files(RoomSettings())) == set(room_templates().values())


def test_every_kind_builds_and_is_used():
    rng = np.random.default_rng(0)
    style = Style(rng, ["4f6279"], (), 0)
    shipped = "".join(path.read_text() for path in room_templates().values())
    for name in KINDS:
        assert name in shipped
        for _ in range(4):
            piece = build(name, style, rng)
            assert piece.kind.category in CLASSES
            assert np.isfinite(piece.mesh.vertices).all()
            assert piece.kind.hangs or piece.box[5] < 0.002, name
            assert piece.box[6] < 2.45, name
