"""Casts one person for a clip: an avatar, a performance and the props that go with it."""

from dataclasses import replace

import numpy as np

from omniflow.config.avatars import AvatarSettings
from omniflow.config.generate import Config
from omniflow.conventions import SPLITS, Split
from omniflow.geometry.mover import Mover, skinning_matrix
from omniflow.motion.library import MotionLibrary
from omniflow.motion.performance import Performance
from omniflow.motion.retarget import Rig, retarget
from omniflow.people.actor import Actor
from omniflow.people.avatar import make_avatar
from omniflow.people.bodies import body_model
from omniflow.people.props.figure import Figure
from omniflow.people.props.staging import grips, stage
from omniflow.seeding import stream


def make_actor(
    library: MotionLibrary,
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
    avatar = make_avatar(settings, stream(seed, split, "avatar"), record.action == "walk_old_man", grips(performance))
    rig = Rig(model.bones, model.parents, avatar.body.joints)
    figure = Figure(avatar, performance, retarget(performance, rig, avatar.mesh.vertices, avatar.weights))
    staging = stage(figure, stream(seed, split, "props"))
    return Actor(
        record=replace(record, avatar=f"{split}-{seed:016x}", details=record.details | avatar.details),
        body=Mover("person", avatar.mesh, avatar.weights, figure.transforms),
        props=staging.props,
        keypoint_skin=skinning_matrix(avatar.body.keypoints, model.keypoint_weights),
        face_keypoints=avatar.face_keypoints,
        window=staging.window,
    )


def cast_each_action(config: Config) -> list[Actor]:
    """One actor for each action, to look at. Each comes from the first split that has a captured take, if any has."""
    library, actors = MotionLibrary(config, check=False), []
    for action in dict.fromkeys(action for split in SPLITS for action in library.actions(split)):
        captured = {split for name, _, split in library.labels if name == action}
        split = next(
            split for split in SPLITS if split in captured or (not captured and action in library.actions(split))
        )
        rng = stream(config.seed, "preview", action)
        actors.append(make_actor(library, config.avatars, action, split, rng, config.frames, config.fps))
    return actors
