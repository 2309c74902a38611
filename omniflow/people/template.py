"""Measurements on the neutral body, 1.67 m tall. Clothes and hair are designed on it, and so fit every body."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from omniflow.motion.rotations import ramp, unit
from omniflow.people.bodies import Body, body_model

CROTCH, WAIST, KNEE = 0.77, 0.985, 0.45  # heights
ELBOW, WRIST = 0.228, 0.455  # along the arm


@dataclass(frozen=True, eq=False)
class Template:
    body: Body
    neighbour_mean: sparse.csr_matrix  # (V, V)
    arm_share: np.ndarray  # (V,) 0 on the trunk, 1 on an arm
    along_arm: np.ndarray  # (V,) metres from the shoulder
    round_arm: np.ndarray  # (V,) radians from the arm's outer side, 0 to pi
    panel: np.ndarray  # (V, 2): x and z in a garment's front or back panel, laid flat
    backward: np.ndarray  # (V,) above 0 on the back panel
    tree: cKDTree

    def nearest(self, points: np.ndarray) -> sparse.csr_matrix:
        """(N, V): carries values from the vertices to points near them."""
        distances, vertices = self.tree.query(points, k=6)
        shares = 1 / (distances + 0.004) ** 2
        shares /= shares.sum(1, keepdims=True)
        rows = np.arange(0, shares.size + 1, shares.shape[1])
        return sparse.csr_matrix((shares.ravel(), vertices.ravel(), rows), shape=(len(points), self.tree.n))


@cache
def template() -> Template:
    model = body_model()
    body = model.body(model.blend({}))
    edges = sparse.csr_matrix((np.ones(model.faces.size), (model.faces.ravel(), np.roll(model.faces, 1, 1).ravel())))
    neighbour_mean = (sparse.diags(1 / (edges + edges.T).sum(1).A1) @ (edges + edges.T)).tocsr()
    arm_bones = [index for index, name in enumerate(model.bones) if name.endswith(("Arm", "Hand"))]

    shoulder, elbow, wrist = (body.joints[model.bones.index(f"Left{name}")] for name in ("Arm", "ForeArm", "Hand"))
    upper, lower = unit(elbow - shoulder), unit(wrist - elbow)
    from_elbow = np.c_[np.abs(body.vertices[:, 0]), body.vertices[:, 1:]] - elbow
    axis = unit(upper + ramp(from_elbow @ (upper + lower), -0.08, 0.08)[:, None] * (lower - upper))
    past_elbow = (from_elbow * axis).sum(1)
    outer_side = unit(np.cross(upper, lower)) * np.sign(np.cross(upper, lower)[0])
    round_arm = np.arccos(unit(from_elbow - past_elbow[:, None] * axis) @ outer_side)

    normals = smooth_normals(body.vertices, neighbour_mean, rounds=12)
    # Moving a point along its normal unrolls the sides and the shoulders, which a plain front view would squeeze.
    panel = body.vertices[:, [0, 2]] + 0.045 * normals[:, [0, 2]] ** 3 * ramp(
        body.vertices[:, 2:], (-1, 1.26), (0, 1.34)
    )
    arm_share = model.weights[:, arm_bones].sum(1)
    tree = cKDTree(body.vertices)
    return Template(body, neighbour_mean, arm_share, ELBOW + past_elbow, round_arm, panel, normals[:, 1], tree)


def smooth_normals(vertices: np.ndarray, neighbour_mean: sparse.csr_matrix, rounds: int) -> np.ndarray:
    normals = vertex_normals(vertices, body_model().faces)
    for _ in range(rounds):
        normals = neighbour_mean @ normals
    return unit(normals)


def vertex_normals(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    a, b, c = vertices[faces.T]
    areas = np.cross(b - a, c - a).T
    return unit(np.stack([np.bincount(faces.ravel(), np.repeat(area, 3), len(vertices)) for area in areas], axis=1))
