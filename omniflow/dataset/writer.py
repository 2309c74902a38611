"""Writes one clip's folder, frame by frame."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np

from omniflow.camera import Camera
from omniflow.config.storage import StorageSettings
from omniflow.conventions import MODALITIES, Modality
from omniflow.dataset import layout
from omniflow.dataset.codec import PixelList, differences, encode_plain, encode_smooth
from omniflow.dataset.files import fingerprint, json_bytes
from omniflow.dataset.header import PER_PIXEL, ClipHeader
from omniflow.dataset.pictures import encode_picture
from omniflow.dataset.tracks import TrackWriter
from omniflow.records import Backdrop, ClipRecord, FrameLabels

DEPTH_STEP = 2**-14  # metres


def write_file_list(folder: Path) -> None:
    """Record the size and checksum of every other file in a clip's folder."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    listed = {name: fingerprint(folder / name) for name in names if name != layout.FILE_LIST}
    (folder / layout.FILE_LIST).write_bytes(json_bytes(listed))


class _FolderWriter:
    """What rendered and real clips have in common."""

    origin: ClassVar[Literal["synthetic", "real"]]
    flow_step: ClassVar[float]

    def __init__(
        self,
        folder: Path,
        record: ClipRecord,
        camera: Camera,
        modalities: Collection[Modality],
        storage: StorageSettings,
    ) -> None:
        self._folder, self._record, self._camera, self._storage = Path(folder), record, camera, storage
        self._modalities = tuple(modality for modality in MODALITIES if modality in modalities)
        self._suffix: Literal["jpg", "png"] = "jpg" if storage.rgb == "jpeg" else "png"
        self._frame = 0
        self._sharp = False
        self._tracks: dict[str, TrackWriter] = {}
        self._keypoint_arrays: dict[str, list[Any]] = defaultdict(list)
        self._folder.mkdir(parents=True, exist_ok=True)

    def _add_to_track(self, track: str, data: bytes) -> None:
        if track not in self._tracks:
            self._tracks[track] = TrackWriter(self._folder / layout.track_name(track))
        self._tracks[track].add(self._frame, data)

    def _add_picture(self, kind: str, rgb: np.ndarray | None) -> None:
        if rgb is None or rgb.shape != (self._camera.height, self._camera.width, 3) or rgb.dtype != np.uint8:
            raise ValueError(f"frame {self._frame} needs a uint8 RGB picture of the camera's size")
        path = self._folder / layout.picture_name(kind, self._frame, self._suffix)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(encode_picture(rgb, self._suffix, self._storage.jpeg_quality))

    def _add_keypoints(self, keypoints: np.ndarray | None, keypoints_3d: np.ndarray | None) -> None:
        if keypoints is None:
            return
        self._keypoint_arrays["frames"].append(np.int32(self._frame))
        self._keypoint_arrays["keypoints"].append(np.array(keypoints, np.float32))
        if keypoints_3d is not None:
            self._keypoint_arrays["keypoints_3d"].append(np.array(keypoints_3d, np.float32))

    def close(self) -> None:
        for track in self._tracks.values():
            track.close()
        record = self._record
        if self._frame != record.frames:
            raise ValueError(f"the clip's record says {record.frames} frames, but {self._frame} were added")
        if "keypoints" in self._modalities:
            if len({len(rows) for rows in self._keypoint_arrays.values()}) > 1:
                raise ValueError("3D keypoints must come with every frame's 2D keypoints, or with none")
            arrays: dict[str, Any] = {"frames": np.zeros(0, np.int32), **self._keypoint_arrays}
            np.savez(self._folder / layout.KEYPOINTS, **arrays)
        header = ClipHeader(
            **vars(record),
            action=record.people[0].action,
            origin=self.origin,
            modalities=self._modalities,
            picture_suffix=self._suffix,
            sharp=self._sharp,
            flow_step=self.flow_step,
            depth_step=DEPTH_STEP,
            camera=self._camera.to_dict(),
        )
        (self._folder / layout.HEADER).write_bytes(json_bytes(header.model_dump()))
        write_file_list(self._folder)


