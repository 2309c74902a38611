"""The lens that Cycles renders, and the way from its picture to the output lens."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from omniflow.camera import Camera

Box = tuple[int, int, int, int]  # x0, y0, x1, y1; the ends are exclusive

_TOLERANCE = 0.02  # px; a worse fit is remapped
_RIM = 3  # px rendered past the image circle, so that the pixel filter and the remap see no black


@dataclass(frozen=True)
class CyclesLens:
    """The angle from the axis is sum(k[i] * r ** (i + 1)), with r in image widths from `centre`."""

    width: int
    height: int
    centre: tuple[float, float]
    k: tuple[float, ...]
    max_angle: float


class LensFit:
    """A `CyclesLens` for a camera: the same lens where Cycles can draw it, else an equidistant one to resample."""

    def __init__(self, camera: Camera) -> None:
        self._map: np.ndarray | None = None
        lens = camera.lens
        angles = np.linspace(0, np.arccos(camera.rays[..., 2][camera.valid].min()), 512)
        radii = lens.radius(angles) * np.linalg.norm(lens.matrix, 2)
        max_angle = min(np.pi, angles[-1] * (1 + _RIM / radii[-1]))
        powers = (radii[:, None] / camera.width) ** np.arange(1, 5)
        k = np.linalg.lstsq(powers, angles, rcond=None)[0]
        misfit = np.abs((powers @ k - angles) * np.gradient(radii, angles)).max()
        stretch = np.abs(lens.matrix / np.linalg.norm(lens.matrix, 2) - np.eye(2)).max() * radii[-1]
        if misfit + stretch < _TOLERANCE:
            self.lens = CyclesLens(camera.width, camera.height, tuple(lens.centre), tuple(k), max_angle)
            return
        focal = max(radii[1] / angles[1], radii[-1] / angles[-1])
        x, y, z = np.moveaxis(camera.rays, -1, 0)
        off_axis = np.maximum(np.hypot(x, y), 1e-12)
        offsets = np.stack([x, y], -1) * (focal * np.minimum(np.arctan2(off_axis, z), angles[-1]) / off_axis)[..., None]
        centre = _RIM - np.floor(offsets.min((0, 1)))
        width, height = (int(side) + _RIM + 2 for side in offsets.max((0, 1)) + centre)
        self.lens = CyclesLens(width, height, tuple(centre), (width / focal, 0, 0, 0), max_angle)
        self._map = (offsets + centre).astype(np.float32)
        self._valid = camera.valid

    def border(self, box: Box) -> Box:
        """What Cycles must render to fill a box of the output."""
        if self._map is None:
            return box
        source = crop(self._map, box)[crop(self._valid, box)]
        x0, y0 = np.maximum(np.floor(source.min(0)) - _RIM, 0)
        x1, y1 = np.minimum(np.ceil(source.max(0)) + _RIM + 1, (self.lens.width, self.lens.height))
        return int(x0), int(y0), int(x1), int(y1)

    def output(self, picture: np.ndarray, box: Box) -> np.ndarray:
        """A render of `border(box)`, as the output lens sees it."""
        if self._map is None:
            return picture
        source = crop(self._map, box) - np.array(self.border(box)[:2], np.float32)
        # Lanczos, because OpenCV's cubic kernel shifts a picture by up to 0.05 px.
        resample = partial(cv2.remap, map1=source, map2=None, interpolation=cv2.INTER_LANCZOS4)
        planes = [resample(plane, borderMode=cv2.BORDER_REPLICATE) for plane in cv2.split(picture)]
        return np.maximum(cv2.merge(planes), 0)


def crop(image: np.ndarray, box: Box) -> np.ndarray:
    return image[box[1] : box[3], box[0] : box[2]]
