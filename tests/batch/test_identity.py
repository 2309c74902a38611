import shutil

import pytest
from PIL import Image

from omniflow.batch.identity import identify
from omniflow.batch.set_folder import differences
from omniflow.config.load import load_config
from omniflow.config.presets import room_templates

CONFIG = "motion: takes\ncamera: lens.yaml\nrooms: {templates: mine.yaml, textures: pictures}"


@pytest.fixture
def site(tmp_path):
    """A config beside the files that it names. Only their bytes matter here."""
    folder = tmp_path / "site"
    for name, text in {"set.yaml": CONFIG, "takes/wave/anna.bvh": "a", "lens.yaml": "b"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copy(room_templates()["office"], folder / "mine.yaml")
    (folder / "pictures/floor").mkdir(parents=True)
    Image.new("RGB", (64, 64), "red").save(folder / "pictures/floor/oak.png")
    return folder


def identity(site, *assignments):
    return identify(load_config(site / "set.yaml", None, assignments))


def test_where_and_how_a_run_works_is_no_part_of_a_set(site, tmp_path):
    moved = shutil.copytree(site, tmp_path / "elsewhere")
    run = ["clips=99", "workers=3", "shard=1/2", "ray=auto", "device=cpu", "out=x", "batch.retries=0", "mocap.cache=y"]
    assert identity(moved, *run) == identity(site)
    assert str(tmp_path) not in str(identity(site))


@pytest.mark.parametrize("name", ["takes/wave/anna.bvh", "lens.yaml", "mine.yaml", "pictures/floor/oak.png"])
def test_the_contents_of_every_input_file_are(site, name):
    before = identity(site)
    with (site / name).open("a") as file:
        file.write("\n")
    assert list(differences(before, identity(site))) == [f"the file {name} has other contents"]


def test_so_is_the_folder_that_names_an_action(site):
    before = identity(site)
    (site / "takes/wave").rename(site / "takes/bow")
    assert "the file takes/bow/anna.bvh is new" in differences(before, identity(site))
