"""Masks, depth, boxes, flow and occlusion for each frame of a clip."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numba
import numpy as np

from omniflow.labels.coverage import candidate_pixels
from omniflow.labels.keypoints import label_keypoints
from omniflow.records import Backdrop, FrameLabels, SparseFlow
from omniflow.scene.scene import Moment, Scene

_OWN_SURFACE = 5e-4  # m: a hit this near to a point is that point's own surface, not an occluder


class _Surface(NamedTuple):
    """The points of the movers that pixel centres show."""

    pixels: np.ndarray
    faces: np.ndarray
    weights: np.ndarray  # (N, 3), of each face's corners
    depth: np.ndarray


_NOTHING = _Surface(np.empty(0, np.int64), np.empty(0, np.int32), np.empty((0, 3)), np.empty(0))


def label_frames(
    scene: Scene, backdrop: Backdrop | None, flow: bool, frames: range | None = None
) -> Iterator[FrameLabels]:
    """By default for all frames. Without a backdrop, only keypoints are labelled."""
    return (_label_frame(scene, backdrop, flow, frame) for frame in frames or range(scene.record.frames))


@lru_cache(maxsize=1)  # the layered engine asks for the same frame as the writer
def _label_frame(scene: Scene, backdrop: Backdrop | None, flow: bool, frame: int) -> FrameLabels:
    now = scene.at(frame)
    surface = _visible_surface(scene, now, backdrop) if backdrop else _NOTHING
    instances = scene.face_instances[surface.faces]
    return FrameLabels(
        surface.pixels,
        instances,
        surface.depth.astype(np.float32),
        _flow(scene, surface, scene.at(frame + 1)) if flow and frame + 1 < scene.record.frames else None,
        _flow(scene, surface, scene.at(frame - 1)) if flow and frame > 0 else None,
        _boxes(scene, surface.pixels, instances),
        *label_keypoints(scene, frame, now),
    )


def _visible_surface(scene: Scene, moment: Moment, backdrop: Backdrop) -> _Surface:
    camera = scene.site.camera
    eye = camera.pose[:3, 3]
    pixels = candidate_pixels(camera, moment)
    directions = camera.rays.reshape(-1, 3).take(pixels, 0) @ camera.pose[:3, :3].T
    room_depth = backdrop.depth.take(pixels)
    faces = moment.caster.first_hits(eye, directions, np.where(room_depth > 0, room_depth, np.inf)).face
    hit = np.flatnonzero(faces >= 0)
    weights, depth = _intersect(moment.vertices, moment.faces, faces[hit], eye, directions.take(hit, 0))
    return _Surface(pixels[hit], faces[hit], weights, depth)


def _flow(scene: Scene, surface: _Surface, other: Moment) -> SparseFlow:
    camera = scene.site.camera
    eye = camera.pose[:3, 3]
    points = _on_faces(other.vertices, other.faces, surface.faces, surface.weights)
    pixels, in_image = camera.locate(camera.from_world(points))
    rows, columns = np.divmod(surface.pixels, camera.width)
    directions = (points - eye).astype(np.float32)
    reach = 1 - _OWN_SURFACE / np.sqrt(np.einsum("nc,nc->n", directions, directions))
    x, y = pixels.T
    occluded = ~in_image | other.caster.blocked(eye, directions, reach)
    occluded |= scene.site.furnished.caster.blocked(eye, directions, reach)
    return SparseFlow(np.stack([x - columns, y - rows], 1, dtype=np.float32), occluded)


def _boxes(scene: Scene, pixels: np.ndarray, instances: np.ndarray) -> np.ndarray:
    boxes = np.zeros((len(scene.actors), 4), np.int32)
    for person, box in enumerate(boxes):
        rows, columns = np.divmod(pixels[instances == person + 1], scene.site.camera.width)
        if len(rows):
            box[:] = columns.min(), rows[0], np.ptp(columns) + 1, rows[-1] - rows[0] + 1
    return boxes


@numba.njit(cache=True, error_model="numpy")
def _intersect(
    vertices: np.ndarray, faces: np.ndarray, hit_faces: np.ndarray, eye: np.ndarray, directions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Embree's hits again in double precision: its own barycentrics are good only to about 0.006 px."""
    weights, depth = np.empty((len(hit_faces), 3)), np.empty(len(hit_faces))
    for n, face in enumerate(hit_faces):
        a, b, c = (
            _from(eye, vertices[faces[face, 0]]),
            _from(eye, vertices[faces[face, 1]]),
            _from(eye, vertices[faces[face, 2]]),
        )
        ray = directions[n, 0], directions[n, 1], directions[n, 2]
        wa, wb, wc = _volume(ray, b, c), _volume(ray, c, a), _volume(ray, a, b)
        if wa + wb + wc == 0:  # seen exactly edge on
            wa = wb = wc = 1.0
        total = wa + wb + wc
        weights[n, 0], weights[n, 1], weights[n, 2] = wa / total, wb / total, wc / total
        depth[n] = 0.0
        for k in range(3):
            depth[n] += (wa * a[k] + wb * b[k] + wc * c[k]) / total * ray[k]
    return weights, depth


Vector = tuple[float, float, float]


@numba.njit(cache=True, inline="always")
def _from(origin: np.ndarray, point: np.ndarray) -> Vector:
    return point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]


@numba.njit(cache=True, inline="always")
def _volume(a: Vector, b: Vector, c: Vector) -> float:
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0])


@numba.njit(cache=True)
def _on_faces(vertices: np.ndarray, faces: np.ndarray, hit_faces: np.ndarray, weights: np.ndarray) -> np.ndarray:
    points = np.zeros((len(hit_faces), 3))
    for n, face in enumerate(hit_faces):
        for corner in range(3):
            for k in range(3):
                points[n, k] += weights[n, corner] * vertices[faces[face, corner], k]
    return points
