"""`omniflow import skeletons`: 3D recordings, as a ceiling fisheye would have seen them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from omniflow.camera import Camera, make_camera
from omniflow.config.generate import Config
from omniflow.config.storage import StorageSettings
from omniflow.conventions import HIDDEN, OUTSIDE, SEEN, Split
from omniflow.dataset.writer import RealClipWriter
from omniflow.errors import InputError
from omniflow.imports import utkinect
from omniflow.imports.joint_tables import read_joint_tables
from omniflow.imports.names import entry_named
from omniflow.imports.new_set import ceiling_pose, write_set
from omniflow.imports.options import SkeletonOptions
from omniflow.imports.recording import Recording, Span
from omniflow.imports.world import into_world, with_face
from omniflow.records import ClipRecord, PersonRecord
from omniflow.seeding import stream

_HEIGHTS = (2.3, 2.9)  # m
_REACH = 2.5  # m along the floor, from under the lens to the middle of the action
_TRIES = 20


def import_skeletons(source: Path, out: Path, options: SkeletonOptions) -> list[str]:
    """Returns what the user must know."""
    notes: list[str] = []
    if labels := entry_named(source, utkinect.LABELS):
        read = utkinect.read_utkinect(labels, options.source_fps or utkinect.NUMBERS_A_SECOND, notes)
        # One at a time, so that no test subject has a say in how another is levelled.
        recordings = [into_world([each], options.up or "y", True, options.scale, notes)[0] for each in read]
        if not options.train and not options.val:
            val = sorted({each.performer for each in read}.intersection(utkinect.VAL_SUBJECTS))
            options = options.model_copy(update={"val": tuple(val)})
    else:
        read = read_joint_tables(source, options.source_fps, notes)
        recordings = read and into_world(read, options.up, options.level, options.scale, notes)
    views = [(each, span, view) for each in recordings for span in each.spans for view in range(options.views)]
    if not views:
        raise InputError(
            f"{source}: no recordings; expected <action>/<performer>_1.csv or .npy, or UTKinect's {utkinect.LABELS} "
            "and joints_*.txt"
        )
    splits = options.splits({recording.performer for recording in recordings})
    lens = make_camera(Config(size=options.size))
    if options.camera:
        lens = Camera.from_file(options.camera).resized(options.size)
    clips = [
        _SkeletonClip(index, recording, span, view, splits[recording.performer], lens, options)
        for index, (recording, span, view) in enumerate(views)
    ]
    write_set(out, "skeletons", clips, options, notes)
    return notes


@dataclass(frozen=True, eq=False)
class _SkeletonClip:
    index: int
    recording: Recording
    span: Span
    view: int
    split: Split
    lens: Camera
    options: SkeletonOptions

    def write(self, folder: Path) -> list[str]:
        joints, recorded = self.recording.resampled(self.span, self.options.fps)
        world, guessed = with_face(joints)
        camera = self._hang_camera(world)
        points = camera.from_world(world).astype(np.float32)
        visibility = np.where(camera.sees(points), np.where(guessed, HIDDEN, SEEN), OUTSIDE)
        keypoints = np.concatenate([camera.project(points), visibility[..., None]], axis=-1)
        writer = RealClipWriter(folder, self._record(len(world)), camera, ["keypoints"], StorageSettings())
        for frame, is_recorded in enumerate(recorded):
            writer.add(None, None, keypoints[frame, None] if is_recorded else None, points[frame, None])
        writer.close()
        return []

    def _hang_camera(self, world: np.ndarray) -> Camera:
        """The first drawn camera that sees every joint, or else the one that sees most."""
        rng = stream(self.options.seed, "ceiling", self.span.take, self.view)
        best_share, best = -1.0, self.lens
        for _ in range(_TRIES):
            reach, bearing = _REACH * np.sqrt(rng.uniform()), rng.uniform(0, 2 * np.pi)
            x, y = world[..., :2].mean(axis=(0, 1)) + reach * np.array([np.cos(bearing), np.sin(bearing)])
            height, heading = rng.uniform(*_HEIGHTS), rng.uniform(0, 360)
            camera = self.lens.posed(ceiling_pose((x, y, self.options.height or height), heading))
            if (share := camera.sees(camera.from_world(world)).mean()) > best_share:
                best_share, best = share, camera
            if share == 1:
                break
        return best

    def _record(self, frames: int) -> ClipRecord:
        recording, span = self.recording, self.span
        timing, details = (0, frames // 2, frames - 1), {"counts_as": span.counts_as}
        person = PersonRecord(span.action, recording.name, recording.performer, *timing, span.take, details=details)
        return ClipRecord(self.index, self.split, None, self.options.fps, frames, 0, (person,), (), {"view": self.view})
