"""MMAction2's frame folders, and its skeleton pickle."""

import math
import pickle
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from omniflow.conventions import OUTSIDE, SPLITS
from omniflow.dataset.reader import Clip
from omniflow.errors import InputError
from omniflow.exports.files import link_picture, made, write_lines, write_png
from omniflow.exports.job import Job
from omniflow.exports.people import in_view

_USUAL_FLOW_BOUND = 20  # pixels; that of MMAction2's own tool and pretrained models
_STILL, _STEPS = 128, 127  # MMAction2's flow models subtract 128
_FLOW_TEMPLATE = "flow_{}_{:05}.png"  # JPEG would change the values


def write_rawframes(job: Job) -> None:
    job.require("rgb", "flow")
    _write_label_map(job)
    if job.holds("rgb"):
        template = job.facts["rgb_template"] = f"img_{{:05}}.{job.clips[0].header.picture_suffix}"
        _write_lists(job, "rgb", job.write_each_clip(partial(_link_frames, template), "Linking pictures"))
    if job.holds("flow"):
        bound = job.options.flow_bound or _bound_that_fits(job)
        job.facts |= {"flow_template": _FLOW_TEMPLATE, "flow_bound": bound}
        if clipped := sum(job.write_each_clip(partial(_write_flow_images, bound), "Writing flow")):
            job.notes.append(f"{clipped} flow values lay beyond --flow-bound {bound:g}, and were clipped to it")
        _write_lists(job, "flow", [len(clip) - 1 for clip in job.clips])


def _bound_that_fits(job: Job) -> int:
    largest = max(value for _, value in job.each_clip(_largest_flow, "Measuring flow"))
    if largest <= _USUAL_FLOW_BOUND:
        return _USUAL_FLOW_BOUND
    job.notes.append(
        f"flow images span ±{math.ceil(largest)} px rather than the usual ±{_USUAL_FLOW_BOUND}, so that nothing is "
        "clipped; give sets that one model will see the same --flow-bound"
    )
    return math.ceil(largest)


def _largest_flow(clip: Clip) -> float:
    store = clip.store
    flows = (store.flow("forward", frame, store.pixels(frame)) for frame in range(len(clip) - 1))
    return max((float(np.abs(flow).max(initial=0)) for flow in flows), default=0)


def _link_frames(template: str, out: Path, clip: Clip) -> int:
    folder = made(out / "rawframes" / clip.name)
    for frame in clip:
        link_picture(clip, frame, folder / template.format(frame.index + 1))
    return len(clip)


def _write_flow_images(bound: float, out: Path, clip: Clip) -> int:
    folder = made(out / "rawframes" / clip.name)
    store, clipped = clip.store, 0
    for frame in range(len(clip) - 1):
        pixels = store.pixels(frame)
        for axis, values in zip("xy", store.flow("forward", frame, pixels).T, strict=True):
            clipped += np.count_nonzero(np.abs(values) > bound)
            image = np.full(store.shape, _STILL, np.uint8)
            image.ravel()[pixels.where] = np.rint(values.clip(-bound, bound) * (_STEPS / bound) + _STILL)
            write_png(folder / _FLOW_TEMPLATE.format(axis, frame + 1), image)
    return clipped


def _write_lists(job: Job, modality: str, lengths: list[int]) -> None:
    for split in dict.fromkeys(clip.split for clip in job.clips):
        listed = [(clip, n) for clip, n in zip(job.clips, lengths, strict=True) if clip.split == split and n]
        lines = [f"{clip.name} {length} {job.actions.index(clip.action)}" for clip, length in listed]
        write_lines(job.out / f"{split}_{modality}.txt", lines)


def _write_label_map(job: Job) -> None:
    for action in job.actions:
        if len(action.splitlines()) != 1:
            raise InputError(f"the action {action!r} does not fit on one line of label_map.txt")
    write_lines(job.out / "label_map.txt", job.actions)


def write_pose(job: Job) -> None:
    job.require("keypoints")
    _write_label_map(job)
    splits: dict[str, list[str]] = {split: [] for split in SPLITS}
    annotations = []
    for clip, annotated in job.each_clip(_annotated_frames):
        if annotated:
            skeletons = _skeletons(clip, annotated)
            splits[clip.split].append(clip.name)
            annotations.append({"frame_dir": clip.name, "label": job.actions.index(clip.action), **skeletons})
    if left_out := len(job.clips) - len(annotations):
        job.notes.append(f"{left_out} clips have no annotated frame, and were left out")
    with (job.out / "skeletons.pkl").open("wb") as file:
        pickle.dump({"split": splits, "annotations": annotations}, file, protocol=4)


def _annotated_frames(clip: Clip) -> dict[int, np.ndarray]:
    return {frame.index: frame.keypoints for frame in clip if frame.keypoints is not None}


def _skeletons(clip: Clip, annotated: dict[int, np.ndarray]) -> dict[str, Any]:
    """Built here and not in a worker, since a pickle's bytes depend on which objects are shared."""
    keypoints = in_view(np.stack(list(annotated.values()), axis=1))
    return {
        "total_frames": len(annotated),
        "source_frames": list(annotated),
        "img_shape": clip.store.shape,
        "original_shape": clip.store.shape,
        "keypoint": keypoints[..., :2].astype(np.float32),
        "keypoint_score": (keypoints[..., 2] != OUTSIDE).astype(np.float32),
    }
