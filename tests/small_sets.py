"""Small data sets whose labels and pictures agree exactly, made without Blender.

People are textured balls strung along a walking skeleton, in a box room under a ceiling fisheye.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from omniflow.camera import make_camera
from omniflow.config.generate import Config
from omniflow.config.storage import StorageSettings
from omniflow.conventions import CLASSES, HIDDEN, KEYPOINT_LIMBS, MODALITIES, OUTSIDE, SEEN, SPLITS
from omniflow.dataset.layout import clip_folder
from omniflow.dataset.manifest import write_manifest
from omniflow.dataset.writer import ClipWriter, RealClipWriter
from omniflow.records import FIRST_ROOM_ID, Backdrop, ClipRecord, FrameLabels, PersonRecord, SparseFlow

ACTIONS = ("walk", "drinking", "fall_on_face")
HEIGHT, HALF_ROOM, RADIUS, FPS = 2.5, 3.0, 0.11, 24.0
# fmt: off
STANDING = np.array([  # facing -Y, so the person's left is +X
    (0, -.08, 1.6), (.03, -.06, 1.64), (-.03, -.06, 1.64), (.07, 0, 1.62), (-.07, 0, 1.62), (.2, 0, 1.4),
    (-.2, 0, 1.4), (.3, 0, 1.15), (-.3, 0, 1.15), (.35, -.1, .92), (-.35, -.1, .92), (.1, 0, .9), (-.1, 0, .9),
    (.12, 0, .5), (-.12, 0, .5), (.12, 0, .12), (-.12, 0, .12),
])
# fmt: on
SWING = np.array([0, 0, 0, 0, 0, 0, 0, -0.1, 0.1, -0.2, 0.2, 0, 0, 0.1, -0.1, 0.2, -0.2])


def ceiling_camera(size=96):
    pose = np.diag([1.0, -1.0, -1.0, 1.0])
    pose[2, 3] = HEIGHT
    return make_camera(Config(size=size)).posed(pose)


def _texture(points, frequency):
    return 128 + 90 * np.sin(frequency * points @ np.array([[1, 0.4, -0.7], [0.5, -1, 0.6], [0.3, 0.8, 1]]))


def empty_room(camera):
    """The backdrop, and its picture."""
    rays = camera.rays @ camera.pose[:3, :3].T
    reach = np.array([HALF_ROOM, HALF_ROOM, HEIGHT]) / np.maximum(np.abs(rays), 1e-9)
    depth = np.where(camera.valid, reach.min(-1), 0)
    instances = np.where(camera.valid, FIRST_ROOM_ID + (reach.argmin(-1) != 2), 0)
    picture = (96 + 0.4 * _texture(rays * depth[..., None], 2)) * camera.valid[..., None]
    return Backdrop(depth.astype(np.float32), instances.astype(np.uint16)), picture.astype(np.uint8)


def _joints(camera, index, people, frame):
    """(P, 17, 3) in the camera frame."""
    joints = np.tile(STANDING, (people, 1, 1))
    joints[..., 1] += SWING * np.sin(0.5 * frame + index)
    angles = index + 2.1 * np.arange(people)
    joints[..., 0] += 1.1 * np.cos(angles)[:, None]
    joints[..., 1] += 1.1 * np.sin(angles)[:, None] + 0.8 * np.sin(0.3 - 0.08 * frame)
    return (joints - camera.pose[:3, 3]) @ camera.pose[:3, :3]


def _balls(joints):
    return np.concatenate([joints, joints[:, np.array(KEYPOINT_LIMBS[:12])].mean(2)], axis=1)


def _first_hit(rays, balls):
    """The distance along each ray (infinite on a miss), and the ball that is hit."""
    centres = balls.reshape(-1, 3)
    along = rays @ centres.T
    inside = RADIUS**2 - (centres**2).sum(1) + along**2
    distances = np.where((inside > 0) & (along > 0), along - np.sqrt(np.maximum(inside, 0)), np.inf)
    return distances.min(-1), distances.argmin(-1)


def _unit(points):
    return points / np.linalg.norm(points, axis=-1, keepdims=True)


def small_frames(camera, plate, index=0, people=1, frames=4):
    """Yields each frame's labels and picture."""
    for frame in range(frames):
        joints = _joints(camera, index, people, frame)
        balls = _balls(joints)
        rays = camera.rays.reshape(-1, 3)
        near = np.flatnonzero(camera.valid.ravel() & ((rays @ _unit(joints.mean(1)).T).max(1) > 0.7))
        depth, ball = _first_hit(rays[near], balls)
        pixels, depth, ball = (each[np.isfinite(depth)] for each in (near, depth, ball))
        on_ball = rays[pixels] * depth[:, None] - balls.reshape(-1, 3)[ball]
        places = np.stack(np.divmod(pixels, camera.width)[::-1], -1)

        flows = []
        for other in (frame + 1, frame - 1):
            moved_balls = _balls(_joints(camera, index, people, other))
            moved = moved_balls.reshape(-1, 3)[ball] + on_ball
            hidden = _first_hit(_unit(moved), moved_balls)[0] < np.linalg.norm(moved, axis=-1) - 1e-4
            flow = SparseFlow((camera.project(moved) - places).astype(np.float32), hidden | ~camera.sees(moved))
            flows.append(flow if 0 <= other < frames else None)

        instances = (1 + ball // balls.shape[1]).astype(np.uint16)
        boxes = np.zeros((people, 4), np.int32)
        for person in np.unique(instances):
            own = places[instances == person]
            boxes[person - 1] = (*own.min(0), *(np.ptp(own, axis=0) + 1))
        in_front = np.linalg.norm(joints, axis=-1) - _first_hit(_unit(joints), balls)[0]
        visibility = np.where(camera.sees(joints), np.where(in_front < 1.5 * RADIUS, SEEN, HIDDEN), OUTSIDE)
        keypoints = np.concatenate([camera.project(joints), visibility[..., None]], -1).astype(np.float32)
        picture = plate.copy()
        picture.reshape(-1, 3)[pixels] = _texture(on_ball + ball[:, None] * 0.02, 14)
        depth, joints = depth.astype(np.float32), joints.astype(np.float32)
        yield FrameLabels(pixels, instances, depth, *flows, boxes, keypoints, joints), picture


def small_record(index=0, people=1, frames=4, clips_per_room=2, actions=ACTIONS):
    """Rooms take the splits in turn, and clips the actions."""
    room = index // clips_per_room
    split = SPLITS[room % 3]
    cast = []
    for person in range(people):
        action = actions[(index + person) % len(actions)]
        name = f"{split}-{action}"
        timing = {"start": 0, "key": frames // 2, "end": frames - 1}
        cast.append(PersonRecord(action, name, f"{split}-performer", take=name, avatar=f"{index}-{person}", **timing))
    classes = [0] * FIRST_ROOM_ID + [CLASSES.index("floor"), CLASSES.index("wall")]
    classes[1 : people + 1] = [CLASSES.index("person")] * people
    return ClipRecord(index, split, 0, FPS, frames, room, tuple(cast), tuple(classes))


def write_small_set(
    root, clips=3, frames=4, size=96, people=1, modalities=MODALITIES, storage=None, camera=None, **record_options
):
    """`frames` is one length or one for each clip. `record_options` are `clips_per_room` and `actions`."""
    camera = camera or ceiling_camera(size)
    backdrop, plate = empty_room(camera)
    write_manifest(root, {"clips": clips, "config": {}, "identity": {}})
    for index, length in enumerate(np.broadcast_to(frames, clips).tolist()):
        record = small_record(index, people, length, **record_options)
        writer = ClipWriter(
            clip_folder(root, index), record, camera, backdrop, modalities, storage or StorageSettings()
        )
        for labels, picture in small_frames(camera, plate, index, people, length):
            writer.add(labels, picture, None)
        writer.close()
    return Path(root)


def write_real_set(root, clips=2, frames=4, size=96):
    """Like imported footage: pictures, dense noisy forward flow, and 2D keypoints in the even frames."""
    camera = ceiling_camera(size)
    _, plate = empty_room(camera)
    write_manifest(root, {"clips": clips, "config": {}, "identity": {}})
    for index in range(clips):
        record = small_record(index, frames=frames)
        record = replace(record, seed=None, instance_classes=(), people=(replace(record.people[0], avatar=""),))
        modalities = ("rgb", "flow", "keypoints")
        writer = RealClipWriter(clip_folder(root, index), record, camera, modalities, StorageSettings())
        for frame, (labels, picture) in enumerate(small_frames(camera, plate, index, 1, frames)):
            flow = np.random.default_rng(frame).normal(0, 0.05, (size, size, 2)).astype(np.float32)
            if labels.forward:
                flow.reshape(-1, 2)[labels.pixels] += labels.forward.vectors
            writer.add(picture, flow, None if frame % 2 else labels.keypoints)
        writer.close()
    return Path(root)
