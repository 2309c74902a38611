"""Where a room's camera hangs and where it looks."""

from itertools import product

import numpy as np
import shapely
from scipy.spatial.transform import Rotation

from omniflow.camera import Camera
from omniflow.config.generate import Config
from omniflow.errors import InputError
from omniflow.geometry.mesh import transform_points
from omniflow.geometry.raycast import Caster
from omniflow.rooms.room import Room
from omniflow.scene.floor import FloorMap
from omniflow.scene.sight import in_view

_LOOKING_DOWN = np.diag([1.0, -1.0, -1.0])
_TRIES = 40
_ENOUGH_IN_VIEW = 0.8
# Where someone who wipes the window stands, in its frame.
_AT_WINDOW = np.array(list(product((-0.4, 0.4), (0.3, 0.8), (0.6, 1.1, 1.6))))
_CLEAR_OF_WINDOW = 0.9  # m


def mount_camera(
    config: Config, lens: Camera, room: Room, obstacles: Caster, floor: FloorMap, rng: np.random.Generator
) -> tuple[Camera, np.ndarray]:
    """The first drawn camera that sees the window and most of the free floor, or else the best; and its aim."""
    fixed = config.placement
    spots = floor.sample(rng, 64, clearance=0.3)
    if not len(spots):
        raise InputError(f"rooms: the {room.template} room is too small: it has no free floor for a person")
    if fixed.position and not (
        shapely.contains_xy(room.outline, *fixed.position[:2]) and 0 < fixed.position[2] < room.height
    ):
        x0, y0, x1, y1 = room.outline.bounds
        raise InputError(
            f"placement.position: {list(fixed.position)} is outside the room (x {x0:.2f} to {x1:.2f}, "
            f"y {y0:.2f} to {y1:.2f}, z 0 to {room.height:.2f}); fix the room with rooms.size"
        )
    chests = np.c_[spots, np.full(len(spots), 1.0)]
    aim = chests[floor.clearance(chests[:16]).argmax()]
    at_window = transform_points(room.windows[0].frame, _AT_WINDOW) if room.windows else chests

    best_score, best = -np.inf, lens
    for _ in range(_TRIES):
        position, tilt, heading, roll = _MOUNTS[config.mount](room, floor, aim, rng)
        if fixed.position:
            position = np.array(fixed.position)
            if config.mount != "ceiling":
                tilt, heading = _aimed(position, aim)
        drawn_or_fixed = ((heading, fixed.heading), (tilt, fixed.tilt), (roll, fixed.roll))
        camera = lens.posed(_pose(position, *(drawn if given is None else given for drawn, given in drawn_or_fixed)))
        score = min(in_view(camera, obstacles, points).mean() for points in (chests, at_window))
        in_the_way = bool(room.windows) and np.linalg.norm(at_window - position, axis=1).min() < _CLEAR_OF_WINDOW
        score -= in_the_way + _is_cramped(camera, obstacles)
        if score > best_score:
            best_score, best = score, camera
        if score >= _ENOUGH_IN_VIEW:
            break
    return best, aim


Draw = tuple[np.ndarray, float, float, float]  # position, then tilt, heading and roll in degrees


def _ceiling(room: Room, floor: FloorMap, aim: np.ndarray, rng: np.random.Generator) -> Draw:
    area = room.outline if room.camera_floor.is_empty else room.camera_floor
    x0, y0, x1, y1 = area.bounds
    # Installers favour the middle of a room.
    spots = (x0, y0) + rng.beta(3, 3, (256, 2)) * (x1 - x0, y1 - y0)
    spot = np.r_[spots[shapely.contains_xy(area, *spots.T)], area.representative_point().coords][0]
    height = room.height - rng.uniform(0.06, min(0.25, max(0.07, room.height - 2.35)))
    heading = rng.uniform(0, 360)
    return np.array([*spot, height]), min(abs(rng.normal(0, 3)), 8), heading, rng.uniform(0, 360)


def _wall(room: Room, floor: FloorMap, aim: np.ndarray, rng: np.random.Generator) -> Draw:
    spot = room.outline.buffer(-0.15).boundary.interpolate(rng.uniform(), normalized=True)
    position = np.array([spot.x, spot.y, room.height - rng.uniform(0.2, 0.6)])
    tilt, heading = _aimed(position, aim)
    return position, tilt + rng.uniform(-15, 5), heading + rng.uniform(-10, 10), rng.normal(0, 2)


def _free(room: Room, floor: FloorMap, aim: np.ndarray, rng: np.random.Generator) -> Draw:
    spots = floor.sample(rng, 32)
    spot = spots[np.abs(np.linalg.norm(spots - aim[:2], axis=1) - rng.uniform(1.8, 3.0)).argmin()]
    position = np.array([*spot, rng.uniform(0.9, 2.0)])
    return position, *_aimed(position, aim), rng.normal(0, 5)


_MOUNTS = {"ceiling": _ceiling, "wall": _wall, "free": _free}


def _aimed(position: np.ndarray, aim: np.ndarray) -> tuple[float, float]:
    x, y, z = aim - position
    return np.degrees(np.arctan2(np.hypot(x, y), -z)), np.degrees(np.arctan2(-x, y))


def _pose(position: np.ndarray, heading: float, tilt: float, roll: float) -> np.ndarray:
    pose = np.eye(4)
    # Looking down, the optical axis is -Z.
    pose[:3, :3] = Rotation.from_euler("ZXZ", [heading, tilt, -roll], degrees=True).as_matrix() @ _LOOKING_DOWN
    pose[:3, 3] = position
    return pose


def _is_cramped(camera: Camera, obstacles: Caster) -> bool:
    """Whether something stands close in front of the lens."""
    around = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    cone = np.concatenate([np.c_[np.cos(around) * r, np.sin(around) * r, np.full(12, 0.5)] for r in (0.1, 0.4)])
    return bool(obstacles.blocked(camera.pose[:3, 3], cone @ camera.pose[:3, :3].T).any())
