"""Pairs of consecutive frames with their exact flow, and which of a data set's pairs to use."""

from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from omniflow.conventions import CLASSES, Split
from omniflow.dataset.reader import Clip
from omniflow.errors import InputError
from omniflow.learn.examples import read_examples, require
from omniflow.seeding import stream


@dataclass(frozen=True, eq=False)
class Labelled:
    first: np.ndarray
    second: np.ndarray
    flow: np.ndarray
    occluded: np.ndarray
    people: np.ndarray  # in a clip without masks: people and their props
    valid: np.ndarray


@dataclass(frozen=True, eq=False)
class Pair:
    clip: Clip
    frame: int

    def read(self) -> Labelled:
        frame, valid = self.clip[self.frame], self.clip.camera.valid
        if frame.classes is None:
            people = np.zeros(valid.shape, bool)
            people.ravel()[self.clip.store.pixels(self.frame).indices] = True
        else:
            people = frame.classes == CLASSES.index("person")
        arrays = [frame.rgb, self.clip[self.frame + 1].rgb, frame.flow_forward, frame.occluded_forward, people, valid]
        return Labelled(*arrays)  # type: ignore[arg-type]  # `choose_pairs` has seen to the modalities


def choose_pairs(root: Path, split: Split, most: int, seed: int = 0) -> list[Pair]:
    """One from each clip before a second from any, in a random order. A shorter list is the start of a longer one."""
    examples = read_examples(root, [split])
    if not examples:
        raise InputError(f"{root}: no clip is in the {split} split")
    if any(example.clip.header.origin == "real" for example in examples):
        raise InputError(f"{root}: imported clips have no exact flow; use a generated set")
    require(examples, ("rgb", "flow"))
    clips = [example.clip for example in examples if len(example.clip) > 1]
    if not clips:
        raise InputError(f"{root}: flow needs clips of two frames or more")
    rng = stream(seed, "flow pairs", split)
    by_clip = [
        [Pair(clip, frame) for frame in rng.permutation(len(clip) - 1).tolist()]
        for clip in (clips[place] for place in rng.permutation(len(clips))[:most])
    ]
    return list(islice((pair for turn in zip_longest(*by_clip) for pair in turn if pair), most))


def split_to_score(root: Path, asked: Split | None) -> Split:
    """A set of a few clips has only one room, and so only one split."""
    held: tuple[Split, ...] = ("test", "val", "train")
    return asked or next((split for split in held if read_examples(root, [split])), "test")
