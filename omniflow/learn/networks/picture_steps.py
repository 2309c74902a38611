"""The pipeline steps of networks that look at RGB or flow."""

from functools import cached_property
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from mmaction.registry import TRANSFORMS
from pydantic import Field

from omniflow.conventions import Modality
from omniflow.learn.fda import DEFAULT_BETA, MAX_BETA, Targets, adapt
from omniflow.learn.networks.steps import Results, Step

_SATURATING = (255 * np.tanh(np.arange(256) / 35)).astype(np.uint8)  # so that dark and light clothes change alike
_SLOWEST = 0.02  # crop widths a second, below which flow is not magnified any further


@TRANSFORMS.register_module()
class ReadPictures(Step):
    """Each moment's whole picture, or its float flow."""

    modality: Literal["rgb", "flow"]

    @property
    def needs(self) -> tuple[Modality, ...]:
        return (self.modality,)

    def __call__(self, results: Results) -> Results:
        subject = results["subject"]
        last = max(len(subject) - 1 - (self.modality == "flow"), 0)  # the last frame has no flow
        positions = results["moments"].ravel().round().clip(0, last).astype(int).tolist()
        frames = {position: subject.pictures(position) for position in positions}
        pictures = {at: frame.rgb if self.modality == "rgb" else frame.flow_forward for at, frame in frames.items()}
        if self.modality == "flow" and pictures[positions[0]] is None:  # a clip of one frame
            pictures = {0: np.zeros((subject.camera.height, subject.camera.width, 2), np.float32)}
        return results | {"pictures": [pictures[position] for position in positions]}


@TRANSFORMS.register_module()
class Adapt(Step):
    """Training: Fourier domain adaptation to the unlabelled frames of `target`. Without one it does nothing."""

    target: Path | None = None
    beta: float = Field(DEFAULT_BETA, ge=0, le=MAX_BETA)
    share: float = Field(0.5, ge=0, le=1)  # of the clips

    @cached_property
    def targets(self) -> Targets | None:
        return Targets.read(self.target) if self.target else None

    def __call__(self, results: Results) -> Results:
        rng = results["rng"]
        if not rng or self.targets is None or rng.random() >= self.share:
            return results
        valid = results["subject"].camera.valid
        return results | {"pictures": adapt(results["pictures"], valid, self.targets, self.beta, rng)}


@TRANSFORMS.register_module()
class CropPictures(Step):
    """Cuts the crops. Flow vectors turn and mirror with them, and become crop widths a second at any frame rate."""

    size: int = Field(ge=16, le=1024)

    def __call__(self, results: Results) -> Results:
        crops, pictures, stack = results["crops"], results["pictures"], results["moments"].shape[1]
        stacks = [pictures[start : start + stack] for start in range(0, len(pictures), stack)]
        if pictures[0].shape[-1] == 3:
            return results | {"imgs": crops.cut(stacks, self.size)}
        rate = np.float32(results["subject"].fps * results["tempo"])
        return results | {"imgs": crops.cut_flow(stacks, self.size) * rate}


@TRANSFORMS.register_module()
class Recolour(Step):
    """Training: one random change of colour for the whole clip."""

    strength: float = Field(0.3, ge=0, le=1)

    def __call__(self, results: Results) -> Results:
        rng, imgs = results["rng"], results["imgs"]
        if not rng:
            return results
        gain, saturation, lift = rng.uniform(-1, 1, 3) * self.strength * [1.5, 2, 60]
        mixing = np.eye(3)[rng.permutation(3)] if rng.random() < self.strength else np.eye(3)
        mixing += saturation * (mixing - 1 / 3) + rng.normal(0, self.strength / 10, (3, 3))
        change = np.c_[mixing * np.exp(gain), np.full(3, lift)]
        return results | {"imgs": cv2.transform(imgs.reshape(-1, *imgs.shape[-2:]), change).reshape(imgs.shape)}


@TRANSFORMS.register_module()
class AddDifferences(Step):
    """Makes each stack one picture: its middle frame, and a channel for how much each frame differs from the next.

    A single frame cannot tell a left turn from a right one, and on few clips a network learns the clothes instead.
    """

    blank: float = Field(0.3, ge=0, le=1)  # training: the share of clips whose frame is hidden

    def __call__(self, results: Results) -> Results:
        rng, stacks = results["rng"], results["imgs"]
        frames = stacks[:, stacks.shape[1] // 2]
        if rng and rng.random() < self.blank:
            frames = np.full_like(frames, 115)
        red, green, blue = np.moveaxis(np.abs(np.diff(stacks.astype(np.int16), axis=1)), -1, 0)
        changes = _SATURATING[np.maximum(np.maximum(red, green), blue)]
        return results | {"imgs": np.concatenate([frames, np.moveaxis(changes, 1, -1)], axis=-1)[:, None]}


@TRANSFORMS.register_module()
class DisturbFlow(Step):
    """Training: makes exact flow look estimated, with smeared outlines and blotches."""

    share: float = Field(0.6, ge=0, le=1)  # of the clips
    blur: float = Field(0.08, ge=0, le=0.5)  # at most, in crop widths
    blotches: float = Field(0.015, ge=0, le=10)  # at most, in crop widths a second

    def __call__(self, results: Results) -> Results:
        rng, imgs = results["rng"], results["imgs"]
        if not rng or rng.random() >= self.share:
            return results
        size = imgs.shape[-2]
        reach, strength = 1 + 2 * round(rng.random() * self.blur * size), rng.random() * self.blotches
        flows = imgs.reshape(-1, size, size, 2)
        noise = rng.standard_normal((len(flows), 6, 6, 2), np.float32)
        for flow, blotches in zip(flows, noise * np.abs(noise) * np.float32(strength), strict=True):
            flow[:] = cv2.stackBlur(flow, (reach, reach)) + cv2.resize(blotches, (size, size))
        return results


@TRANSFORMS.register_module()
class CompressFlow(Step):
    """Takes the square root of each vector's length, so that a sip and a fall both show."""

    def __call__(self, results: Results) -> Results:
        vectors = results["imgs"].view(np.complex64)
        return results | {"imgs": (vectors * (3 / np.sqrt(np.abs(vectors) + np.float32(_SLOWEST)))).view(np.float32)}
