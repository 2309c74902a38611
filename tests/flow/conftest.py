import pytest
import torch
from small_sets import ceiling_camera, write_small_set
from torchvision.models.optical_flow import raft_small

from omniflow.camera import make_camera
from omniflow.config.generate import Config


@pytest.fixture(scope="session")
def camera():
    """Tiny, not square, and off centre."""
    lens = {"aspect": 1.3, "offset": (0.04, -0.03)}
    return make_camera(Config(size=64, lens=lens)).posed(ceiling_camera().pose)


@pytest.fixture(scope="session")
def data(tmp_path_factory, camera):
    """One clip in each split, and a second one for training."""
    return write_small_set(tmp_path_factory.mktemp("flow") / "sét 1", 4, 3, camera=camera, clips_per_room=1)


@pytest.fixture(scope="session")
def untrained(tmp_path_factory):
    torch.manual_seed(0)
    torch.save(raft_small().state_dict(), file := tmp_path_factory.mktemp("weights") / "untrained.pth")
    return file
