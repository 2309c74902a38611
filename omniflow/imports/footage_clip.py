"""Writes one clip of footage, with estimated flow. Two frames are in memory at a time."""

import multiprocessing
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from omniflow.camera import Camera
from omniflow.config.storage import StorageSettings
from omniflow.conventions import OUTSIDE, Modality, Split
from omniflow.dataset.header import MAX_FRAMES
from omniflow.dataset.writer import RealClipWriter
from omniflow.errors import InputError
from omniflow.imports.estimators import FlowEstimator, resized, with_forward_flow
from omniflow.imports.films import Film, Video
from omniflow.motion.sources import action_name
from omniflow.records import ClipRecord, PersonRecord


@dataclass(frozen=True, eq=False)
class FootageClip:
    index: int
    film: Film
    split: Split
    performer: str
    room: int
    camera: Camera
    keypoints: dict[int, np.ndarray] | None  # by frame of the film, at its size; None in a set with no annotations
    step: int
    estimator: FlowEstimator
    cores: int
    cores_in_pool: int  # with fewer clips than cores, DIS's own threads use the rest

    def write(self, folder: Path) -> list[str]:
        film, count = self.film, self.film.count()
        frames = len(range(0, count, self.step))
        if frames > MAX_FRAMES:
            raise InputError(f"{film.path}: more than {MAX_FRAMES} frames; cut it into clips")
        modalities: list[Modality] = ["rgb", "flow"] if self.keypoints is None else ["rgb", "flow", "keypoints"]
        writer = RealClipWriter(folder, self._record(frames), self.camera, modalities, StorageSettings())
        pictures = (resized(rgb, (self.camera.width, self.camera.height)) for rgb in film.frames(self.step))
        threads = cv2.getNumThreads()
        cv2.setNumThreads(self.cores_in_pool if multiprocessing.parent_process() else self.cores)
        try:
            for frame, (rgb, flow) in enumerate(with_forward_flow(pictures, self.estimator, self.camera)):
                writer.add(rgb, flow, self._keypoints_of(frame * self.step))
        finally:
            cv2.setNumThreads(threads)
        writer.close()
        if isinstance(film, Video) and count < film.stated_frames:
            return [f"{film.path} states {film.stated_frames} frames, but holds {count}"]
        return []

    def _record(self, frames: int) -> ClipRecord:
        path = self.film.path
        action, take = action_name(path.parent.name), f"{path.parent.name}/{path.name}"
        details = {"counts_as": [action]}
        person = PersonRecord(action, self.film.name, self.performer, 0, frames // 2, frames - 1, take, details=details)
        facts = {"flow": self.estimator.name, "pose": "assumed"}
        return ClipRecord(
            self.index, self.split, None, self.film.fps / self.step, frames, self.room, (person,), (), facts
        )

    def _keypoints_of(self, frame: int) -> np.ndarray | None:
        if not self.keypoints or frame not in self.keypoints:
            return None
        joints, size = self.keypoints[frame], np.array([self.camera.width, self.camera.height])
        places = (joints[:, :2] + 0.5) * size / self.film.size - 0.5
        inside = self.camera.lens.covers(*places.T) & ((places >= -0.5) & (places < size - 0.5)).all(axis=1)
        return np.where((inside & (joints[:, 2] != OUTSIDE))[:, None], np.c_[places, joints[:, 2]], 0)[None]
