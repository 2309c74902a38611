"""A COCO keypoint file, or an estimator's list of results, as people in numbered frames."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from pydantic import AliasChoices, BaseModel, Field

from omniflow.config.yaml_file import validate
from omniflow.errors import InputError
from omniflow.imports.coco import CONFIDENT, Annotation, Coco, Image, annotated_people, read_content

_LAST_FRAME = 10**8  # a larger number in a name is a time stamp
_WIDEST_STEP = 30  # and so are numbers that lie further apart


class _Frame(Image):
    file_name: str = ""
    video_id: str | None = None
    frame_id: int | None = Field(None, ge=0, le=_LAST_FRAME, validation_alias=AliasChoices("frame_id", "frame_index"))


class _Person(Annotation, allow_inf_nan=True):
    score: float | None = None
    track_id: Any = Field(None, validation_alias=AliasChoices("track_id", "person_id", "idx"))


class _Video(BaseModel, coerce_numbers_to_str=True):
    id: str
    name: str = ""
    fps: float | None = Field(None, gt=0, le=1000)


class _Videos(Coco):
    images: Sequence[_Frame]
    annotations: Sequence[_Person]
    videos: Sequence[_Video] = ()


@dataclass(frozen=True, eq=False)
class KeypointSequence:
    """One video's people. The arrays have one row for each person in each frame, in the order of the frames."""

    name: str
    size: tuple[int, int] | None
    fps: float | None
    frames: np.ndarray  # (N,)
    keypoints: np.ndarray  # (N, 17, 3)
    track_ids: list[str] | None
    file_names: list[str]


def read_sequences(file: Path, notes: list[str]) -> list[KeypointSequence]:
    content = read_content(file)
    if isinstance(content, list):
        content = {"annotations": content}
    if not isinstance(content, dict) or not isinstance(content.get("annotations"), list):
        raise InputError(f"{file}: not a COCO keypoint file: expected `annotations`, or a list of results")
    coco = validate(_Videos, {"images": []} | content, str(file))
    if not coco.images:  # a result's image_id is a number, or a picture's name
        names = dict.fromkeys(person.image_id for person in coco.annotations)
        coco.images = [_Frame(id=name, file_name=name) for name in names]
    elif coco.annotations and not any(person.keypoints for person in coco.annotations):
        raise InputError(f"{file}: its annotations have no keypoints")

    people = defaultdict[str, list[tuple[_Person, np.ndarray]]](list)
    for image, person, joints in annotated_people(file, coco, notes):
        if person.score is None or person.score >= CONFIDENT:
            people[image.id].append((person, joints))
    stated = {video.id: video for video in coco.videos}
    videos = defaultdict[str, list[_Frame]](list)
    for frame in coco.images:
        videos[frame.video_id or "/".join(PureWindowsPath(frame.file_name).parts[:-1])].append(frame)
    return [
        _sequence(file, stated.get(key) or _Video(id=key), images, people, notes)
        for key, images in (videos or {"": []}).items()
    ]


def _sequence(
    file: Path,
    video: _Video,
    images: list[_Frame],
    people: dict[str, list[tuple[_Person, np.ndarray]]],
    notes: list[str],
) -> KeypointSequence:
    sizes = {(image.width, image.height) for image in images if image.width and image.height}
    if len(sizes) > 1:
        raise InputError(f"{file}: images: their sizes differ, so they are not the frames of one video")
    numbered = sorted(zip(_frame_numbers(images), images, strict=True), key=lambda pair: pair[0])
    rows = [(frame, image, *found) for frame, image in numbered for found in people.get(image.id, ())]
    frames, ids = [frame for frame, *_ in rows], [person.track_id for _, _, person, _ in rows]
    names = [(f"{each:.15g}" if isinstance(each, float) else str(each))[:40] for each in ids]
    usable = None not in ids and "-1" not in names and len(set(zip(frames, names, strict=True))) == len(rows)
    if not usable and any(each is not None for each in ids):
        notes.append(f"{file}: some track ids are missing or repeat within a frame, so people are tracked anew")
    return KeypointSequence(
        name=video.name or video.id or file.stem,
        size=next(iter(sizes), None),
        fps=video.fps,
        frames=np.array(frames, int),
        keypoints=np.array([joints for *_, joints in rows]).reshape(-1, 17, 3),
        track_ids=names if usable else None,
        file_names=[PureWindowsPath(image.file_name).name for _, image, *_ in rows],
    )


def _frame_numbers(images: list[_Frame]) -> list[int]:
    """As stated, or else from the names, or else from the ids, or else as listed. Missing numbers are gaps."""
    stated = [image.frame_id for image in images if image.frame_id is not None]
    if len(set(stated)) == len(images):
        return stated
    for names in ([PureWindowsPath(image.file_name).stem for image in images], [image.id for image in images]):
        numbers = [int(found[-1]) for name in names if (found := re.findall(r"\d{1,30}", name))]
        if len(set(numbers)) == len(images):
            first, ordered = min(numbers), sorted(numbers)
            if ordered[-1] <= _LAST_FRAME and np.median(np.diff(ordered, prepend=first)) <= _WIDEST_STEP:
                return [number - (first == 1) for number in numbers]
            places = {number: place for place, number in enumerate(ordered)}
            return [places[number] for number in numbers]
    return list(range(len(images)))
