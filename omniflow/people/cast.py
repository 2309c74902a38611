"""Casts one person for a clip: an avatar, a performance and the props that go with it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from omniflow.config.avatars import AvatarSettings
from omniflow.conventions import Split
from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material
from omniflow.geometry.mover import Mover, skinning_matrix
from omniflow.motion.performance import Performance
from omniflow.motion.retarget import Rig, retarget
from omniflow.people.actor import Actor
from omniflow.people.avatar import make_avatar
from omniflow.people.bodies import body_model
from omniflow.seeding import stream

if TYPE_CHECKING:
    from omniflow.motion.library import MotionLibrary


def make_actor(
    library: "MotionLibrary",
    settings: AvatarSettings,
    action: str,
    split: Split,
    rng: np.random.Generator,
    frames: int,
    fps: float,
    exact: bool = False,
) -> Actor:
    seed = int(rng.integers(2**63))
    return cast(library.perform(action, split, rng, frames, fps, exact=exact), settings, split, seed)


def cast(performance: Performance, settings: AvatarSettings, split: Split, seed: int) -> Actor:
    """The split is part of an avatar's seed, so no two splits share one."""
    model, record = body_model(), performance.record
    avatar = make_avatar(settings, stream(seed, split, "avatar"), elderly=record.action == "walk_old_man")
    rig = Rig(model.bones, model.parents, avatar.body.joints)
    body = Mover(
        "person", avatar.mesh, avatar.weights, retarget(performance, rig, avatar.mesh.vertices, avatar.weights)
    )
    return Actor(
        record=replace(record, avatar=f"{split}-{seed:016x}", details=record.details | avatar.details),
        body=body,
        props=(),
        keypoint_skin=skinning_matrix(avatar.body.keypoints, model.keypoint_weights),
        face_keypoints=avatar.face_keypoints,
    )


def make_spare_prop(rng: np.random.Generator, frames: int) -> Mover:
    mesh = shapes.box(rng.uniform(0.3, 0.5, 3), Material((0.4, 0.27, 0.14)))
    return Mover("box", mesh, np.ones((len(mesh.vertices), 1)), np.tile(np.eye(4), (frames, 1, 1, 1)))
