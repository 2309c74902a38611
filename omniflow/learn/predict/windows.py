"""Scoring sliding windows of each track, and joining their answers into segments."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise

import numpy as np

from omniflow.dataset.parallel import with_progress
from omniflow.learn.model import Model
from omniflow.learn.movement import movement
from omniflow.learn.predict.recordings import Recording
from omniflow.learn.predict.reel import Reel
from omniflow.learn.predict.result import NONE, Person, Segment
from omniflow.learn.predict.tracking import Track
from omniflow.learn.subject import Subject

_WINDOWS_OVER_A_FRAME = 5
_LONGEST_WINDOW = 60.0  # seconds
_SHORTEST = 0.5  # seconds, or half a window if that is less: in a briefer visit there is no action to tell
_FEWEST_JOINTS = 5  # in the usual sighting
_ENOUGH_MOVEMENT = 0.65  # of an action's calmest training clips
_UNKNOWN_MOVEMENT = 0.19  # stands in for those, where they had no keypoints
_PLAIN_MOVEMENT = 0.2  # is enough for any action
_BATCH = 64


@dataclass(frozen=True, eq=False)
class _Window:
    track: Track
    visit: range
    frames: range


def label_people(model: Model, recording: Recording, threshold: float) -> list[Person]:
    length = max(2, round(min(model.card.seconds, _LONGEST_WINDOW) * recording.fps))
    windows = [
        _Window(track, visit, frames)
        for track in recording.tracks or ()
        for visit in track.visits(recording.fps)
        for frames in _slide(visit, length)
    ]
    scores = dict(with_progress(_scored(model, recording, windows, length), "Labelling", len(windows)))
    people = []
    for track, own in groupby(windows, lambda window: window.track):
        segments: list[Segment] = []
        for _, group in groupby(own, lambda window: window.visit):
            visit = list(group)
            segments += _segments(visit, np.array([scores[each] for each in visit]), model, threshold, recording.fps)
        people.append(Person(recording.name, track.id, tuple(segments)))
    return people


def _slide(visit: range, length: int) -> list[range]:
    """Evenly, from one that starts with the visit to one that ends with it."""
    spare = max(len(visit) - length, 0)
    count = 1 + min(spare, int(np.ceil(spare * _WINDOWS_OVER_A_FRAME / length)))
    return [visit[start : start + length] for start in np.linspace(0, spare, count).round().astype(int).tolist()]


def _scored(
    model: Model, recording: Recording, windows: list[_Window], length: int
) -> Iterator[tuple[_Window, np.ndarray]]:
    """Each window with its classes' scores. An action that the person moves too little for scores 0."""
    subject_of, batch = _subjects(model, recording, length)
    calmest = np.array([model.card.movement.get(action, _UNKNOWN_MOVEMENT) for action in model.card.actions])
    least = np.minimum(_ENOUGH_MOVEMENT * calmest, _PLAIN_MOVEMENT)
    windows = sorted(windows, key=lambda window: window.frames.stop)
    for start in range(0, len(windows), batch):
        part = windows[start : start + batch]
        moved = np.array([_movement(window, recording, length) for window in part])
        scores = (moved[:, None] >= least).astype(float)
        if len(worth := np.flatnonzero(scores.any(axis=1))):
            scores[worth] *= model.recognizer.scores([subject_of(part[at].track, part[at].frames) for at in worth])
        yield from zip(part, model.classes.merged(scores), strict=True)


def _movement(window: _Window, recording: Recording, length: int) -> float:
    """-1 where too little of the person is seen to judge."""
    subject = _skeleton(recording, window.track, window.frames)
    assert subject.keypoints is not None
    joints = np.count_nonzero(subject.keypoints[..., 2], axis=1)
    seen = np.flatnonzero(joints)
    if not len(seen) or np.median(joints[seen]) < _FEWEST_JOINTS:
        return -1
    return movement(subject) if np.ptp(seen) + 1 >= min(_SHORTEST * recording.fps, length / 2) else -1


def _subjects(model: Model, recording: Recording, length: int) -> tuple[Callable[[Track, range], Subject], int]:
    """How to make a window's subject, and how many may be held at once."""
    needs = set(model.recognizer.needs)
    if needs <= {"keypoints"}:
        return partial(_skeleton, recording), _BATCH
    if recording.clip and needs <= set(recording.clip.modalities):
        return partial(_stored, recording), _BATCH
    assert recording.film
    step = max(1, round(recording.fps / model.card.fps))
    reel = Reel(recording.film, recording.camera, recording.fps, step, keep=length // step + 4)
    return partial(reel.subject, with_masks="mask" in needs), 1


def _skeleton(recording: Recording, track: Track, frames: range) -> Subject:
    return Subject(recording.camera, recording.fps, frames, keypoints=track.over(frames))


def _stored(recording: Recording, track: Track, frames: range) -> Subject:
    clip, instance = recording.clip, int(track.id)
    assert clip is not None
    frames = range(frames.start, min(frames.stop, len(clip)))
    boxes = clip.store.boxes[frames, instance - 1].astype(np.float32) if "mask" in clip.modalities else None
    return replace(_skeleton(recording, track, frames), film=clip, boxes=boxes, instance=instance)


def _segments(windows: list[_Window], scores: np.ndarray, model: Model, threshold: float, fps: float) -> list[Segment]:
    """A frame belongs to the window whose middle is nearest. Its neighbours have a say, which stops flicker."""
    padded = np.pad(scores, [(1, 1), (0, 0)], mode="edge")
    scores = (padded[:-2] + 2 * scores + padded[2:]) / 4 * (scores > 0)
    best, sure = scores.argmax(axis=1), scores.max(axis=1)
    answers = np.where((sure >= threshold) & (sure > 0), best, -1)
    middles = [window.frames.start + len(window.frames) / 2 for window in windows]
    edges = [windows[0].visit.start, *(int((a + b) / 2) for a, b in pairwise(middles)), windows[0].visit.stop]
    changes = [0, *(np.flatnonzero(np.diff(answers)) + 1).tolist(), len(answers)]
    return [
        Segment(
            label=model.classes.names[answers[first]] if answers[first] >= 0 else NONE,
            start=round(edges[first] / fps, 3),
            end=round(edges[stop] / fps, 3),
            first_frame=edges[first],
            last_frame=edges[stop] - 1,
            score=round(float(sure[first:stop].mean()), 3),
        )
        for first, stop in pairwise(changes)
    ]
