import numpy as np
import pytest
from PIL import Image

from omniflow.config.rooms import RoomSettings
from omniflow.errors import InputError
from omniflow.rooms.plan import plan_room, room_files
from omniflow.rooms.textures.own import find_textures
from omniflow.rooms.textures.surfaces import FLOORS


def saved(folder, name, size=(64, 32), mode="RGB", colour=(200, 30, 30)):
    (folder / name).parent.mkdir(exist_ok=True)
    Image.new(mode, size, colour).save(folder / name)
    return folder / name


@pytest.mark.parametrize("name", FLOORS)
@pytest.mark.parametrize("seed", range(4))
def test_floors_have_no_holes_and_tile(name, seed):
    image, span = FLOORS[name](np.random.default_rng(seed))
    grey = image.mean(axis=2)
    assert 2 <= span <= 4
    assert grey.min() > 0.2 * grey.mean()
    for lines in (grey, grey.T):
        assert np.abs(lines[0] - lines[-1]).mean() < 1.3 * np.abs(np.diff(lines, axis=0)).mean(axis=1).max()


def test_a_users_floor_is_laid_at_the_width_in_its_name(tmp_path):
    path = saved(tmp_path, "Floors/Eiche hell 50cm.PNG", (2048, 1024))
    settings = RoomSettings(templates=["kitchen"], textures=tmp_path, texture_share=1)
    assert path in room_files(settings)
    floor = plan_room(settings, np.random.default_rng(0), 1).items[0].mesh
    assert floor.materials[0].texture.shape == (512, 1024, 3)
    assert floor.materials[0].texture[0, 0].tolist() == [200, 30, 30]
    edge, in_repeats = np.diff(floor.vertices[floor.faces[0, :2]], axis=0), np.diff(floor.uv[0, :2], axis=0)
    assert np.linalg.norm(in_repeats * (0.5, 0.25)) == pytest.approx(np.linalg.norm(edge), rel=1e-4)


@pytest.mark.parametrize(("stem", "width"), [("oak", 1), ("oak_1.2m", 1.2), ("oak 1,2 M", 1.2), ("t_600mm", 0.6)])
def test_widths(tmp_path, stem, width):
    saved(tmp_path, f"wood/{stem}.jpg")
    assert find_textures(tmp_path)[0].width == pytest.approx(width)


@pytest.mark.parametrize(("mode", "colour"), [("L", 128), ("I;16", 128 * 257), ("RGBA", (128, 128, 128, 255))])
def test_picture_modes(tmp_path, mode, colour):
    saved(tmp_path, "wall/grey.png", mode=mode, colour=colour)
    assert find_textures(tmp_path)[0].load()[0, 0].tolist() == [128, 128, 128]


def test_faults_are_named(tmp_path):
    def refusal():
        with pytest.raises(InputError) as error:
            room_files(RoomSettings(textures=tmp_path))
        return str(error.value)

    assert "holds no pictures" in refusal()
    saved(tmp_path, "wall/cut.png").write_bytes(b"\x89PNG")
    assert "cut.png: not a readable picture" in refusal()
    saved(tmp_path, "flor/oak.png")
    assert "did you mean 'floor'" in refusal()
