"""The plate as it looks with the movers in the room, before they themselves are drawn."""

from functools import partial

import cv2
import numba
import numpy as np

from omniflow.render.bounce import IndirectChange, MoverPatches, shadow_patches
from omniflow.render.cycles_lens import Box, crop
from omniflow.render.light_points import rays_to
from omniflow.render.refine import coarse_stride, refined
from omniflow.render.room_light import DirectLight, RoomLight
from omniflow.scene.scene import Moment, Scene

_COARSE_GRID = 128  # points along the image's side: a forearm's shadow does not slip between them
_PIXEL_FILTER = np.array([0.11, 0.78, 0.11], np.float32)  # about Cycles' own


class Shadows:
    def __init__(self, room: RoomLight, plate: np.ndarray, scene: Scene, tolerance: float) -> None:
        self._room, self._plate, self._tolerance = room, plate, tolerance
        self._patches = MoverPatches([mover.mesh for mover in scene.movers], scene.at(0))
        self._starts = np.cumsum([0, *(len(mover.mesh.vertices) for mover in scene.movers[:-1])])
        self._stride = coarse_stride(plate, _COARSE_GRID)
        self._radiance_per_light = plate / _filtered(room.total)
        shell = scene.site.furnished.room
        self._room_area = 2 * shell.outline.area + shell.outline.length * shell.height

    def fall(self, moments: list[Moment], alphas: list[tuple[Box, np.ndarray]]) -> np.ndarray:
        """(H, W, 3) linear, averaged over the moments of one exposure. `alphas` is where the movers will be drawn."""
        room, stride = self._room, self._stride
        change = np.zeros_like(self._plate)
        for moment in moments:
            boxes = np.stack(
                [extreme.reduceat(moment.vertices, self._starts) for extreme in (np.minimum, np.maximum)], 1
            )
            for light in room.direct:
                hidden = partial(self._hidden_share, light, moment, boxes.astype(np.float32))
                shares = refined(hidden, light.share, 1, stride, self._tolerance)
                _subtract(change, shares, light.weight, light.source.color / np.float32(len(moments)))
        lost_radiance = -change[::stride, ::stride] * self._radiance_per_light[::stride, ::stride]
        movers = self._patches.lit(moments[len(moments) // 2], room)
        indirect = IndirectChange(room, movers, shadow_patches(room, lost_radiance, stride), self._room_area)
        change += room.indirect * refined(indirect, room.indirect_share, 3, 2 * stride, self._tolerance / 4)
        picture = _filtered(change)
        for box, alpha in alphas:
            # On a mover's outline only the floor beside it shows, not the dark floor under it.
            shows = np.where(alpha < 0.5, np.float32(1), np.float32(1e-3))
            crop(picture, box)[:] = _filtered(crop(change, box) * shows[..., None]) / _filtered(shows)[..., None]
        picture *= self._radiance_per_light
        picture += self._plate
        return np.maximum(picture, 0, out=picture)

    def _hidden_share(self, light: DirectLight, moment: Moment, boxes: np.ndarray, pixels: np.ndarray) -> np.ndarray:
        positions, normals = self._room.positions.take(pixels, 0), self._room.normals.take(pixels, 0)
        rays = rays_to(light.source, positions, normals, light.reaches[pixels], boxes)
        blocked = moment.caster.blocked(rays.origins, rays.directions)
        return np.bincount(rays.receivers, blocked * rays.weights, len(pixels)) / light.weight.take(pixels)


def _filtered(image: np.ndarray) -> np.ndarray:
    return cv2.sepFilter2D(image, -1, _PIXEL_FILTER, _PIXEL_FILTER)


@numba.njit(cache=True, fastmath=True)
def _subtract(change: np.ndarray, shares: np.ndarray, weight: np.ndarray, color: np.ndarray) -> None:
    for y in range(change.shape[0]):
        for x in range(change.shape[1]):
            if shares[y, x, 0] != 0:
                for c in range(3):
                    change[y, x, c] -= shares[y, x, 0] * weight[y, x] * color[c]
