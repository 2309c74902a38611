"""The input with each person's skeleton and label, as a video."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from omniflow.conventions import SEEN
from omniflow.learn.predict.recordings import Recording
from omniflow.learn.predict.result import NONE, Person
from omniflow.viewer import colours, strokes
from omniflow.viewer.sheets import draw_tag
from omniflow.viewer.video import write_mp4
from omniflow.viewer.views import WholeView

_SMALLEST, _LARGEST = 640, 1080  # px
_HOLD = 0.25  # seconds for which a skeleton stands in for missing ones


def write_overlay(file: Path, recording: Recording, people: Sequence[Person]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=file.parent) as folder:
        draft = Path(folder, "overlay.mp4").absolute()
        write_mp4(draft, _pictures(recording, people), recording.fps)
        draft.rename(file)


def _pictures(recording: Recording, people: Sequence[Person]) -> Iterator[np.ndarray]:
    side = int(np.clip(max(recording.camera.width, recording.camera.height), _SMALLEST, _LARGEST))
    view = WholeView(recording.camera, side)
    spells = [
        (segment, number, track)
        for number, (person, track) in enumerate(zip(people, recording.tracks or (), strict=True))
        for segment in person.segments
    ]
    first, last = np.array([(segment.first_frame, segment.last_frame) for segment, *_ in spells]).reshape(-1, 2).T
    for frame, canvas in _grounds(recording, view, list(zip(first, last, strict=True))):
        for segment, number, track in (spells[at] for at in np.flatnonzero((first <= frame) & (frame <= last))):
            nearest = track.nearest(np.array([frame]))[0]
            keypoints = track.keypoints[nearest]
            found = keypoints[:, 2] > 0
            if abs(track.frames[nearest] - frame) <= _HOLD * recording.fps:
                strokes.draw_skeleton(canvas, view, np.c_[keypoints[:, :2], SEEN * found])
            places = view.place(keypoints[found, :2])
            text = f"{track.id}: {segment.label}" + f" {segment.score:.2f}" * (segment.label != NONE)
            above = np.array([places[:, 0].mean(), places[:, 1].min() - side / 40])
            draw_tag(canvas, text, above, colours.person_colour(number), side // 45)
        yield canvas


def _grounds(recording: Recording, view: WholeView, spans: list[tuple[int, int]]) -> Iterator[tuple[int, np.ndarray]]:
    """Each frame's number and picture. Without a film: a floor grid, for the frames that someone is in."""
    if recording.film:
        yield from enumerate(map(view.picture, recording.film.frames(1)))
        return
    inside = view.labels(recording.camera.valid.view(np.uint8))
    empty = np.array([colours.PAPER, colours.EMPTY_CIRCLE], np.uint8)[inside]
    strokes.draw_floor_grid(empty, view, recording.camera)
    for frame in sorted({frame for first, last in spans for frame in range(first, last + 1)}) or [0]:
        yield frame, empty.copy()
