"""Whatever the input is, as recordings: a camera, a rate, and pictures or tracks or both."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from omniflow.camera import Camera
from omniflow.config.base import suggest
from omniflow.dataset.layout import HEADER, MANIFEST, numbered
from omniflow.dataset.reader import Clip, Dataset
from omniflow.errors import InputError
from omniflow.imports.coco_sequences import KeypointSequence, read_sequences
from omniflow.imports.films import Film, Pictures
from omniflow.imports.footage import footage_camera, open_film
from omniflow.imports.options import FootageOptions
from omniflow.learn.predict.options import PredictOptions
from omniflow.learn.predict.tracking import Track, tracks_of

_USUAL_FPS = FootageOptions().fps
_MOST_OUTSIDE = 0.25  # of the joints


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    camera: Camera
    fps: float
    film: Film | None = None
    tracks: list[Track] | None = None  # None where people have yet to be found
    clip: Clip | None = None  # of a data set, with the stored flow and masks


@dataclass(frozen=True)
class _Frames:
    path: Path
    size: tuple[int, int]


def read_recordings(source: Path, options: PredictOptions, notes: list[str]) -> Iterator[Recording]:
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    if (source / HEADER).is_file() or (source / MANIFEST).is_file():
        _refuse(options, "a data set states its own", "keypoints", "camera", "size", "fps")
        yield from map(_of_clip, _clips(source, options.clip))
    elif source.suffix.lower() == ".json":
        _refuse(options, "the input is a keypoint file already", "keypoints")
        for sequence in _sequences(source, options.clip, notes):
            yield _of_keypoints(source, sequence, None, options, notes)
    else:
        _refuse(options, "the pictures have their own", "size")
        film = open_film(source, _USUAL_FPS)
        if options.keypoints is None:
            _refuse(options, "the input holds only one", "clip")
            yield _of_film(source, film, film.size, None, options, notes)
            return
        sequence, *others = _sequences(options.keypoints, options.clip, notes)
        if others:
            raise InputError(f"{options.keypoints}: holds several videos; choose one, as with --clip {sequence.name}")
        yield _of_keypoints(options.keypoints, sequence, film, options, notes)


def _refuse(options: PredictOptions, cause: str, *names: str) -> None:
    if needless := [name for name in names if getattr(options, name) is not None]:
        raise InputError(f"--{needless[0]} does not apply: {cause}")


def _is_named(name: str, wanted: str | None) -> bool:
    return wanted is None or name == wanted or (wanted.isdecimal() and name == numbered(int(wanted[:18])))


def _clips(source: Path, wanted: str | None) -> list[Clip]:
    clips = [Clip(source)] if (source / HEADER).is_file() else Dataset(source)
    if not (chosen := [clip for clip in clips if _is_named(clip.name, wanted)]):
        raise InputError(f"{source}: there is no finished clip {wanted or ''}".rstrip())
    return chosen


def _sequences(file: Path, wanted: str | None, notes: list[str]) -> list[KeypointSequence]:
    sequences = read_sequences(file, notes)
    if not (chosen := [sequence for sequence in sequences if _is_named(sequence.name, wanted)]):
        names = (sequence.name for sequence in islice(sequences, 20))
        raise InputError(f"{file}: no video is called {wanted!r}; {suggest(wanted, names)}")
    return chosen


def _of_clip(clip: Clip) -> Recording:
    files = tuple(frame.rgb_path for frame in clip if frame.rgb_path)
    film = Pictures(clip.folder, files, clip.fps, (clip.camera.width, clip.camera.height)) if files else None
    if "keypoints" not in clip.modalities:
        return Recording(clip.name, clip.camera, clip.fps, film)
    frames, keypoints = (clip.store.keypoint_arrays[name] for name in ("frames", "keypoints"))
    keypoints = np.concatenate([keypoints[..., :2], keypoints[..., 2:] > 0], axis=-1)
    seen = keypoints[..., 2].any(axis=2)
    tracks = [
        Track(str(at + 1), frames[own].astype(int), keypoints[own, at]) for at, own in enumerate(seen.T) if own.any()
    ]
    return Recording(clip.name, clip.camera, clip.fps, film, tracks, clip)


def _of_film(
    path: Path, film: Film | None, size: tuple[int, int], fps: float | None, options: PredictOptions, notes: list[str]
) -> Recording:
    """`fps` is a keypoint file's."""
    fps = options.fps or (film.fps if film and not isinstance(film, Pictures) else fps)
    if fps is None:
        notes.append(f"{path} states no frame rate, so {_USUAL_FPS:g} fps is assumed; set it with --fps")
    if options.camera is None:
        notes.append("a 180 degree equidistant lens that fills the frame is assumed; give yours with --camera")
    calibration = Camera.from_file(options.camera) if options.camera else None
    camera = footage_camera(_Frames(path, size), calibration, FootageOptions(camera=options.camera))
    return Recording(film.name if film else path.stem, camera, fps or _USUAL_FPS, film)


