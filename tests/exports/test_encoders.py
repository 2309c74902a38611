import io
import zipfile

import cv2
import numpy as np
import pytest
from PIL import Image

from omniflow.exports.encoders import NpzEncoder, png_bytes


@pytest.mark.parametrize("dtype", ["u1", "<u2", ">u2"])
@pytest.mark.parametrize("shape", [(1, 1), (700, 301), (1, 5, 3), (401, 333, 3)])
def test_a_png_decodes_to_its_values(shape, dtype):
    image = np.random.default_rng(0).integers(0, 2**16, shape).astype(dtype)[::-1]
    content = png_bytes(image)
    Image.open(io.BytesIO(content)).verify()
    read = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
    np.testing.assert_array_equal(read[..., ::-1] if read.ndim == 3 else read, image)


def test_each_npz_holds_its_own_frame_whatever_came_before():
    depth = np.random.default_rng(0).random((300, 400), np.float32)
    changed = depth.copy()
    changed[150, 7] = 9
    frames = [{"depth": depth, "seen": depth > 0.5}, {"depth": changed}, {}, {"depth": depth.T[:99], "no": np.zeros(0)}]
    encoder = NpzEncoder()
    for arrays in frames:
        content = encoder.encode(arrays)
        assert content == NpzEncoder().encode(arrays)
        assert zipfile.ZipFile(io.BytesIO(content)).testzip() is None
        read = np.load(io.BytesIO(content))
        assert list(read) == list(arrays)
        for name, array in arrays.items():
            np.testing.assert_array_equal(read[name], array, strict=True)
