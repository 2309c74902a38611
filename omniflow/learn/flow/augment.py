"""Random crops of the patches: turned, mirrored, scaled, moved and recoloured, with the vectors to match."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from omniflow.learn.flow.patches import Patches
from omniflow.learn.flow.sampling import pixel_grid, sample
from omniflow.learn.flow.turns import turn_matrix

_OCTAVES = (-0.9, 0.3)  # of scale: people in real footage are often smaller than ours
_OFF_CENTRE = 0.25  # of the crop
_SHAKEN = 0.25  # the share of crops whose whole second picture moves, so that the network keeps matching
_SHAKE = (0.2, 6.0)  # px
_NOISE = 0.01


@dataclass(frozen=True, eq=False)
class Batch:
    firsts: Tensor  # (N, 3, C, C), from 0 to 1
    seconds: Tensor
    flow: Tensor  # (N, 2, C, C)
    valid: Tensor  # (N, C, C), 0 or 1
    people: Tensor


def crops(patches: Patches, count: int, crop: int, rng: np.random.Generator) -> Batch:
    device, middle = patches.pictures.device, (patches.pictures.shape[-1] - 1) / 2
    chosen = torch.from_numpy(rng.integers(len(patches), size=count)).to(device, non_blocking=True)
    maps = torch.from_numpy(np.stack([_maps(patches.zoom, crop, middle, rng) for _ in range(count)])).float()
    to_first, to_second, from_second = maps.to(device, non_blocking=True).unbind(1)
    pixels = pixel_grid(crop, crop, device)
    pictures, places = patches.pictures[chosen].float() / 255, _moved(to_first, pixels)
    labels = sample(patches.labels[chosen].float(), places, "nearest")
    targets = _moved(from_second, places + labels[:, :2].permute(0, 2, 3, 1))
    valid = labels[:, 2] * ((targets > -1) & (targets < crop)).all(-1)  # in use, no match lies outside the window
    firsts, seconds = sample(pictures[:, :3], places), sample(pictures[:, 3:], _moved(to_second, pixels))
    return Batch(firsts, seconds, (targets - pixels).permute(0, 3, 1, 2), valid, labels[:, 3])


def recoloured(batch: Batch, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Both pictures through one random camera, from -1 to 1."""
    pictures = torch.stack([batch.firsts, batch.seconds])
    generator = torch.Generator(pictures.device).manual_seed(int(rng.integers(2**62)))

    def between(low: float, high: float, frames: int = 1, channels: int = 1) -> Tensor:
        shape = frames, pictures.shape[1], channels, 1, 1
        return pictures.new_empty(shape).uniform_(low, high, generator=generator)

    pictures = torch.lerp(pictures.mean(2, keepdim=True), pictures, between(0.4, 1.6)).clamp(min=0)
    gain = between(0.6, 1.3) * between(0.85, 1.15, channels=3) * between(0.99, 1.01, frames=2)
    pictures = pictures ** between(-0.35, 0.35).exp() * gain + between(-0.08, 0.08)
    noise = torch.empty_like(pictures).normal_(generator=generator) * _NOISE * between(0, 1) ** 2
    firsts, seconds = 2 * (pictures + noise).clamp(0, 1) - 1
    return firsts, seconds


def _maps(zoom: float, crop: int, middle: float, rng: np.random.Generator) -> np.ndarray:
    """(3, 3, 3), affine: from the first crop to the patch, from the second crop to the patch, and back."""
    centre = np.full(2, (crop - 1) / 2)
    turn = turn_matrix(rng.uniform(0, 2 * np.pi), rng.random() < 0.5) / (zoom * 2 ** rng.uniform(*_OCTAVES))
    first = _affine(turn, centre + crop * rng.uniform(-_OFF_CENTRE, _OFF_CENTRE, 2), middle)
    shake = (rng.random() < _SHAKEN) * np.exp(rng.uniform(*np.log(_SHAKE)))
    second = first @ _affine(np.eye(2) + rng.normal(0, shake / crop, (2, 2)), centre, centre + rng.normal(0, shake, 2))
    return np.stack([first, second, np.linalg.inv(second)])


def _affine(matrix: np.ndarray, source: np.ndarray, target: np.ndarray | float) -> np.ndarray:
    affine = np.eye(3)
    affine[:2, :2], affine[:2, 2] = matrix, target - matrix @ source
    return affine


def _moved(affines: Tensor, places: Tensor) -> Tensor:
    x, y, shift = affines[:, None, None, :2].unbind(-1)
    return places[..., :1] * x + places[..., 1:] * y + shift
