"""COCO's JSON, and CEPDOF's variant of it with rotated boxes."""

import json
from collections.abc import Iterable
from dataclasses import astuple
from functools import partial
from itertools import count, groupby
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as coco_mask

from omniflow.conventions import KEYPOINT_LIMBS, KEYPOINTS
from omniflow.dataset.frame import Frame
from omniflow.dataset.reader import Clip
from omniflow.exports.files import frame_name, link_picture, made, picture_name
from omniflow.exports.job import Job
from omniflow.exports.people import BOXES_FROM_KEYPOINTS, Person, labelled_frames

Record = dict[str, Any]
LabelledImage = tuple[Record, list[Record]]

_PERSON = {"id": 1, "name": "person", "supercategory": "person"}
_SKELETON = {"keypoints": KEYPOINTS, "skeleton": (np.array(KEYPOINT_LIMBS) + 1).tolist()}


def write_coco(job: Job) -> None:
    job.require("mask", "keypoints")
    if not job.holds("mask"):
        job.notes.append(BOXES_FROM_KEYPOINTS)
    results = job.each_clip(partial(_coco_clip, job.out))
    for split, of_split in groupby(results, key=lambda result: result[0].split):
        _write_split(made(job.out / "annotations") / f"{split}.json", split, of_split)


def _write_split(path: Path, split: str, results: Iterable[tuple[Clip, list[LabelledImage]]]) -> None:
    """Annotations go to the file as they come, since a large set's would not fit in memory."""
    images: list[Record] = []
    videos: list[Record] = []
    annotation_ids, first_track = count(1), 1
    with path.open("w", encoding="ascii") as file:
        file.write('{"annotations": [')
        for clip, labelled in results:
            video = clip.index + 1
            videos.append({"id": video, "name": clip.name, "fps": clip.fps, "action": clip.action})
            for image, annotations in labelled:
                images.append({"id": len(images) + 1, "video_id": video, **image})
                for annotation in annotations:
                    ids = {"id": next(annotation_ids), "image_id": len(images), "video_id": video}
                    ids["track_id"] = first_track + annotation["person"]
                    file.write((",\n" if ids["id"] > 1 else "\n") + json.dumps(ids | annotation))
            first_track += len(clip.people)
        rest = {
            "info": {"description": f"OmniFlow, {split} split"},
            "licenses": [],
            "categories": [_PERSON | _SKELETON],
            "videos": videos,
            "images": images,
        }
        file.write("\n], " + json.dumps(rest).removeprefix("{") + "\n")


def _coco_clip(out: Path, clip: Clip) -> list[LabelledImage]:
    labelled = []
    for frame, people in labelled_frames(clip):
        if "rgb" in clip.modalities:
            link_picture(clip, frame, made(out / clip.split) / picture_name(clip, frame))
        image = _image(clip, frame) | {"frame_id": frame.index}
        labelled.append((image, [_coco_annotation(clip, person) for person in people]))
    return labelled


def _coco_annotation(clip: Clip, person: Person) -> Record:
    box = person.box.tolist()
    annotation = {"category_id": 1, "iscrowd": 0, "bbox": box, "area": box[2] * box[3]}
    annotation |= {"person": person.number, "action": clip.people[person.number].action}
    if "mask" in clip.modalities:
        runs = _runs(person, *clip.store.shape)
        annotation["segmentation"] = {"size": runs["size"], "counts": runs["counts"].decode()}
        annotation["area"] = int(coco_mask.area(runs))
    if person.keypoints is not None:
        joints = person.keypoints.tolist()
        annotation["keypoints"] = [value for u, v, seen in joints for value in (round(u, 3), round(v, 3), int(seen))]
        annotation["num_keypoints"] = sum(seen > 0 for _, _, seen in joints)
    return annotation


def _runs(person: Person, rows: int, columns: int) -> Record:
    """COCO's run lengths go down the columns, so those beside the box need no look."""
    x, y, width, height = person.box.tolist()
    strip = np.zeros((width, rows), bool)
    strip[:, y : y + height] = person.mask().T
    edges = x * rows + np.flatnonzero(np.diff(strip.ravel(), prepend=False, append=False))
    counts = np.trim_zeros(np.diff(edges, prepend=0, append=rows * columns), "b")
    return coco_mask.frPyObjects({"size": [rows, columns], "counts": counts.tolist()}, rows, columns)


def write_cepdof(job: Job) -> None:
    job.require("mask")
    job.require("keypoints")
    job.write_each_clip(_cepdof_clip)


def _cepdof_clip(out: Path, clip: Clip) -> None:
    images, annotations = [], []
    for frame, people in labelled_frames(clip):
        name = frame_name(clip, frame)
        images.append(_image(clip, frame) | {"id": name})
        if "rgb" in clip.modalities:
            link_picture(clip, frame, made(out / clip.split / clip.name) / picture_name(clip, frame))
        for person in people:
            box = np.round(astuple(person.rotated_box()), 3).tolist()
            annotation = {"area": box[2] * box[3], "bbox": box, "category_id": 1, "image_id": name, "iscrowd": 0}
            annotations.append(annotation | {"segmentation": [], "person_id": person.number + 1})
    content = json.dumps({"annotations": annotations, "images": images, "categories": [_PERSON]})
    (made(out / clip.split / "annotations") / f"{clip.name}.json").write_text(content, encoding="ascii")


def _image(clip: Clip, frame: Frame) -> Record:
    return {"file_name": picture_name(clip, frame), "width": clip.camera.width, "height": clip.camera.height}
