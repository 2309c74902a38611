import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from omniflow.learn.flow.polisher import Polisher, _clues
from omniflow.learn.flow.sampling import pixel_grid

GRID = pixel_grid(32, 48, torch.device("cpu"))


def waves(shift):
    x, y = (GRID - torch.tensor(shift)).unbind(-1)
    return torch.stack([(x / 2).sin(), (y / 2).sin(), ((x + y) / 3).cos()])[None]


def even(flow):
    return torch.tensor(flow)[None, :, None, None].expand(1, 2, 32, 48)


@given(st.tuples(*[st.floats(-4, 4)] * 2), st.sampled_from([(0.2, 0.0), (0.0, -0.2), (-0.2, 0.2)]))
def test_the_steps_point_to_the_motion_that_the_flow_misses(flow, missed):
    second = waves([(known + more) / 2 for known, more in zip(flow, missed, strict=True)])  # at half size
    for step in _clues(waves([0.0, 0.0]), second, even(flow))[1]:
        assert step[0, :2].flatten(1).median(1).values.tolist() == pytest.approx([2 * m for m in missed], abs=0.13)


@torch.no_grad()
def test_an_untrained_polisher_leaves_the_flow_nearly_alone():
    flow = even([5.0, -3.0])
    polished = Polisher(96)(waves([0.0, 0.0]), waves([2.5, -1.5]), flow, torch.rand(1, 96, 8, 12))
    assert torch.allclose(polished, flow, rtol=0.02)
