import pytest
from small_sets import ceiling_camera, write_real_set, write_small_set

from omniflow import Dataset
from omniflow.camera import make_camera
from omniflow.config.generate import Config
from omniflow.exports.job import ExportOptions
from omniflow.exports.run import export_dataset


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """Two people under an image that is not square and cuts off some joints. The splits are train, val, test, train."""
    lens = {"aspect": 1.5, "circle": 1.6, "offset": (0.1, 0.2)}
    camera = make_camera(Config(size=120, lens=lens)).posed(ceiling_camera().pose)
    actions = ("walk", "no: ../tomber à terre", "drinking")
    root = tmp_path_factory.mktemp("source") / "mes données"
    return Dataset(write_small_set(root, 4, [3, 2, 3, 4], people=2, camera=camera, clips_per_room=1, actions=actions))


@pytest.fixture(scope="session")
def real_footage(tmp_path_factory):
    return Dataset(write_real_set(tmp_path_factory.mktemp("real")))


@pytest.fixture
def export(tmp_path):
    def run(data, name, **options):
        out = tmp_path / f"export {name}"
        return out, export_dataset(data.root, name, out, ExportOptions(workers=1, **options))

    return run
