"""What the page asks about a data set, with no HTTP in it."""

import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from omniflow.conventions import CLASSES, HIDDEN, KEYPOINTS, OUTSIDE, SEEN
from omniflow.dataset.frame import Frame
from omniflow.dataset.header import FRAME_STEPS
from omniflow.dataset.layout import CLIPS, HEADER, clip_folder, finished_clips, numbered
from omniflow.dataset.listing import ClipLabels, read_labels
from omniflow.dataset.manifest import read_manifest
from omniflow.dataset.pictures import encode_picture
from omniflow.dataset.reader import Clip
from omniflow.viewer import colours
from omniflow.viewer.painter import Painter
from omniflow.viewer.sheets import close_up_sides, tile
from omniflow.viewer.views import close_view

_THUMBNAIL = 256
_CLOSE_UP = close_up_sides(480)
_VISIBILITY = {OUTSIDE: "outside", HIDDEN: "hidden", SEEN: "seen"}


class NotFound(Exception):
    pass


class Answers:
    def __init__(self, root: Path) -> None:
        read_manifest(root)
        self.root = root.resolve()
        self._labels: dict[int, ClipLabels | None] = {}
        self._listing = threading.Lock()
        self._painter = lru_cache(maxsize=8)(self._open)
        self._frame = lru_cache(maxsize=3)(self._read_frame)

    def overview(self, known: int) -> dict[str, Any]:
        """The set as it is now. The clips are left out if the page already has `known` of them and that is all."""
        indices = finished_clips(self.root)
        overview = {"name": self.root.name, "planned": read_manifest(self.root)["clips"]}
        if len(indices) == known:
            return overview
        with self._listing:
            root, inside = str(self.root), self._is_inside(self.root / CLIPS)
            for index in indices:
                if self._labels.get(index) is None:
                    folder = f"{root}/{CLIPS}/{numbered(index)}"
                    safe = inside and self._stays_inside(folder) and self._stays_inside(f"{folder}/{HEADER}")
                    self._labels[index] = read_labels(root, index) if safe else None
        return overview | {"clips": [(index, *(self._labels[index] or ())) for index in indices]}

    def clip(self, index: int) -> dict[str, Any]:
        painter = self._painter(index)
        clip = painter.clip
        has_flow, has_depth = "flow" in clip.modalities, "depth" in clip.modalities
        return clip.header.model_dump(exclude={"instance_classes", "camera"}) | {
            "name": clip.name,
            "width": clip.camera.width,
            "height": clip.camera.height,
            "lens": f"{clip.camera.lens.model}, {2 * np.degrees(clip.camera.lens.max_angle):.0f}°",
            "layers": painter.layers,
            "flow_scale": painter.flow_scale if has_flow else None,
            "depth_range": painter.depth_range if has_depth else None,
            "close_up": _CLOSE_UP,
            "colours": _key_colours(painter),
        }

    def thumbnail(self, index: int) -> bytes:
        painter = self._open(index)  # not kept: scrolling must not push out the clip that is playing
        layers = [] if "rgb" in painter.clip.modalities else ["flow_forward", "skeletons"]
        return encode_picture(tile(painter, painter.key_frame, _THUMBNAIL, layers), "jpg", 85)

    def pictures(
        self, index: int, number: int, size: int, layers: list[str], opacity: float, person: int
    ) -> tuple[bytes, bytes]:
        """The whole frame and the close-up."""
        painter, frame = self._painter(index), self._frame(index, number)
        whole = painter.whole(frame, size, layers, opacity)
        without_boxes = [layer for layer in layers if layer != "boxes"]
        close = painter.close_up(frame, _CLOSE_UP, without_boxes, opacity, _existing(painter.clip, person))
        return encode_picture(whole, "jpg", 88), encode_picture(close, "jpg", 88)

    def values(self, index: int, number: int, x: float, y: float, person: int | None) -> dict[str, Any]:
        """Every label at one pixel of the frame, or with `person`, of that person's close-up."""
        clip, frame = self._painter(index).clip, self._frame(index, number)
        if person is not None:
            view = close_view(clip, number, _existing(clip, person), *_CLOSE_UP)
            if view is None:
                return {}
            x, y = view.upright.to_fisheye(np.array([x, y]))
        at = row, column = round(y), round(x)
        camera = clip.camera
        if not (0 <= row < camera.height and 0 <= column < camera.width and camera.valid[at]):
            return {"x": column, "y": row, "outside": True}
        names = ["rgb", "depth", "instances", "classes"]
        names += [f"{kind}_{direction}" for kind in ("flow", "occluded") for direction in FRAME_STEPS]
        found = {name: array[at].tolist() for name in names if (array := getattr(frame, name)) is not None}
        if "classes" in found:
            found["classes"] = CLASSES[found["classes"]]
        reach = max(camera.width, camera.height) / (80 if person is None else 200)
        return {"x": column, "y": row, **found, "joint": _nearest_joint(frame, x, y, reach)}

    def _is_inside(self, path: str | Path) -> bool:
        return Path(path).resolve().is_relative_to(self.root)

    def _stays_inside(self, path: str | Path) -> bool:
        """For a path whose folder is inside the set."""
        return not os.path.islink(path) or self._is_inside(path)  # noqa: PTH114 (this runs twice for every clip)

    def _open(self, index: int) -> Painter:
        folder = clip_folder(self.root, index)
        if not folder.is_dir():
            raise NotFound(f"There is no clip {index}.")
        files = [*folder.glob("*"), *folder.glob("*/*")]
        if not (self._is_inside(folder) and all(map(self._stays_inside, files))):
            raise PermissionError(f"Clip {index} links to files outside the data set, so it is not shown.")
        return Painter(Clip(folder))

    def _read_frame(self, index: int, number: int) -> Frame:
        clip = self._painter(index).clip
        if number >= len(clip):
            raise NotFound(f"Clip {index} has no frame {number}.")
        return clip[number]


def _existing(clip: Clip, person: int) -> int:
    if not 0 <= person < len(clip.people):
        raise NotFound(f"Clip {clip.name} has no person {person}.")
    return person


def _key_colours(painter: Painter) -> dict[str, dict[str, str]]:
    header = painter.clip.header
    keys: dict[str, dict[str, Any]] = {
        "classes": {CLASSES[each]: colours.CLASS_COLOURS[each] for each in sorted(set(header.instance_classes) - {0})},
        "people": {f"person {each + 1}": colours.person_colour(each) for each in range(len(header.people))},
        "occluded": colours.OCCLUDED,
        "joints": {"left": colours.LEFT, "right": colours.RIGHT, "hidden": colours.HIDDEN_JOINT},
    }
    return {name: {label: colours.to_hex(colour) for label, colour in key.items()} for name, key in keys.items()}


def _nearest_joint(frame: Frame, x: float, y: float, reach: float) -> dict[str, Any] | None:
    keypoints = frame.keypoints
    if keypoints is None:
        return None
    distances = np.where(keypoints[..., 2] != OUTSIDE, np.hypot(keypoints[..., 0] - x, keypoints[..., 1] - y), np.inf)
    person, joint = divmod(int(distances.argmin()), len(KEYPOINTS))
    if distances[person, joint] > max(reach, 1):
        return None
    return {"person": person, "name": KEYPOINTS[joint], "visibility": _VISIBILITY.get(keypoints[person, joint, 2])}
