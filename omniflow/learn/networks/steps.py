"""The pipeline steps that all networks share. A step reads and adds keys of one sample's `results`.

| Key | Set by | Holds |
| subject, rng | the data set | `rng` is None outside training, where no step is random |
| example, label, mirrored_label | the data set | Only where the answer is known |
| moments, seconds | PickMoments | (segments, stack) fractional positions in the subject; the stretch's length |
| crops, mirrored | FramePerson | One crop for each segment |
| imgs | the pose and picture steps | The network's input |
"""

from typing import Any, Literal

import numpy as np
import torch
from mmaction.registry import TRANSFORMS
from mmaction.structures import ActionDataSample
from pydantic import Field

from omniflow.config.base import Settings
from omniflow.conventions import Modality
from omniflow.learn.networks.crops import Chart, Crops
from omniflow.learn.networks.whereabouts import outline

Results = dict[str, Any]
_AROUND = np.array([[-0.5], [0], [0.5]])  # frames


class Unseen(Exception):
    """The subject is not found in any frame."""


class Step(Settings):
    @property
    def needs(self) -> tuple[Modality, ...]:
        return ()

    def __call__(self, results: Results) -> Results:
        raise NotImplementedError


@TRANSFORMS.register_module()
class PickMoments(Step):
    """One moment from each of `segments` equal parts of the clip, each followed by `stack - 1` more."""

    segments: int = Field(ge=1, le=256)
    test_segments: int | None = Field(None, ge=1, le=256)  # outside training; TSN averages any number of them
    stack: int = Field(1, ge=1, le=32)
    gap: float = Field(0.125, gt=0, le=10)  # seconds within a stack
    trim: float = Field(0.0, ge=0, le=100)  # training: up to these seconds, and a quarter, go from each end
    halves: tuple[str, ...] = ()  # training: actions that are often shown only up to their key frame, or from it
    scatter: float = Field(1.0, ge=0, le=1)  # training: how far a moment strays from its part's middle
    tempo: float = Field(0.0, ge=0, le=0.9)  # training: the clip seems this much faster or slower
    warp: float = Field(0.0, ge=0, le=1)  # training: how unevenly time passes

    def __call__(self, results: Results) -> Results:
        subject, rng = results["subject"], results["rng"]
        first, last, tempo = 0.0, len(subject) - 1.0, 1.0
        count = self.segments if rng else self.test_segments or self.segments
        shares = (np.arange(count) + 0.5) / count
        if rng:
            first, last = self._stretch(results)
            shares += self.scatter * rng.uniform(-0.5, 0.5, self.segments) / self.segments
            waves = np.pi * np.array([[1], [2]])
            shares += self.warp / 2 * rng.uniform(-1, 1, 2) @ (np.sin(waves * shares) / waves)
            tempo += rng.uniform(-self.tempo, self.tempo)
        stack = np.arange(self.stack) * self.gap * subject.fps
        moments = first + shares[:, None] * max(last - first - stack[-1], 0) + stack
        seconds = (last - first + 1) / subject.fps / tempo
        return results | {"moments": moments.clip(0, len(subject) - 1), "seconds": seconds, "tempo": tempo}

    def _stretch(self, results: Results) -> tuple[float, float]:
        subject, example, rng = results["subject"], results["example"], results["rng"]
        last, key = len(subject) - 1, example.clip.people[0].key
        start, stop = rng.uniform(0, min(self.trim * subject.fps, last / 4), 2) * (rng.random(2) < 0.7)
        if example.action in self.halves and last / 4 < key < last * 3 / 4 and rng.random() < 0.6:
            return (start / 2, key) if rng.random() < 0.5 else (key, last - stop / 2)
        return min(start, key), max(last - stop, key)


