"""Quick pictures of actors without Blender: parallel rays, one light and its shadow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from rich.progress import track

from omniflow.geometry.mesh import Mesh, join
from omniflow.geometry.raycast import Caster
from omniflow.motion.performance import Performance
from omniflow.motion.poses import SKELETON_LINES
from omniflow.motion.rotations import unit
from omniflow.people.actor import Actor
from omniflow.people.template import vertex_normals
from omniflow.viewer.sheets import arrange, captioned, spread

SIDE, ABOVE = (65.0, 8.0), (25.0, 68.0)  # degrees round from the actor's front toward their left, and up
_WALL, _TILES = 0.72, np.array([0.5, 0.55])
_LEFT, _RIGHT, _MIDDLE = (214, 96, 24), (36, 104, 196), (50, 50, 50)


@dataclass(frozen=True, eq=False)
class Shot:
    centre: np.ndarray
    span: float  # metres that the picture's height covers
    view: tuple[float, float] = SIDE
    height: int = 240
    width: int = 240

    @property
    def axes(self) -> np.ndarray:
        """Rows: right, down, forward."""
        around, up = np.radians(self.view)
        right = np.array([np.cos(around), np.sin(around), 0])
        forward = -np.array([np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up)])
        return np.array([right, np.cross(forward, right), forward])

    def project(self, points: np.ndarray) -> np.ndarray:
        return (points - self.centre) @ self.axes[:2].T * self.height / self.span + (self.width / 2, self.height / 2)


def draw(meshes: Sequence[Mesh], shot: Shot) -> np.ndarray:
    """An RGB picture of meshes on a floor of half-metre tiles."""
    rows, columns = 2 * shot.height, 2 * shot.width  # four rays a pixel
    right, down, forward = shot.axes
    y, x = (np.mgrid[:rows, :columns].reshape(2, -1, 1) - [[[rows / 2]], [[columns / 2]]]) * shot.span / rows
    origins = shot.centre + x * right + y * down - 10 * forward
    depth = origins[:, 2] / max(-forward[2], 1e-6)
    on_floor = (depth > 0) & (depth < 14)
    points = origins + np.minimum(depth, 14)[:, None] * forward
    albedo = (
        np.where(on_floor, _TILES[np.floor(2 * points[:, :2]).sum(1).astype(int) % 2], _WALL).repeat(3).reshape(-1, 3)
    )
    light = np.ones(len(origins))
    if meshes:
        mesh, sun = join(meshes), unit(-0.6 * forward - 0.4 * right + (0, 0, 0.8))
        caster = Caster(mesh.vertices, mesh.faces)
        hits = caster.first_hits(origins, np.tile(forward, (len(origins), 1)), np.where(on_floor, depth, 30))
        hit = hits.face >= 0
        faces, shares = hits.face[hit], np.c_[1 - hits.u - hits.v, hits.u, hits.v][hit, :, None]
        normals = unit((vertex_normals(mesh.vertices, mesh.faces)[mesh.faces[faces]] * shares).sum(1))
        normals *= -np.sign(normals @ forward)[:, None]
        points[hit] = origins[hit] + hits.distance[hit, None] * forward + 0.004 * normals
        albedo[hit] = _albedo(mesh, faces, (mesh.uv[faces] * shares).sum(1))
        sunny = ~caster.blocked(points, np.tile(sun, (len(points), 1)), 10)
        light = 0.7 + 0.3 * sunny
        light[hit] = 0.42 + 0.18 * normals[:, 2] + 0.75 * np.maximum(normals @ sun, 0) * sunny[hit]
    linear = cv2.resize((albedo * light[:, None]).reshape(rows, columns, 3), (shot.width, shot.height))
    return (255 * linear.clip(0, 1) ** (1 / 2.2)).astype(np.uint8)


def posed_meshes(actor: Actor, frame: int) -> list[Mesh]:
    return [replace(mover.mesh, vertices=mover.vertices(frame)) for mover in (actor.body, *actor.props)]


def draw_actor(actor: Actor, frame: int, view: tuple[float, float], size: int) -> np.ndarray:
    return draw(posed_meshes(actor, frame), _shot_of(actor.keypoints(frame), view, size))


def draw_source(performance: Performance, frame: int, size: int) -> np.ndarray:
    """The motion's own skeleton: left limbs orange, right limbs blue."""
    points = performance.skeleton[frame]
    shot = _shot_of(points, SIDE, size)
    picture, pixels = draw([], shot), (16 * shot.project(points)).astype(int).tolist()
    for start, end in SKELETON_LINES:
        colour = _MIDDLE if end < 3 else (_LEFT, _RIGHT)[(end - 3) // 4 % 2]
        cv2.line(picture, pixels[start], pixels[end], colour, max(size // 100, 1), cv2.LINE_AA, shift=4)
    return picture


def actor_sheet(actor: Actor, source: Performance, size: int) -> np.ndarray:
    """Frames from left to right. Rows: the source skeleton, the actor from the side, and from above."""
    frames = spread(actor.frames, 6)
    rows = [[draw_source(source, frame, size) for frame in frames]]
    rows += [[draw_actor(actor, frame, view, size) for frame in frames] for view in (SIDE, ABOVE)]
    titles = [actor.record.source, *(f"frame {frame}" for frame in frames[1:])]
    return arrange([list(map(captioned, rows[0], titles)), *rows[1:]], gap=2)


def actions_sheet(actors: Sequence[Actor], size: int) -> np.ndarray:
    """For each actor: the action's start, the pose least like either end, and its end; then that pose from above."""
    strips = []
    for actor in actors:
        record = actor.record
        poses = np.array([actor.keypoints(frame) for frame in range(record.start, record.end + 1)])
        poses[..., :2] -= poses[:, 11:12, :2]
        middle = record.start + int(np.abs(poses - poses[[0, -1], None]).sum((2, 3)).min(0).argmax())
        views = ((record.start, SIDE), (middle, SIDE), (record.end, SIDE), (middle, ABOVE))
        tiles = [draw_actor(actor, frame, view, size) for frame, view in views]
        strips.append(captioned(np.hstack(tiles), f"{record.action}, {record.source}"))
    return arrange([strips[first : first + 2] for first in range(0, len(strips), 2)], gap=2)


def film(actor: Actor, source: Performance, size: int) -> Iterator[np.ndarray]:
    """Every frame: the source skeleton beside the actor, and the actor from above."""
    for frame in track(range(actor.frames), "Drawing", transient=True):
        views = [draw_actor(actor, frame, view, size) for view in (SIDE, ABOVE)]
        yield np.hstack([draw_source(source, frame, size), *views])


def _shot_of(points: np.ndarray, view: tuple[float, float], size: int) -> Shot:
    middle = (points.min(0) + points.max(0)) / 2
    return Shot(np.array([*middle[:2], 0.95 if view[1] < 45 else middle[2]]), 2.3, view, size, size)


def _albedo(mesh: Mesh, faces: np.ndarray, uv: np.ndarray) -> np.ndarray:
    slots = mesh.face_materials[faces]
    albedo = np.array([material.color for material in mesh.materials])[slots]
    for slot, material in enumerate(mesh.materials):
        if material.texture is not None:
            rows, columns = (uv[slots == slot, ::-1] % 1 * material.texture.shape[:2] - 1e-3).astype(int).T
            albedo[slots == slot] *= (material.texture[rows, columns] / 255) ** 2.2
    return albedo
