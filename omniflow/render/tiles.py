"""Large pictures in overlapping tiles, since the denoiser's memory grows with what it is given."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from omniflow.render.cycles_lens import Box, crop

_SIDE, _OVERLAP = 1200, 32  # px


class Tile(NamedTuple):
    rendered: Box
    kept: Box  # within the rendered picture
    place: Box  # within the joined picture


def cut_tiles(box: Box) -> list[Tile]:
    x0, y0, x1, y1 = box
    tiles = []
    for top, bottom in _spans(y0, y1):
        for left, right in _spans(x0, x1):
            x, y = max(x0, left - _OVERLAP), max(y0, top - _OVERLAP)
            rendered = x, y, min(x1, right + _OVERLAP), min(y1, bottom + _OVERLAP)
            kept, place = (left - x, top - y, right - x, bottom - y), (left - x0, top - y0, right - x0, bottom - y0)
            tiles.append(Tile(rendered, kept, place))
    return tiles


def join_tiles(tiles: list[Tile], pictures: Iterable[np.ndarray]) -> np.ndarray:
    kept = [crop(picture, tile.kept) for tile, picture in zip(tiles, pictures, strict=True)]
    *_, width, height = tiles[-1].place
    joined = np.empty((height, width, kept[0].shape[2]), np.float32)
    for tile, picture in zip(tiles, kept, strict=True):
        crop(joined, tile.place)[:] = picture
    return joined


def _spans(start: int, end: int) -> Iterable[tuple[int, int]]:
    return pairwise(np.linspace(start, end, -((start - end) // _SIDE) + 1).astype(int).tolist())
