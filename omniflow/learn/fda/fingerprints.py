"""Knowing a frame again after it was resized and compressed.

Clips from one fixed camera differ only where the people are, which a perceptual hash would overlook. So a fingerprint
is a blurred thumbnail, and two frames are the same only if every cell agrees.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence

import cv2
import numpy as np

from omniflow.dataset.reader import Clip
from omniflow.errors import InputError

_SIDE = 32
_TOLERANCE = 6  # of 255: what resizing to 64 px and JPEG at quality 75 do


def fingerprint(rgb: np.ndarray) -> str:
    return b64encode(_thumbnail(rgb).tobytes()).decode()


def holds_any(clip: Clip, fingerprints: Sequence[str]) -> bool:
    if "rgb" not in clip.modalities or not fingerprints:
        return False
    try:
        known = np.array([np.frombuffer(b64decode(each), np.uint8).reshape(3 * _SIDE**2) for each in fingerprints])
    except ValueError:
        raise InputError("the model's record of the frames that it was adapted to is damaged") from None
    thumbnails = (_thumbnail(frame.rgb).ravel().astype(np.int16) for frame in clip if frame.rgb is not None)
    return any(np.abs(known - each).max(axis=1).min() <= _TOLERANCE for each in thumbnails)


def _thumbnail(rgb: np.ndarray) -> np.ndarray:
    # Blurring before the last step keeps sharp edges from depending on the sizes that the frame went through.
    finer = cv2.resize(rgb, (2 * _SIDE, 2 * _SIDE), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(finer, (0, 0), 1.2), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