@TRANSFORMS.register_module()
class FramePerson(Step):
    """Chooses each segment's crop. All have one size, so a person who crouches looks smaller."""

    area: Literal["follow", "clip", "picture"] = "follow"  # moving with the person, around their path, or everything
    upright: bool = True  # look through a virtual camera that has the world's up at its top
    margin: float = Field(0.3, ge=0, le=10)  # as a share of the person's extent
    turn: float = Field(0.0, ge=0, le=180)  # training: degrees about the viewing axis
    zoom: float = Field(0.0, ge=0, le=0.9)  # training: a share of the size
    shift: float = Field(0.0, ge=0, le=1)  # training: a share of the size
    mirror: float = Field(0.0, ge=0, le=1)  # training: how often. Left and right swap in joints and labels

    def __call__(self, results: Results) -> Results:
        subject, rng, moments = results["subject"], results["rng"], results["moments"].mean(axis=1)
        camera = subject.camera
        if self.area == "picture":
            frames, middles = np.array([0]), camera.lens.centre[None]
            chart, size = Chart(camera), float(max(camera.width, camera.height))
        else:
            frames, middles, chart, size = self._around_person(results)
        # Smoothed over a quarter of a second, so that the crop does not shake with the limbs.
        before, centres, after = _smoothed(middles, frames, moments + _AROUND, subject.fps / 4)
        axes, mirrored = np.eye(2) * size, False
        if rng:
            angle, zoom = rng.uniform(-1, 1, 2) * [np.radians(self.turn), self.zoom]
            mirrored = results["mirrored_label"] is not None and rng.random() < self.mirror
            axes = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * size * (1 + zoom)
            axes[:, 0] *= -1 if mirrored else 1
            centres += rng.uniform(-1, 1, 2) * self.shift * size
        crops = Crops(chart, centres, axes, (after - before) * subject.fps * results["tempo"])
        label = {"label": results["mirrored_label"]} if mirrored else {}
        return results | label | {"crops": crops, "mirrored": mirrored}

    def _around_person(self, results: Results) -> tuple[np.ndarray, np.ndarray, Chart, float]:
        subject, moments = results["subject"], results["moments"]
        frames, pixels = outline(subject)
        if not len(frames):
            raise Unseen
        shown = (frames > moments.min() - 1) & (frames < moments.max() + 1)
        if shown.any():
            frames, pixels = frames[shown], pixels[shown]
        rays = subject.camera.unproject(pixels)
        chart = Chart.upright(subject.camera, np.einsum("tjk->k", rays)) if self.upright else Chart(subject.camera)
        places = chart.of_rays(rays)
        if self.area == "clip":
            frames, places = frames[:1], places.reshape(1, -1, 2)
        by_point = np.ascontiguousarray(places.swapaxes(0, 1))  # NumPy is quickest along the first axis
        low, high = by_point.min(axis=0), by_point.max(axis=0)
        extents = np.sort((high - low).max(axis=1))
        least = 0.02 if self.upright else 0.01 * subject.camera.width
        return frames, (low + high) / 2, chart, max(extents[int(0.9 * len(extents))], least) * (1 + self.margin)


def _smoothed(values: np.ndarray, frames: np.ndarray, moments: np.ndarray, sigma: float) -> np.ndarray:
    distance = np.square((frames - moments[..., None]) / sigma)
    weights = np.exp((distance.min(axis=-1, keepdims=True) - distance) / 2)
    return weights @ values / weights.sum(axis=-1, keepdims=True)


@TRANSFORMS.register_module()
class Pack(Step):
    """Hands `imgs`, (segments, stack, H, W, C) or joints, to MMAction2: as segments for TSN, or as a volume for C3D."""

    layout: Literal["segments", "volume", "joints"]

    def __call__(self, results: Results) -> Results:
        inputs = torch.from_numpy(np.ascontiguousarray(results["imgs"]))
        if self.layout == "segments":
            inputs = inputs.permute(0, 1, 4, 2, 3).flatten(1, 2)
        elif self.layout == "volume":
            inputs = inputs.flatten(0, 1).permute(3, 0, 1, 2)[None]
        answer = (results["label"], str(results["example"].clip.folder)) if "label" in results else ()
        return {"inputs": inputs.contiguous(), "data_samples": _Sample(*answer)}


class _Sample(ActionDataSample):
    def __init__(self, label: int = 0, clip: str = "") -> None:
        super().__init__(metainfo={"clip": clip}, gt_label=torch.tensor([label]))

    def __reduce__(self) -> tuple[Any, ...]:
        """As plain values: a loader's worker would send each label through shared memory of its own."""
        return _Sample, (int(self.gt_label), self.clip)
