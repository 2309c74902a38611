"""COCO keypoint files, for one clip or for a whole set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from pydantic import BaseModel

from omniflow.config.yaml_file import validate
from omniflow.conventions import HIDDEN, KEYPOINTS, OUTSIDE, SEEN
from omniflow.dataset.files import read_any_json
from omniflow.errors import InputError
from omniflow.imports.films import Pictures
from omniflow.imports.names import a_few, squash
from omniflow.motion.sources import action_name

_MAX_BYTES = 10**9
CONFIDENT = 0.3  # where a file has an estimator's scores in place of visibility flags


class Image(BaseModel, coerce_numbers_to_str=True):
    id: str
    file_name: str
    width: int | None = None
    height: int | None = None


class Annotation(BaseModel, coerce_numbers_to_str=True, allow_inf_nan=False):
    image_id: str
    keypoints: Sequence[float | None] | None = None
    iscrowd: int = 0


class _Category(BaseModel):
    keypoints: list[str] = []


class Coco(BaseModel):
    images: Sequence[Image]
    annotations: Sequence[Annotation] = []
    categories: list[_Category] = []


@dataclass(frozen=True)
class _Place:
    film: Pictures
    frame: int


def read_keypoints(files: list[Path], films: list[Pictures], notes: list[str]) -> dict[Path, dict[int, np.ndarray]]:
    """For each folder of pictures, the (17, 3) keypoints of its annotated frames."""
    finder = _PictureFinder(films)
    found: dict[Path, dict[int, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        content = read_content(file)
        if not isinstance(content, dict):
            raise InputError(f"{file}: expected a JSON object")
        if "images" not in content and "annotations" not in content:
            notes.append(f"{file} is not a COCO file, and was left out")
            continue
        for image, _, joints in annotated_people(file, validate(Coco, content, str(file)), notes):
            place = finder.find(file, image)
            people = found[place.film.path][place.frame]
            if not any(np.array_equal(joints, other) for other in people):  # a set's file may repeat a clip's
                people.append(joints)
    if crowded := [str(path) for path, frames in found.items() if max(map(len, frames.values())) > 1]:
        notes.append(f"several people are annotated in {a_few(crowded)}; one is followed, and the others left out")
    return {path: _follow_one(frames) for path, frames in found.items()}


def read_content(file: Path) -> Any:
    if file.stat().st_size > _MAX_BYTES:
        raise InputError(f"{file}: larger than {_MAX_BYTES // 10**9} GB; split it into one file for each clip")
    return read_any_json(file)


def annotated_people(file: Path, coco: Coco, notes: list[str]) -> Iterator[tuple[Image, Any, np.ndarray]]:
    """Each annotation with its image, and its (17, 3) keypoints in our order and with visibility flags."""
    images = {image.id: image for image in coco.images}
    if len(images) < len(coco.images):
        raise InputError(f"{file}: images: two of them have the same id")
    people = [(n, each) for n, each in enumerate(coco.annotations) if each.keypoints and not each.iscrowd]
    for number, person in people:
        if person.image_id not in images:
            raise InputError(f"{file}: annotations.{number}: no image has the id {person.image_id}")
        if (count := len(person.keypoints or ())) != 3 * len(KEYPOINTS):
            raise InputError(f"{file}: annotations.{number}: {count} keypoint numbers, but COCO-17 has 51")
    joints = np.array([person.keypoints for _, person in people], float).reshape(-1, len(KEYPOINTS), 3)[:, _order(coco)]
    joints[~np.isfinite(joints).all(axis=2)] = 0
    if not np.isin(joints[..., 2], (OUTSIDE, HIDDEN, SEEN)).all():
        notes.append(f"{file} has scores in place of visibility; joints under {CONFIDENT} count as not annotated")
        joints[..., 2] = np.where(joints[..., 2] >= CONFIDENT, SEEN, OUTSIDE)
    for (_, person), own in zip(people, joints, strict=True):
        if own[:, 2].any():
            yield images[person.image_id], person, own


def _order(coco: Coco) -> list[int]:
    """Where the file keeps each of our keypoints."""
    ours = [squash(name) for name in KEYPOINTS]
    for category in coco.categories:
        if sorted(theirs := [squash(name) for name in category.keypoints]) == sorted(ours):
            return [theirs.index(name) for name in ours]
    return list(range(len(ours)))


class _PictureFinder:
    """A picture's clip follows from the COCO file's name, from the folders in `file_name`, or from a unique name."""

    def __init__(self, films: list[Pictures]) -> None:
        self._named: dict[str, list[_Place]] = defaultdict(list)
        self._stems: dict[Path, set[str]] = {}
        for film in films:
            action = film.path.parent.name
            self._stems[film.path] = {squash(token + film.name) for token in (action, action_name(action))}
            for frame, file in enumerate(film.files):
                self._named[file.name.lower()].append(_Place(film, frame))
        self._all_stems = set().union(*self._stems.values())

    def find(self, file: Path, image: Image) -> _Place:
        path = PureWindowsPath(image.file_name)  # takes both kinds of slash
        places = self._named.get(path.name.lower(), [])
        folders = squash("".join(path.parts[-3:-1]))
        stem = next((stem for stem in (squash(file.stem), folders) if stem in self._all_stems), None)
        if stem:
            places = [place for place in places if stem in self._stems[place.film.path]]
        elif len(path.parts) > 2 or self._is_of_a_missing_clip(file):
            places = []
        if len(places) != 1:
            cause = "is in several clips" if places else "is missing"
            raise InputError(
                f"{file}: the picture {image.file_name!r} {cause}; name the file <action>_<person>_<room>.json, or "
                "give file_name as <action>/<person>_<room>/<picture>"
            )
        width, height = places[0].film.size
        if (image.width or width, image.height or height) != (width, height):
            raise InputError(
                f"{file}: {image.file_name!r} was annotated at {image.width}x{image.height} px, but is {width}x{height}"
            )
        return places[0]

    @staticmethod
    def _is_of_a_missing_clip(file: Path) -> bool:
        """Its keypoints must not land on another clip's pictures of the same names."""
        return file.parent.name.lower() == "annotations_final" and file.stem.count("_") >= 2


def _follow_one(frames: dict[int, list[np.ndarray]]) -> dict[int, np.ndarray]:
    """Start with whoever has the most joints in the first annotated frame, and keep to the nearest."""
    followed: dict[int, np.ndarray] = {}
    last = None
    for frame, people in sorted(frames.items()):
        centres = np.array([joints[joints[:, 2] != OUTSIDE, :2].mean(axis=0) for joints in people])
        missing = [np.count_nonzero(joints[:, 2] == OUTSIDE) for joints in people]
        best = int(np.argmin(missing if last is None else np.linalg.norm(centres - last, axis=1)))
        followed[frame], last = people[best], centres[best]
    return followed
