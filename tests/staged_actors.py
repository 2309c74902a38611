"""Actors for tests, and measures of how well they meet their props."""

from functools import cache

import numpy as np
import trimesh

from omniflow.config.generate import Config
from omniflow.geometry.raycast import Caster
from omniflow.motion.library import MotionLibrary
from omniflow.people.bodies import body_model
from omniflow.people.cast import make_actor

DIRECTIONS = np.concatenate([np.eye(3), -np.eye(3)])


@cache
def library(action, motion="builtin"):
    return MotionLibrary(Config(motion=(str(motion),), actions=(action,)), check=False)


def actor(action, seed, motion="builtin", frames=60, fps=24.0, **avatars):
    split = ("train", "test", "train", "val")[seed % 4]
    settings = Config(avatars=avatars).avatars
    return make_actor(library(action, motion), settings, action, split, np.random.default_rng(seed), frames, fps)


def depths_inside(points, mover, frame):
    """How far each point is inside the mover: 0 unless every axis leads out through the back of a face."""
    vertices, faces = mover.vertices(frame), mover.mesh.faces
    a, b, c = vertices[faces.T]
    normals, caster = np.cross(b - a, c - a), Caster(vertices, faces)
    depths = np.full(len(points), np.inf)
    for direction in DIRECTIONS:
        hits = caster.first_hits(points, np.tile(direction, (len(points), 1)))
        depths = np.minimum(depths, np.where((hits.face >= 0) & (normals[hits.face] @ direction > 0), hits.distance, 0))
    return depths


def part(mover, *bones):
    """The vertices that mostly follow these bones."""
    return mover.weights[:, [body_model().bones.index(bone) for bone in bones]].sum(1) > 0.6


def gap(points, mover, frame):
    """The least distance from the points to the mover's surface."""
    triangles, points = mover.vertices(frame)[mover.mesh.faces], points[::8]
    points = np.repeat(points, len(triangles), axis=0)
    nearest = trimesh.triangles.closest_point(np.resize(triangles, (len(points), 3, 3)), points)
    return np.linalg.norm(nearest - points, axis=1).min()


def samples(mover, frame):
    return trimesh.sample.sample_surface(trimesh.Trimesh(mover.vertices(frame), mover.mesh.faces), 500, seed=0)[0]
