import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from omniflow.camera.lens import Lens
from omniflow.learn.flow.sampling import pixel_grid
from omniflow.learn.flow.turns import View, merged, views

WIDTH, HEIGHT = 53, 40
GRID = pixel_grid(HEIGHT, WIDTH, torch.device("cpu"))


def lens(x=24.3, y=21.1, fx=11.0, fy=11.0):
    return Lens("equidistant", (x, y), np.diag([fx, fy]), np.pi / 2)


def channels_first(picture):
    return picture.permute(2, 0, 1)[None]


def matching(firsts, seconds):
    """A perfect estimator for pictures in which no two pixels are alike. It knows nothing of the view."""
    pixels = pixel_grid(*firsts.shape[-2:], firsts.device).view(-1, 2)
    distances = torch.cdist(*(each[0].flatten(1).T for each in (firsts, seconds)))
    return (pixels[distances.argmin(1)] - pixels).T.reshape(1, 2, *firsts.shape[-2:])


def along_ramps(firsts, seconds):
    """A perfect estimator for pictures whose two channels are ramps: brightness constancy, solved exactly."""
    row, column = (side // 2 for side in firsts.shape[-2:])
    here = seconds[0, :, row, column]
    slopes = torch.stack([seconds[0, :, row, column + 4] - here, seconds[0, :, row + 4, column] - here], 1) / 4
    return torch.einsum("ij,njhw->nihw", slopes.inverse(), firsts - seconds)


@pytest.mark.parametrize("known", [lens(), None])
def test_quarter_turns_and_mirrors_turn_back_exactly_at_every_pixel(known):
    random = torch.Generator().manual_seed(0)
    second = torch.randn(HEIGHT, WIDTH, 16, generator=random)
    targets = GRID.view(-1, 2)[torch.randint(HEIGHT * WIDTH, (HEIGHT, WIDTH), generator=random)].long()
    first, truth = second[targets[..., 1], targets[..., 0]], channels_first(targets - GRID)
    for view in views(4, WIDTH, HEIGHT, known):
        found = view.estimate(matching, channels_first(first), channels_first(second))
        assert (found - truth).abs().max() < 1e-3


@given(st.floats(0, 6.3), st.booleans(), st.floats(22, 30), st.floats(18, 22), st.floats(0.94, 1.06))
def test_any_turn_about_any_principal_point_turns_back_exactly(angle, mirrored, x, y, stretch):
    known = lens(x, y, 11 * stretch)
    truth = (GRID - 20) @ torch.tensor([[0.1, -0.05], [0.2, 0.03]]) + torch.tensor([2, -1])
    view = View.turned(angle, mirrored, WIDTH, HEIGHT, known)
    found = view.estimate(along_ramps, channels_first(GRID + truth), channels_first(GRID))
    assert (found - channels_first(truth))[..., 10:30, 16:36].abs().max() < 1e-3


def test_a_view_is_the_camera_turned_about_its_axis():
    known, ray = lens(fx=12), np.array([0.3, -0.5, 0.8])
    view = View.turned(0.7, False, WIDTH, HEIGHT, known)
    turned_ray = np.array([[np.cos(0.7), -np.sin(0.7), 0], [np.sin(0.7), np.cos(0.7), 0], [0, 0, 1]]) @ ray
    offset = view.matrix @ (known.project(ray)[0] - known.centre)
    assert np.allclose(offset, known.project(turned_ray)[0] - known.centre)


@pytest.mark.parametrize("turns", [2, 3, 4])
def test_merging_cancels_an_estimators_bias(turns):
    def biased(firsts, seconds):
        return along_ramps(firsts, seconds) + 0.5

    found = merged(biased, channels_first(GRID + 3), channels_first(GRID), turns, lens())
    assert (found[..., 10:30, 16:36] - 3).abs().max() < 1e-3