@lru_cache(maxsize=1)
def _encode_room_depth(backdrop: Backdrop) -> bytes:
    height, width = backdrop.depth.shape
    return encode_smooth(backdrop.depth.reshape(1, -1), DEPTH_STEP, PixelList(width, height))


@lru_cache(maxsize=1)
def _encode_room_instances(backdrop: Backdrop) -> bytes:
    return encode_plain(backdrop.instances, "<u2")


class ClipWriter(_FolderWriter):
    """A rendered clip. The room is stored once, and each frame holds only the pixels that show a mover."""

    origin = "synthetic"
    flow_step = 11 / 8192  # rounding moves a vector by under 0.00095 px

    def __init__(
        self,
        folder: Path,
        record: ClipRecord,
        camera: Camera,
        backdrop: Backdrop | None,
        modalities: Collection[Modality],
        storage: StorageSettings,
    ) -> None:
        super().__init__(folder, record, camera, modalities, storage)
        self._boxes: list[np.ndarray] = []
        if "depth" in modalities:
            (self._folder / layout.ROOM_DEPTH).write_bytes(_encode_room_depth(backdrop))
        if "mask" in modalities:
            (self._folder / layout.ROOM_INSTANCES).write_bytes(_encode_room_instances(backdrop))

    def add(self, labels: FrameLabels, rgb: np.ndarray | None = None, sharp_rgb: np.ndarray | None = None) -> None:
        if "rgb" in self._modalities:
            self._add_picture("rgb", rgb)
            self._sharp |= sharp_rgb is not None
            if self._sharp:
                self._add_picture("sharp", sharp_rgb)
        if "keypoints" in self._modalities:
            self._add_keypoints(labels.keypoints, labels.keypoints_3d)
        if not PER_PIXEL.isdisjoint(self._modalities):
            self._add_movers(labels)
        self._frame += 1

    def _add_movers(self, labels: FrameLabels) -> None:
        indices = labels.pixels.astype(np.uint32)
        pixels = PixelList(self._camera.width, self._camera.height, indices)
        self._add_to_track("pixels", encode_plain(differences(indices), "<u4"))
        if "mask" in self._modalities:
            self._add_to_track("instances", encode_plain(labels.instances, "<u2"))
            self._boxes.append(np.array(labels.boxes, np.int32))
        if "depth" in self._modalities:
            self._add_to_track("depth", encode_smooth(labels.depth[None], DEPTH_STEP, pixels))
        if "flow" in self._modalities:
            for direction, flow in (("forward", labels.forward), ("backward", labels.backward)):
                if flow is not None:
                    self._add_to_track(f"flow_{direction}", encode_smooth(flow.vectors.T, self.flow_step, pixels))
                    self._add_to_track(f"occluded_{direction}", encode_plain(flow.occluded, np.uint8))

    def close(self) -> None:
        if "mask" in self._modalities:
            np.save(self._folder / layout.BOXES, self._boxes)
        super().close()


class RealClipWriter(_FolderWriter):
    """A recorded clip: any of pictures, estimated forward flow, and keypoints in the frames that have them."""

    origin = "real"
    flow_step = 2**-5  # far finer than an estimator's error

    def add(
        self,
        rgb: np.ndarray | None = None,
        flow_forward: np.ndarray | None = None,
        keypoints: np.ndarray | None = None,
        keypoints_3d: np.ndarray | None = None,
    ) -> None:
        if "rgb" in self._modalities:
            self._add_picture("rgb", rgb)
        if "keypoints" in self._modalities:
            self._add_keypoints(keypoints, keypoints_3d)
        if "flow" in self._modalities and self._frame + 1 < self._record.frames:
            if flow_forward is None:
                raise ValueError(f"frame {self._frame} needs forward flow")
            channels = flow_forward[..., :2].reshape(-1, 2).T * self._camera.valid.ravel()
            pixels = PixelList(self._camera.width, self._camera.height)
            self._add_to_track("flow_forward", encode_smooth(channels, self.flow_step, pixels))
        self._frame += 1
