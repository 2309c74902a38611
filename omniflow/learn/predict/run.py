"""From a model and an input to labelled people."""

import os
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from omniflow.config.yaml_file import validate
from omniflow.dataset.parallel import with_progress
from omniflow.errors import InputError
from omniflow.learn.model import Model, load_model
from omniflow.learn.predict.options import PredictOptions
from omniflow.learn.predict.recordings import Recording, read_recordings
from omniflow.learn.predict.result import Prediction
from omniflow.learn.predict.tracking import Track, tracks_of
from omniflow.learn.predict.views import Detector, PeopleFinder
from omniflow.learn.predict.windows import label_people

_SEARCHES = 8  # a second, at most
_FEWEST_SIGHTINGS = 3  # a shorter track is taken for a false detection


def predict(
    model: Model | str | os.PathLike[str],
    source: str | os.PathLike[str],
    options: PredictOptions | None = None,
    *,
    find: Detector | None = None,
    **changes: Any,
) -> Prediction:
    """`changes` are the keys of `PredictOptions`. `find` replaces Keypoint R-CNN."""
    given = validate(PredictOptions, (options.model_dump() if options else {}) | changes, "predict")
    notes: list[str] = []
    recordings = read_recordings(Path(source), given, notes)
    first = next(recordings)  # before the model, which takes seconds to load
    if given.overlay:
        require_new(given.overlay, ".mp4")
        if next(recordings, None):
            raise InputError(f"{source}: --overlay shows one clip; choose it, as with --clip {first.name}")
    if not isinstance(model, Model):
        model = load_model(Path(model), given.device)
    if given.merge:
        model = model.with_merge(given.merge)
    classes = model.classes.names  # refuses a wrong group before the work

    @cache
    def detector() -> Detector:
        if find:
            return find
        from omniflow.learn.predict.rcnn import KeypointRcnn

        return KeypointRcnn(given.detector, given.device)

    people = []
    for recording in chain([first], recordings):
        _require_needs(model, recording, source)
        if recording.tracks is None:
            recording = replace(recording, tracks=_found_tracks(recording, detector(), model.card.fps))
        people += label_people(model, recording, given.threshold)
    if given.overlay:
        from omniflow.learn.predict.overlay import write_overlay

        write_overlay(given.overlay, recording, people)
    return Prediction(model.card.name, classes, given.threshold, tuple(people), tuple(dict.fromkeys(notes)))


def require_new(file: Path, *suffixes: str) -> None:
    if file.suffix.lower() not in suffixes:
        raise InputError(f"{file}: the name must end in {' or '.join(suffixes)}")
    if file.exists():
        raise InputError(f"{file}: already exists; name a new file")


def _require_needs(model: Model, recording: Recording, source: object) -> None:
    if recording.film:
        return
    if recording.tracks is None:
        raise InputError(f"{source}: clip {recording.name} has neither keypoints nor pictures to find people in")
    held = recording.clip.modalities if recording.clip else ("keypoints",)
    if lacking := [modality for modality in model.recognizer.needs if modality not in held]:
        raise InputError(
            f"{source}: {model.card.name} looks at {' and '.join(lacking)}, so it needs pictures; "
            "give a video, with your keypoints as --keypoints FILE"
        )


def _found_tracks(recording: Recording, detector: Detector, model_fps: float) -> list[Track]:
    assert recording.film
    finder = PeopleFinder(recording.camera, detector)
    step = max(1, round(recording.fps / min(model_fps, _SEARCHES)))
    count = len(range(0, recording.film.count(), step))
    found = list(with_progress(map(finder, recording.film.frames(step)), "Finding people", count))
    frames = np.repeat(np.arange(len(found)) * step, list(map(len, found)))
    tracks = tracks_of(frames, np.concatenate(found), None, recording.fps)
    lasting = (track for track in tracks if len(track.frames) >= min(_FEWEST_SIGHTINGS, count))
    return [
        Track(str(number), track.frames, np.dstack([track.keypoints[..., :2], track.keypoints[..., 2] > 0]))
        for number, track in enumerate(lasting, 1)
    ]
