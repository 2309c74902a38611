import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from omniflow.dataset.codec import PixelList, decode_plain, decode_smooth, encode_plain, encode_smooth
from omniflow.dataset.writer import ClipWriter

STEP = ClipWriter.flow_step


@given(st.integers(1, 40), st.integers(1, 40), st.floats(0, 1), st.sampled_from([0, 0.01, 3, 900]), st.integers(0, 99))
def test_any_flow_on_any_pixels_returns_within_a_thousandth(width, height, share, spread, seed):
    rng = np.random.default_rng(seed)
    pixels = PixelList(width, height, np.flatnonzero(rng.random(width * height) < share))
    flow = rng.normal(0, spread, (2, pixels.count)).astype(np.float32)
    restored = decode_smooth(encode_smooth(flow, STEP, pixels), STEP, pixels, 2)
    assert restored.dtype == np.float32
    assert np.hypot(*(restored - flow)).max(initial=0) <= 0.001


@given(st.integers(1, 30), st.integers(1, 30))
def test_a_whole_picture_is_stored_as_if_all_its_pixels_were_listed(width, height):
    values = np.random.default_rng(0).normal(0, 1, (1, width * height)).astype(np.float32)
    listed, whole = PixelList(width, height, np.arange(width * height)), PixelList(width, height)
    data = encode_smooth(values, STEP, whole)
    assert data == encode_smooth(values, STEP, listed)
    assert np.array_equal(decode_smooth(data, STEP, whole, 1), decode_smooth(data, STEP, listed, 1))


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e9])
def test_a_value_that_does_not_fit_is_refused(value):
    with pytest.raises(ValueError, match="cannot store"):
        encode_smooth(np.array([[0, value]], np.float32), STEP, PixelList(2, 1))


def test_data_that_would_swell_beyond_the_picture_is_refused():
    with pytest.raises(ValueError, match="more data"):
        decode_plain(encode_plain(np.zeros(10**6), np.uint8), np.uint8, most=100)
