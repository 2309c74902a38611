"""RGB pictures to file contents and back. OpenCV never sees a path, as it mishandles some."""

import cv2
import numpy as np


def encode_picture(rgb: np.ndarray, suffix: str, jpeg_quality: int = 90) -> bytes:
    full_colour = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    options = [cv2.IMWRITE_JPEG_QUALITY, jpeg_quality, *full_colour] if suffix == "jpg" else []
    return cv2.imencode(f".{suffix}", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), options)[1].tobytes()


def decode_picture(data: bytes) -> np.ndarray:
    rgb = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB) if data else None
    if rgb is None:
        raise ValueError("not a picture")
    return rgb
