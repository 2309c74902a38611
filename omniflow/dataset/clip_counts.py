"""One clip's share of the report's histograms."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from omniflow.conventions import KEYPOINTS, OUTSIDE
from omniflow.dataset.header import ClipHeader
from omniflow.dataset.reader import Clip

# Each bin runs from its edge up to the next one, and the last bin has no end.
EDGES = {
    "flow_magnitude": np.append(0, 2.0 ** np.arange(-4, 8)),  # px a frame
    "flow_direction": np.arange(24) * 15.0,  # degrees from right, turning down
    "off_axis": np.arange(11) * 10.0,  # degrees
    "size": np.array([0, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768]),  # px
    "area": np.array([0, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16]),  # per cent of the picture
}
SLOWEST_WITH_DIRECTION = 2**-4  # px a frame
GRID = 32  # cells on each side of the picture

Counts = dict[str, np.ndarray]


def _binned(name: str, values: np.ndarray) -> np.ndarray:
    return np.bincount(np.searchsorted(EDGES[name][1:], values, side="right"), minlength=len(EDGES[name]))


def _keypoint_boxes(keypoints: np.ndarray) -> np.ndarray:
    """(..., 17, 3) -> (..., 4) as x, y, w, h; all 0 where no joint is in view."""
    in_view = keypoints[..., 2:] != OUTSIDE
    first = keypoints[..., :2].min(axis=-2, where=in_view, initial=1e9)
    last = keypoints[..., :2].max(axis=-2, where=in_view, initial=-1e9)
    return np.concatenate([first, last - first + 1], axis=-1) * in_view.any(axis=-2)


def _pixel_counts(clip: Clip, frame: int, counts: dict[str, np.ndarray | int]) -> None:
    header, store = clip.header, clip.store
    pixels = store.pixels(frame)
    on_people = np.full(pixels.count, header.has_movers)  # without masks, props cannot be told from people
    if "mask" in header.modalities:
        instances = store.instances(frame, pixels)
        on_people = instances <= len(header.people)
        areas = np.bincount(instances[on_people])
        counts["area"] += _binned("area", 100 * areas[areas > 0] / (pixels.width * pixels.height))
    elif header.origin == "real":
        keypoints = clip[frame].keypoints
        if keypoints is None:
            return
        for x, y, width, height in _keypoint_boxes(keypoints).clip(0).round().astype(int):
            on_people.reshape(store.shape)[y : y + height, x : x + width] = True
    if header.has_flow("forward", frame):
        u, v = store.flow("forward", frame, pixels).T.compress(on_people, axis=1)
        lengths = np.hypot(u, v)
        angles = np.degrees(np.arctan2(v, u)[lengths >= SLOWEST_WITH_DIRECTION]) % 360
        counts["flow_magnitude"] += _binned("flow_magnitude", lengths)
        counts["flow_direction"] += _binned("flow_direction", angles)
        counts["flow_sum"] += lengths.sum(dtype=np.float64)


def count_clip(folder: Path, frame_step: int) -> tuple[ClipHeader, Counts]:
    """Flow and areas come from every `frame_step`-th frame, and all else from every frame."""
    clip = Clip(folder)
    header, camera = clip.header, clip.camera
    counts: dict[str, np.ndarray | int] = defaultdict(int)
    counts["bytes"] = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    keypoints = clip.store.keypoint_arrays.get("keypoints") if "keypoints" in header.modalities else None
    boxes = clip.store.boxes if "mask" in header.modalities else None
    if keypoints is not None:
        counts["visibility"] = (keypoints[..., 2].reshape(-1, len(KEYPOINTS), 1) == np.arange(3)).sum(axis=0)
        boxes = _keypoint_boxes(keypoints) if boxes is None else boxes
    if boxes is not None:
        boxes = boxes[boxes[..., 2] > 0]
        middles = boxes[:, :2] + (boxes[:, 2:] - 1) / 2
        columns, rows = ((middles + 0.5) * GRID / (camera.width, camera.height)).astype(int).clip(0, GRID - 1).T
        counts["position"] = np.bincount(rows * GRID + columns, minlength=GRID**2).reshape(GRID, GRID)
        counts["off_axis"] = _binned("off_axis", np.degrees(np.arccos(camera.unproject(middles)[:, 2])))
        counts["size"] = _binned("size", boxes[:, 2:].max(axis=1))
    if not {"flow", "mask"}.isdisjoint(header.modalities):
        for frame in range(header.index % frame_step, header.frames, frame_step):
            _pixel_counts(clip, frame, counts)
    return header, {name: np.asarray(value) for name, value in counts.items()}
