"""The parts of the training pairs that crops are taken from, held on the training device."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from omniflow.errors import InputError
from omniflow.imports.estimators import resized
from omniflow.learn.flow.pairs import Pair
from omniflow.learn.flow.windows import MOST_ZOOM
from omniflow.machine import usable_memory
from omniflow.seeding import stream

_PAIRS_FOR_A_ROOM_PATCH = 12  # every pair gives a patch around a person; one in twelve also gives one from anywhere
_SIDE_IN_CROPS = 2  # room to turn, shift and shrink
_FRAME_SIDE = 1536  # px after the zoom, at most: people are then about as large as in the estimator's windows
_BYTES_A_PIXEL = 14


@dataclass(frozen=True, eq=False)
class Patches:
    pictures: Tensor  # (N, 6, S, S) uint8: both frames
    labels: Tensor  # (N, 4, S, S) float16: u, v, valid, person
    zoom: float  # from a patch's pixels to the network's

    def __len__(self) -> int:
        return len(self.pictures)


def read_patches(pairs: Sequence[Pair], crop: int, zoom: float | None, seed: int, device: torch.device) -> Patches:
    camera = pairs[0].clip.camera
    zoom = zoom or min(MOST_ZOOM, _FRAME_SIDE / min(camera.width, camera.height))
    shrink = min(zoom, 1)  # shrinking is done here, and enlarging with each crop
    side = round(_SIDE_IN_CROPS * crop * shrink / zoom)
    count = len(pairs) + len(pairs) // _PAIRS_FOR_A_ROOM_PATCH
    room = min(usable_memory(), torch.cuda.mem_get_info(device)[0]) if device.type == "cuda" else usable_memory()
    if (needed := count * side**2 * _BYTES_A_PIXEL) > 0.7 * room:
        raise InputError(f"--pairs: {len(pairs)} pairs need {needed / 1e9:.1f} GB, and {room / 1e9:.1f} GB are free")
    pictures = torch.empty((count, 6, side, side), dtype=torch.uint8)
    labels = torch.empty((count, 4, side, side), dtype=torch.float16)
    rng, done = stream(seed, "flow patches"), 0
    for number, pair in enumerate(pairs, 1):
        frames, (flow, valid, people), scale = _arrays(pair, shrink)
        wanted = [people if people.any() else valid, valid][: 1 + (number % _PAIRS_FOR_A_ROOM_PATCH == 0)]
        for region in wanted:
            centre = divmod(int(rng.choice(np.flatnonzero(region > 0))), region.shape[1])
            pictures[done] = torch.cat([_cut(each, *centre, side) for each in frames])
            vectors = (_cut(flow, *centre, side) * scale).float()
            labels[done] = torch.cat([vectors, *(_cut(each[..., None], *centre, side) for each in (valid, people))])
            done += 1
    return Patches(pictures.to(device), labels.to(device), zoom / shrink)


def _arrays(pair: Pair, shrink: float) -> tuple[list[np.ndarray], list[np.ndarray], Tensor]:
    read = pair.read()
    height, width = read.valid.shape
    size = max(1, round(width * shrink)), max(1, round(height * shrink))
    # Labels are picked, never averaged: no flow lies between a person's and the floor's.
    truth = [
        cv2.resize(each, size, interpolation=cv2.INTER_NEAREST_EXACT)
        for each in (read.flow, read.valid.view(np.uint8), read.people.view(np.uint8))
    ]
    scale = torch.from_numpy(np.divide(size, (width, height)))[:, None, None]
    return [resized(read.first, size), resized(read.second, size)], truth, scale


def _cut(picture: np.ndarray, row: int, column: int, side: int) -> Tensor:
    """Beyond the picture it is black and not valid, as outside the circle."""
    top, left = row - side // 2, column - side // 2
    inside = picture[max(top, 0) : top + side, max(left, 0) : left + side]
    patch = np.zeros((side, side, picture.shape[2]), picture.dtype)
    patch[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return torch.from_numpy(patch).permute(2, 0, 1)
