"""Several recognizers as one: late, by the mean of their scores, or early, by a linear classifier on their features."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field
from scipy.special import softmax

from omniflow.config.base import Settings
from omniflow.conventions import MODALITIES, Device, Modality
from omniflow.errors import InputError
from omniflow.learn.examples import require
from omniflow.learn.members import Member
from omniflow.learn.recognizer import Arrays, Job, Recognizer, recognizer_class
from omniflow.learn.subject import Subject


class FusionOptions(Settings):
    members: tuple[Member, ...]
    join: Literal["late", "early"] = "late"
    c: float = Field(10.0, gt=0, le=1e6)  # early: the inverse strength of the classifier's regularization

    @property
    def needs(self) -> tuple[Modality, ...]:
        return _needed_by(self.members)


class Fusion(Recognizer):
    Options = FusionOptions

    def __init__(self, kinds: Sequence[str], members: Sequence[Any], seen: Sequence[str] = ()) -> None:
        self._kinds, self._members, self._seen = kinds, members, tuple(seen)
        self._linear: Arrays = {}  # empty in late fusion

    @property
    def needs(self) -> tuple[Modality, ...]:
        return _needed_by(self._members)

    @property
    def adapted_to(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(frame for each in self._members for frame in each.adapted_to))

    @property
    def also_seen(self) -> tuple[str, ...]:
        return self._seen

    @classmethod
    def train(cls, options: FusionOptions, job: Job) -> Self:
        for member in options.members:
            if options.join == "early" and not hasattr(recognizer_class(member.kind, member.name), "features"):
                raise InputError(f"join: early fusion joins the features of networks, and {member.name} is none")
            if member.actions not in (None, job.actions):
                odd = ", ".join(sorted(set(member.actions or ()) ^ set(job.actions)))
                raise InputError(f"members: {member.name} and {job.data} differ in their actions: {odd[:200]}")
            if options.join == "early" or not member.run:
                require(job.examples, member.needs)
        models = [member.model(job.data, job.out, job.device) for member in options.members]
        seen = [name for model in models for name in model.card.seen]
        fusion = cls([model.card.kind for model in models], [model.recognizer for model in models], seen)
        if options.join == "early":
            labels = [job.actions.index(example.action) for example in job.examples]
            features = fusion._features([example.subject for example in job.examples])
            fusion._linear = _fit_linear(features, labels, options.c)
        return fusion

    def scores(self, subjects: Sequence[Subject]) -> np.ndarray:
        if not self._linear:
            return np.mean([member.scores(subjects) for member in self._members], axis=0)
        features = self._features(subjects)
        logits = features @ self._linear["weights"] + self._linear["biases"]
        return softmax(logits * features.any(axis=1, keepdims=True), axis=1)

    def store(self) -> tuple[dict[str, Any], Arrays]:
        members, arrays = [], _under("linear", self._linear)
        for number, (kind, member) in enumerate(zip(self._kinds, self._members, strict=True)):
            settings, own = member.store()
            members.append({"kind": kind, "settings": settings})
            arrays |= _under(str(number), own)
        return {"members": members}, arrays

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: Arrays, device: Device) -> Self:
        kinds = [member["kind"] for member in settings["members"]]
        if "fusion" in kinds or not kinds:
            raise ValueError("a fusion needs members that are no fusions")
        members = [
            recognizer_class(kind, "a member").restore(member["settings"], _part(str(number), arrays), device)
            for number, (kind, member) in enumerate(zip(kinds, settings["members"], strict=True))
        ]
        fusion = cls(kinds, members)
        fusion._linear = _part("linear", arrays)
        return fusion

    def _features(self, subjects: Sequence[Subject]) -> np.ndarray:
        parts = (member.features(subjects) for member in self._members)
        return np.hstack([part / np.maximum(np.linalg.norm(part, axis=1, keepdims=True), 1e-12) for part in parts])


def _needed_by(members: Sequence[Any]) -> tuple[Modality, ...]:
    return tuple(modality for modality in MODALITIES if any(modality in member.needs for member in members))


def _fit_linear(features: np.ndarray, labels: Sequence[int], c: float) -> Arrays:
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(C=c, class_weight="balanced", max_iter=2000).fit(features, labels)
    layer = np.c_[fitted.coef_, fitted.intercept_].astype(np.float32)
    if len(layer) == 1:  # of two classes, scikit-learn gives only the second's logit
        layer = np.vstack([0 * layer, layer])
    return {"weights": layer[:, :-1].T, "biases": layer[:, -1]}


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def _part(prefix: str, arrays: Arrays) -> Arrays:
    return {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}
