"""WebDataset: tar files of whole clips, with one sample for each frame."""

import io
import json
import tarfile
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from omniflow.dataset.frame import Frame
from omniflow.dataset.header import PER_PIXEL
from omniflow.dataset.reader import Clip
from omniflow.exports.encoders import NpzEncoder
from omniflow.exports.files import frame_name, made
from omniflow.exports.job import Job

_FRAMES_IN_SHARD = 500
_ARRAYS = (
    *("flow_forward", "flow_backward", "occluded_forward", "occluded_backward"),
    *("instances", "classes", "depth", "boxes", "keypoints", "keypoints_3d"),
)

Shard = tuple[Path, list[tuple[Path, int]]]  # the file, and its clips' folders with their class ids


def write_webdataset(job: Job) -> None:
    shards: list[Shard] = []
    for split, clips in groupby(job.clips, key=lambda clip: clip.split):
        folder, first, room_left = made(job.out / split), len(shards), 0
        for clip in clips:
            if len(clip) > room_left:
                shards.append((folder / f"{len(shards) - first:06}.tar", []))
                room_left = _FRAMES_IN_SHARD
            shards[-1][1].append((clip.folder, job.actions.index(clip.action)))
            room_left -= len(clip)
    names = [path.relative_to(job.out).as_posix() for path, _ in shards]
    job.facts["samples"] = dict(zip(names, job.run(_write_shard, shards, "Writing"), strict=True))


def _write_shard(shard: Shard) -> int:
    path, clips = shard
    samples, npz = 0, NpzEncoder()
    with tarfile.TarFile(path, "w", format=tarfile.USTAR_FORMAT, copybufsize=2**20) as tar:
        for folder, label in clips:
            clip = Clip(folder)
            samples += len(clip)
            for frame in clip:
                for suffix, content in _sample(clip, frame, label, npz).items():
                    member = tarfile.TarInfo(f"{frame_name(clip, frame)}.{suffix}")
                    member.size = len(content)
                    tar.addfile(member, io.BytesIO(content))
    return samples


def _sample(clip: Clip, frame: Frame, label: int, npz: NpzEncoder) -> dict[str, bytes]:
    description = {
        "clip": clip.name,
        "frame": frame.index,
        "frames": len(clip),
        "fps": clip.fps,
        "action": clip.action,
        "people": [asdict(person) for person in clip.people],
        "camera": clip.header.camera,
    }
    arrays = {name: array for name in _ARRAYS if (array := getattr(frame, name)) is not None}
    if not PER_PIXEL.isdisjoint(clip.modalities):
        arrays["valid"] = clip.camera.valid
    sample = {"json": json.dumps(description).encode(), "cls": str(label).encode(), "npz": npz.encode(arrays)}
    suffix = clip.header.picture_suffix
    if frame.rgb_path:
        sample[suffix] = frame.rgb_path.read_bytes()
    if clip.header.sharp:
        sample[f"sharp.{suffix}"] = clip.store.picture_path("sharp", frame.index).read_bytes()
    return sample
