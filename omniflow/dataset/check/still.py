"""What must hold within one frame."""

from collections.abc import Iterator

import numpy as np

from omniflow.camera import Camera
from omniflow.conventions import CLASSES, HIDDEN, OUTSIDE, SEEN
from omniflow.dataset.check.movers import Movers
from omniflow.dataset.check.votes import Vote
from omniflow.dataset.store import ClipStore
from omniflow.records import FIRST_ROOM_ID

_REPROJECTION = 0.02  # px
LIMB = 0.06  # m: a thin limb's width. Where it covers about a pixel, a mask may miss it.


def focal_length(camera: Camera) -> float:
    return float(np.sqrt(abs(np.linalg.det(camera.lens.matrix))))


def room_faults(store: ClipStore) -> Iterator[str]:
    header, camera = store.header, store.camera
    rotation = camera.pose[:3, :3]
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=1e-4) or np.linalg.det(rotation) < 0:
        yield "the camera's pose is not a rotation and a shift"
    has_depth, has_mask = "depth" in header.modalities, "mask" in header.modalities
    if has_depth and store.room_depth[~camera.valid].any():
        yield "depth is not 0 outside the circle"
    if has_depth and store.room_depth.min() < 0:
        yield "the room has negative depth"
    if not has_mask:
        return
    ids = store.room_instances
    if ids[~camera.valid].any():
        yield "instance ids are not 0 outside the circle"
    if ids.max() >= len(header.instance_classes) or ((ids > 0) & (ids < FIRST_ROOM_ID)).any():
        yield "the room has instance ids that are not a room's"
    elif has_depth:
        if (store.room_depth[ids == 0] != 0).any():
            yield "the room has depth where its mask shows nothing"
        rows, columns = np.nonzero(np.take(header.instance_classes, ids[::4, ::4]) == CLASSES.index("floor"))
        rays = camera.unproject(4 * np.stack([columns, rows], axis=-1))
        heights = camera.pose[2, 3] + store.room_depth[4 * rows, 4 * columns] * (rays @ rotation[2])
        if len(heights) >= 20 and np.mean(np.abs(heights) < 0.03) < 0.2:  # a user's room may have steps
            yield "depth and the camera's pose do not put the floor at z = 0"


def keypoint_faults(store: ClipStore) -> Iterator[tuple[int | None, str]]:
    arrays, camera, rendered = store.keypoint_arrays, store.camera, store.header.origin == "synthetic"
    frames = arrays["frames"]
    if rendered and not (np.array_equal(frames, np.arange(store.header.frames)) and len(arrays) == 3):
        yield None, "some frames have no keypoints"
    if "keypoints" not in arrays:
        return
    places, visibility = arrays["keypoints"][..., :2], arrays["keypoints"][..., 2]
    wrong = {
        "a keypoint is not a finite number": ~np.isfinite(places).all(axis=-1),
        "a keypoint's visibility is not 0, 1 or 2": ~np.isin(visibility, (OUTSIDE, HIDDEN, SEEN)),
    }
    if "keypoints_3d" in arrays:
        points = arrays["keypoints_3d"].astype(np.float64)
        misses = np.linalg.norm(camera.project(points) - places, axis=-1)
        wrong["keypoints do not reproject from 3D"] = ~(misses < _REPROJECTION) & (visibility != OUTSIDE)
        if rendered:
            # On the very rim, rounding may decide either way.
            nudges = np.concatenate([np.eye(3), -np.eye(3)])[:, None, None, None] * 1e-4
            agrees = camera.sees(points + nudges) == (visibility != OUTSIDE)
            wrong["keypoint visibility disagrees with the image circle"] = ~agrees.any(axis=0)
            yield from ((None, f"left and right are mixed up in person {each}") for each in _mirrored(points))
    for fault, joints in wrong.items():
        yield from ((frame, fault) for frame in frames[joints.any(axis=(1, 2))].tolist())


def _mirrored(points: np.ndarray) -> list[int]:
    """The people whose ears or shoulders, through most of (T, P, 17, 3), are on the wrong sides of their face."""
    ears, shoulders = points[:, :, 3:5], points[:, :, 5:7]
    left = np.cross(ears.mean(axis=2) - shoulders.mean(axis=2), points[:, :, 0] - ears.mean(axis=2))
    sides = np.array([(left * (pair[:, :, 0] - pair[:, :, 1])).sum(axis=-1) for pair in (ears, shoulders)])
    return np.flatnonzero((sides < 0).any(axis=0).mean(axis=0) > 0.9).tolist()


def mover_faults(store: ClipStore, frame: int, movers: Movers) -> Iterator[str]:
    if (np.diff(movers.indices) <= 0).any():
        yield "a pixel is listed twice"
    if not store.camera.valid.take(movers.indices).all():
        yield "labels are not 0 outside the circle"
    if movers.depth is not None:
        room = store.room_depth.take(movers.indices)
        if (movers.depth < 0).any() or ((movers.depth > room + 0.005) & (room > 0)).sum() > len(room) / 100 + 2:
            yield "depth puts a person or prop behind the room or the camera"
    if movers.instances is None:
        return
    classes = np.array(store.header.instance_classes[:FIRST_ROOM_ID])
    if (movers.instances >= len(classes)).any() or not classes[movers.instances].all():
        yield "a mask has an instance id with no class"
    for person, box in enumerate(store.boxes[frame]):
        own = movers.places.T.compress(movers.instances == person + 1, axis=1).T
        if box.tolist() != ([*own.min(axis=0), *(np.ptp(own, axis=0) + 1)] if len(own) else [0, 0, 0, 0]):
            yield f"the box of person {person} does not match the mask"


def rows_of_joints(movers: Movers, person: int, keypoints: np.ndarray) -> np.ndarray:
    """(4, 17): the rows of the pixels around each keypoint, or -1 where they do not show that person."""
    rows = movers.rows_around(np.nan_to_num(keypoints[:, :2]).clip(-9, 2**20))
    own = movers.owners(rows) == (1 if movers.instances is None else person + 1)
    return np.where(own, rows, -1)


def skeleton_votes(camera: Camera, movers: Movers, keypoints: np.ndarray, points: np.ndarray) -> Iterator[Vote]:
    """A joint can be seen through a gap that no pixel centre falls in, so two or three prove nothing."""
    for person, distances in enumerate(np.linalg.norm(points, axis=-1)):
        plain = (keypoints[person, :, 2] == SEEN) & (focal_length(camera) * LIMB > 1.5 * distances)
        rows = rows_of_joints(movers, person, keypoints[person])
        on_mask = (rows >= 0).any(axis=0)
        yield Vote.of(f"the seen keypoints of person {person} are not on that person's mask", plain & ~on_mask, 0.15, 4)
        if movers.depth is not None and on_mask.any():
            under_skin = np.abs(distances - movers.depth[rows]).min(axis=0, where=rows >= 0, initial=np.inf)
            judged = plain & on_mask
            buried = judged & (under_skin > 0.4)
            yield Vote.of(f"keypoints of person {person} are marked seen, but are far from the surface", buried, 0.1, 4)
            yield Vote.of(
                f"depth disagrees with the 3D keypoints of person {person}", judged & (under_skin > 0.17), 0.35, 5
            )
