"""The labels of the empty room."""

from dataclasses import dataclass

import numpy as np

from omniflow.records import FIRST_ROOM_ID, Backdrop
from omniflow.scene.site import Site


@dataclass(frozen=True, eq=False)
class RoomView:
    backdrop: Backdrop
    faces: np.ndarray  # (H, W): the room's face that each pixel shows, or -1


def view_room(site: Site) -> RoomView:
    camera = site.camera
    faces = np.full(camera.valid.shape, -1, np.int32)
    depth = np.zeros(camera.valid.shape, np.float32)
    for top in range(0, camera.height, 32):  # in bands, whose temporaries stay in the processor's cache
        rows = slice(top, top + 32)
        valid = camera.valid[rows]
        directions = camera.rays[rows].reshape(-1, 3).compress(valid.ravel(), 0) @ camera.pose[:3, :3].T
        hits = site.furnished.caster.first_hits(camera.pose[:3, 3], directions)
        faces[rows][valid] = hits.face
        depth[rows][valid] = np.where(hits.face < 0, 0, hits.distance)
    ids = np.append(site.furnished.face_items + FIRST_ROOM_ID, 0).astype(np.uint16)
    return RoomView(Backdrop(depth, ids[faces]), faces)
