"""Skeleton features at a clip's turning points, and an SVM."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np
from pydantic import Field

from omniflow.conventions import Modality
from omniflow.learn.classic import skeleton_features as skeletons
from omniflow.learn.classic.shared import Classic, ClassicOptions, Samples, calibrate
from omniflow.learn.classic.svm import fit_svm, svm_logits
from omniflow.learn.recognizer import Arrays
from omniflow.learn.subject import Subject


class SkeletonOptions(ClassicOptions):
    joints: Literal["2d", "3d"] = "2d"
    frames: int = Field(7, ge=1, le=64)
    spread: bool = True  # one frame from each part of the clip, and not the stillest of all
    movement: Literal["offset", "step"] = "offset"
    pca: int | None = Field(None, ge=1)
    c: float = Field(10.0, gt=0, le=1e6)
    gamma: float = Field(1.0, gt=0, le=1e3)

    @property
    def needs(self) -> tuple[Modality, ...]:
        return ("keypoints",)


class SkeletonSvm(Classic):
    Options = SkeletonOptions
    options: SkeletonOptions

    def describe(self, subject: Subject) -> np.ndarray | None:
        return (skeletons.upright_joints if self.options.joints == "2d" else skeletons.joints_in_space)(subject)

    def blank(self) -> np.ndarray:
        return np.zeros((2, 17, 2 if self.options.joints == "2d" else 3))

    @staticmethod
    def mirrored(description: np.ndarray) -> np.ndarray:
        return skeletons.mirrored(description)

    def fit(self, samples: Samples) -> Arrays:
        features, labels = self._features(samples.descriptions), samples.labels
        fit = partial(fit_svm, c=self.options.c, gamma=self.options.gamma, components=self.options.pca)
        sharpness = calibrate(samples, lambda kept, held: svm_logits(fit(features[kept], labels[kept]), features[held]))
        return fit(features, labels) | {"sharpness": sharpness}

    def logits(self, descriptions: Sequence[np.ndarray]) -> np.ndarray:
        return svm_logits(self.arrays, self._features(descriptions))

    def _features(self, clips: Sequence[np.ndarray]) -> np.ndarray:
        options = self.options
        return np.array(
            [skeletons.clip_features(joints, options.frames, options.spread, options.movement) for joints in clips]
        )