def _of_keypoints(
    file: Path, sequence: KeypointSequence, film: Film | None, options: PredictOptions, notes: list[str]
) -> Recording:
    size = film.size if film else options.size or sequence.size
    if size is None and options.camera:
        calibration = Camera.from_file(options.camera)
        size = (calibration.width, calibration.height)
    if size is None:
        raise InputError(f"{file}: does not state the size of its frames; give --size, such as 1920x1080, or --camera")
    recording = _of_film(file, film, size, sequence.fps, options, notes)
    camera, stated = recording.camera, sequence.size if film and sequence.size else size
    if abs(stated[0] * size[1] / (stated[1] * size[0]) - 1) > 0.01:
        raise InputError(f"{file}: is for frames of {stated[0]}x{stated[1]} px, but they are {size[0]}x{size[1]}")

    keypoints = _placed(file, sequence.keypoints, stated, camera)
    frames = _in_film(sequence, film)
    rows = np.flatnonzero(keypoints[..., 2].any(axis=1))
    rows = rows[np.argsort(frames[rows], kind="stable")]
    if film and len(rows) and (last := frames[rows[-1]]) > (count := film.count()):
        raise InputError(f"{file}: reaches frame {last}, but {film.path} has only {count} frames")
    ids = sequence.track_ids and [sequence.track_ids[row] for row in rows]
    tracks = tracks_of(frames[rows], keypoints[rows], ids, recording.fps)
    return replace(recording, name=recording.name if film else sequence.name, tracks=tracks)


def _placed(file: Path, keypoints: np.ndarray, size: tuple[int, int], camera: Camera) -> np.ndarray:
    """In the camera's pixels, with a weight of 1 for each joint that was found inside the frame."""
    places, found = keypoints[..., :2], keypoints[..., 2] > 0
    if found.any() and np.abs(places[found]).max() < 2:
        raise InputError(f"{file}: the keypoints seem to be fractions of the frame; COCO's are in pixels")
    inside = ((places >= -1) & (places <= size)).all(axis=-1)
    if (found & ~inside).sum() > _MOST_OUTSIDE * found.sum():
        raise InputError(f"{file}: many keypoints lie outside a frame of {size[0]}x{size[1]} px; check --size")
    scaled = (places + 0.5) * np.divide((camera.width, camera.height), size) - 0.5
    return np.where((found & inside)[..., None], np.dstack([scaled, found]), 0)


def _in_film(sequence: KeypointSequence, film: Film | None) -> np.ndarray:
    """Each row's frame: in a folder of pictures, that of the picture that it names."""
    places = {file.name.lower(): at for at, file in enumerate(film.files)} if isinstance(film, Pictures) else {}
    named = [places.get(name.lower()) for name in sequence.file_names]
    return sequence.frames if None in named else np.array(named, int)
