"""Scenes of boxes, whose right labels are known."""

from dataclasses import replace

import numpy as np
import shapely

from omniflow.camera import make_camera
from omniflow.config.generate import Config
from omniflow.config.lens import LensSettings
from omniflow.geometry import shapes
from omniflow.geometry.lights import Panel
from omniflow.geometry.mesh import Item, Material, placement
from omniflow.geometry.mover import Mover, skinning_matrix
from omniflow.labels.backdrop import view_room
from omniflow.labels.frames import label_frames
from omniflow.people.actor import Actor
from omniflow.records import ClipRecord, PersonRecord
from omniflow.rooms.room import Room
from omniflow.scene.scene import Scene
from omniflow.scene.site import Furnished, Site

GREY = Material((0.5, 0.5, 0.5))
EYE_HEIGHT = 3.0
PANEL = Panel(np.array([1.5, 0.5, 3.1]), np.array([0, 0.5, 0]), np.array([0.5, 0, 0]), (30, 30, 30))


def ceiling_camera(size=96, **lens):
    """Looks straight down from above the origin: image right is +X and image down is -Y."""
    pose = np.diag([1.0, -1, -1, 1])
    pose[2, 3] = EYE_HEIGHT
    return make_camera(Config(size=size, lens=LensSettings(**lens))).posed(pose)


def block(size, at=(0, 0, 0), material=GREY):
    return shapes.box(size, material, at, bevel=0)


def toy_site(camera, furniture=(), lights=(PANEL,), material=GREY):
    shell = Item("shell", "wall", shapes.inside_out(block((6, 6, 3.2), material=material)))
    items = (shell, *(Item("table", "table", mesh) for mesh in furniture))
    outline = shapely.box(-3, -3, 3, 3)
    return Site(0, Furnished(Room("toy", "ceiling", 3.2, outline, outline, outline, (), items, lights)), camera)


def toy_actor(mesh, path, keypoints=None):
    """A rigid body that visits the (x, y, z) of `path`. Every face belongs to every keypoint."""
    transforms = np.array([placement(*spot) for spot in path])[:, None]
    body = Mover("person", mesh, np.ones((len(mesh.vertices), 1)), transforms)
    keypoints = np.tile(mesh.vertices.mean(0), (17, 1)) if keypoints is None else keypoints
    record = PersonRecord("walk", "toy", "toy", 0, 0, len(path) - 1)
    parts = np.full(len(mesh.faces), 2**17 - 1, np.uint32)
    return Actor(record, body, (), skinning_matrix(keypoints, np.ones((17, 1))), parts)


def toy_scene(site, *actors):
    people = tuple(actor.record for actor in actors)
    return Scene(site, actors, ClipRecord(0, "train", 0, 24.0, actors[0].frames, 0, people, ()))


def labelled(scene):
    backdrop = view_room(scene.site).backdrop
    return backdrop, list(label_frames(scene, backdrop, flow=True))


def dense(scene, labels, values):
    """Values of the movers' pixels, as an image that is 0 elsewhere."""
    camera = scene.site.camera
    image = np.zeros((camera.height * camera.width, *values.shape[1:]), values.dtype)
    image[labels.pixels] = values
    return image.reshape(camera.height, camera.width, *values.shape[1:])


def in_toy_room(scene, camera):
    """A planned scene's first person, starting near the middle of the toy room."""
    actor = scene.actors[0]
    x, y, _ = actor.keypoints(0).mean(0)
    return toy_scene(toy_site(camera), replace(actor, props=()).placed(placement(0.9 - x, 0.5 - y)))
