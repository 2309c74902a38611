"""A data set's clips as labelled examples. A clip's first person is the one to recognize."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from omniflow.conventions import SPLITS, Modality, Split
from omniflow.dataset.listing import read_labels
from omniflow.dataset.reader import Clip, Dataset
from omniflow.errors import InputError
from omniflow.learn.subject import Subject


@dataclass(frozen=True, eq=False)
class Example:
    clip: Clip

    @property
    def action(self) -> str:
        return self.clip.action

    @property
    def counts_as(self) -> tuple[str, ...]:
        """The answers that are right, for a model that does not know `action` by that name."""
        return tuple(self.clip.people[0].details.get("counts_as", [self.action]))

    @property
    def performer(self) -> str:
        return self.clip.people[0].performer

    @property
    def take(self) -> str:
        """The same for all renders and views of one performance."""
        return self.clip.people[0].take or self.clip.name

    @property
    def captured(self) -> bool:
        """Whether a real person made the motion."""
        return self.clip.header.origin == "real" or self.clip.people[0].source != "builtin"

    @property
    def identities(self) -> list[str]:
        """What must not be in both training and testing, also across data sets."""
        clip = self.clip
        room = [] if clip.seed is None or clip.header.origin == "real" else [f"room {clip.room} of seed {clip.seed}"]
        return [f"performer {self.performer}", *room]

    @cached_property
    def subject(self) -> Subject:
        clip, store = self.clip, self.clip.store
        keypoints = self._joints("keypoints")
        if keypoints is not None:
            # Pose estimators place hidden joints too.
            keypoints[..., 2] = keypoints[..., 2] > 0
        boxes = store.boxes[:, 0].astype(np.float32) if "mask" in clip.modalities else None
        return Subject(clip.camera, clip.fps, range(len(clip)), clip, keypoints, boxes)

    @cached_property
    def keypoints_3d(self) -> np.ndarray | None:
        """(T, 17, 3) in the camera frame, and 0 in frames without keypoints. No recognizer may test on these."""
        return self._joints("keypoints_3d")

    def _joints(self, name: str) -> np.ndarray | None:
        stored = self.clip.store.keypoint_arrays if "keypoints" in self.clip.modalities else {}
        if name not in stored:
            return None
        joints = np.zeros((len(self.clip), 17, 3), np.float32)
        joints[stored["frames"]] = stored[name][:, 0]
        return joints


def read_examples(root: Path, splits: Collection[Split] = SPLITS) -> list[Example]:
    data = Dataset(root)
    folder = str(data.root)
    # A damaged header is kept, so that reading it names the fault.
    labels = (read_labels(folder, index) for index in data.indices)
    return [Example(clip) for clip, known in zip(data, labels, strict=True) if known is None or known.split in splits]


def require(examples: Sequence[Example], needs: Collection[Modality]) -> None:
    for clip in (example.clip for example in examples):
        if lacking := [modality for modality in needs if modality not in clip.modalities]:
            raise InputError(
                f"{clip.folder}: this model needs {' and '.join(lacking)}, "
                f"but the clip holds only {', '.join(clip.modalities)}"
            )


def actions_of(examples: Sequence[Example]) -> tuple[str, ...]:
    return tuple(sorted({example.action for example in examples}))
