"""Silhouette sequences in a learnt embedding, classified by their nearest neighbour."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from omniflow.conventions import Modality
from omniflow.learn.classic.embeddings import discriminant_axes, lda_axes, principal_axes
from omniflow.learn.classic.sequences import align, median_hausdorff
from omniflow.learn.classic.shared import Classic, ClassicOptions, Samples, calibrate
from omniflow.learn.classic.silhouette_cycles import find_period, upright_silhouettes, warped
from omniflow.learn.recognizer import Arrays
from omniflow.learn.subject import Subject


class SilhouetteOptions(ClassicOptions):
    embedding: Literal["discriminant", "lda", "pca"] = "discriminant"
    distance: Literal["correlation", "hausdorff"] = "correlation"
    size: int = Field(24, ge=4, le=64)  # pixels
    length: int = Field(12, ge=2, le=64)  # frames after warping
    periodic: float = Field(0.5, ge=0, le=1)  # the least autocorrelation of an action that repeats
    components: int = Field(60, ge=1, le=512)  # of the PCA that comes before every embedding
    dimensions: int = Field(20, ge=1, le=512)
    shrinkage: float = Field(0.1, ge=0, le=1e3)

    @property
    def needs(self) -> tuple[Modality, ...]:
        return ("mask",)


class Cycle(NamedTuple):
    frames: np.ndarray  # (length, size, size)
    repeats: bool


class Silhouettes(Classic):
    Options = SilhouetteOptions
    options: SilhouetteOptions

    def describe(self, subject: Subject) -> Cycle | None:
        if (found := upright_silhouettes(subject, self.options.size)) is None:
            return None
        period = find_period(*found, self.options.periodic)
        return Cycle(warped(found[0], period, self.options.length), period is not None)

    def blank(self) -> Cycle:
        return Cycle(np.zeros((self.options.length, self.options.size, self.options.size), np.float32), True)

    @staticmethod
    def mirrored(description: Cycle) -> Cycle:
        return Cycle(description.frames[..., ::-1], description.repeats)

    def fit(self, samples: Samples) -> Arrays:
        def held_out(kept: np.ndarray, held: np.ndarray) -> np.ndarray:
            arrays = self._embed([samples.descriptions[at] for at in kept], samples.labels[kept])
            return Silhouettes(self.options, arrays).logits([samples.descriptions[at] for at in held])

        return self._embed(samples.descriptions, samples.labels) | {"sharpness": calibrate(samples, held_out)}

    def logits(self, descriptions: Sequence[Cycle]) -> np.ndarray:
        arrays, (frames, repeats) = self.arrays, _stacked(descriptions)
        embedded = (frames - arrays["mean"]) @ arrays["axes"]
        if self.options.distance == "hausdorff":
            distances = median_hausdorff(embedded, arrays["gallery"])
        else:
            distances = 1 - align(embedded, arrays["gallery"], repeats[:, None] | arrays["repeats"])[0]
        starts = np.cumsum(arrays["counts"]) - arrays["counts"]
        return -np.minimum.reduceat(distances, starts, axis=1)

    def _embed(self, cycles: Sequence[Cycle], labels: np.ndarray) -> Arrays:
        """The gallery is in the order of the actions."""
        options, order = self.options, np.argsort(labels, kind="stable")
        (frames, repeats), labels = _stacked([cycles[at] for at in order]), labels[order]
        mean = frames.mean(axis=(0, 1))
        frames -= mean
        axes = principal_axes(frames.reshape(-1, len(mean)), options.components)
        if options.embedding == "discriminant":
            axes = axes @ discriminant_axes(frames @ axes, labels, repeats, options.dimensions, options.shrinkage)
        elif options.embedding == "lda":
            axes = axes @ lda_axes(frames @ axes, labels, options.dimensions, options.shrinkage)
        axes = axes[:, : options.dimensions]
        return {"mean": mean, "axes": axes, "gallery": frames @ axes, "repeats": repeats, "counts": np.bincount(labels)}


def _stacked(cycles: Sequence[Cycle]) -> tuple[np.ndarray, np.ndarray]:
    frames = np.array([cycle.frames for cycle in cycles])
    return frames.reshape(*frames.shape[:2], -1), np.array([cycle.repeats for cycle in cycles])
