"""COCO keypoints and their visibility."""

import numpy as np

from omniflow.conventions import HIDDEN, KEYPOINTS, OUTSIDE, SEEN
from omniflow.geometry.raycast import few_first_hits
from omniflow.scene.scene import Moment, Scene
from omniflow.scene.sight import in_view


def label_keypoints(scene: Scene, frame: int, moment: Moment) -> tuple[np.ndarray, np.ndarray]:
    """(P, 17, 3) as x, y and visibility, and (P, 17, 3) in the camera frame."""
    camera = scene.site.camera
    eye = camera.pose[:3, 3]
    points = np.concatenate([actor.keypoints(frame) for actor in scene.actors])
    hits = few_first_hits(moment.vertices, moment.faces, eye, points - eye)

    # Joints lie inside the body: one is seen when the ray's first hit is on that joint's own body part.
    unobstructed = (hits.face < 0).reshape(len(scene.actors), -1)
    first_face = 0
    for person, (actor, faces) in enumerate(zip(scene.actors, hits.face.reshape(unobstructed.shape), strict=True)):
        own = (faces >= first_face) & (faces < first_face + len(actor.face_keypoints))
        parts = actor.face_keypoints[np.where(own, faces - first_face, 0)]
        unobstructed[person] |= own & (parts >> np.arange(len(KEYPOINTS), dtype=np.uint32) & 1).astype(bool)
        first_face += len(actor.face_keypoints)
    first_hits = eye + (points - eye) * hits.distance[:, None]
    seen = unobstructed.ravel() & in_view(camera, scene.site.furnished.caster, first_hits)

    in_camera = camera.from_world(points)
    pixels, inside = camera.locate(in_camera)
    visibility = np.where(inside, np.where(seen, SEEN, HIDDEN), OUTSIDE)
    shape = (len(scene.actors), len(KEYPOINTS), 3)
    in_image = np.c_[pixels, visibility]
    return in_image.astype(np.float32).reshape(shape), in_camera.astype(np.float32).reshape(shape)
