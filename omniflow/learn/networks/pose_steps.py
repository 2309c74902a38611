"""The pipeline steps of keypoint networks."""

from dataclasses import replace

import numpy as np
from mmaction.registry import TRANSFORMS
from pydantic import Field

from omniflow.conventions import KEYPOINTS, OTHER_SIDE, Modality
from omniflow.learn.networks.steps import Results, Step, Unseen

JOINTS = len(KEYPOINTS)
_FACE, _SHOULDERS, _HIPS = slice(0, 5), slice(5, 7), slice(11, 13)
# Each joint hangs from an earlier point: 17 is the middle of the hips, 18 of the shoulders, and 19 of the face.
_PARENTS = np.array([19, 19, 19, 19, 19, 18, 18, 5, 6, 7, 8, 17, 17, 11, 12, 13, 14, 17, 17, 18])
_POINTS = np.vstack([np.eye(JOINTS), *(np.eye(JOINTS)[part].mean(axis=0) for part in (_HIPS, _SHOULDERS, _FACE))])
_BONES = _POINTS - _POINTS[_PARENTS]
_CHAINS = np.linalg.inv(np.eye(20) - np.eye(20)[_PARENTS] * (np.arange(20) != 17)[:, None])[:JOINTS]
_ALIKE = np.array([0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9])  # bones that grow together


@TRANSFORMS.register_module()
class Restage(Step):
    """Training: lets another body perform the clip at another spot, and projects its 3D joints anew.

    The camera keeps its tilt and about its height, so ceiling views stay ceiling views. Clips without 3D joints pass.
    """

    heading: float = Field(180.0, ge=0, le=180)  # degrees
    place: float = Field(0.4, ge=0, le=5)  # metres across the floor, as a standard deviation
    height: float = Field(0.25, ge=0, le=2)  # metres up or down
    bones: float = Field(0.15, ge=0, le=0.9)  # a share of each bone's length
    posture: float = Field(0.08, ge=0, le=1)  # radians by which each bone is bent, as a standard deviation
    reach: float = Field(0.2, ge=0, le=0.9)  # a share of each bone's swing
    hips: float = Field(0.25, ge=0, le=0.9)  # how far up the trunk the hips may slide: skeleton formats differ

    def __call__(self, results: Results) -> Results:
        subject, rng = results["subject"], results["rng"]
        if not rng or (joints := results["example"].keypoints_3d) is None:
            return results
        turn, lens = subject.camera.pose[:3, :3], subject.camera.pose[:3, 3]
        known = joints.any(axis=(1, 2))
        if not known.any():
            return results
        body = self._rebuilt(joints[known] @ turn.T + lens, rng)
        angle = np.radians(rng.uniform(-self.heading, self.heading))
        spin = np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]])
        middle = np.einsum("tjk->k", body) / (len(body) * JOINTS)
        move = np.append(rng.normal(0, self.place, 2), rng.uniform(-self.height, self.height))
        pixels, seen = subject.camera.locate(((body - middle) @ spin.T + middle + move - lens) @ turn)
        if seen.mean() < 0.5:
            return results
        keypoints = np.zeros_like(subject.keypoints)
        keypoints[known] = np.dstack([pixels, seen])
        return results | {"subject": replace(subject, keypoints=keypoints)}

    def _rebuilt(self, joints: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        bones = _BONES @ joints
        lengths = _lengths(bones)
        usual = bones.mean(axis=0)
        bones += (bones - usual) * rng.uniform(-self.reach, self.reach, 10)[_ALIKE, None]
        bones += lengths * rng.normal(0, self.posture, (20, 3))
        grown = lengths * (1 + rng.uniform(-self.bones, self.bones, 10))[_ALIKE, None]
        bones *= grown / np.maximum(_lengths(bones), 1e-9)
        body = _POINTS[17:18] @ joints + _CHAINS @ bones
        body[:, _HIPS] += bones[:, 18:19] * max(0, rng.uniform(-self.hips, self.hips))
        body[..., 2] += (joints[..., 2].min(axis=1) - body[..., 2].min(axis=1))[:, None]  # back onto the floor
        return body


def _lengths(vectors: np.ndarray) -> np.ndarray:
    """NumPy sums along so short an axis several times slower than it multiplies."""
    return np.sqrt(np.square(vectors) @ np.ones((3, 1)))


@TRANSFORMS.register_module()
class DisturbKeypoints(Step):
    """Training: the faults of a pose estimator. Each clip draws its own strength, up to these."""

    jitter: float = Field(0.02, ge=0, le=1)  # from frame to frame, as a share of the person's extent
    drift: float = Field(0.03, ge=0, le=1)  # slow errors, likewise
    dropout: float = Field(0.15, ge=0, le=1)  # the share of joints that are lost, in runs
    faceless: float = Field(0.15, ge=0, le=1)  # the share of clips with no face
    swapped: float = Field(0.05, ge=0, le=1)  # the share of clips with left and right confused

    def __call__(self, results: Results) -> Results:
        subject, rng = results["subject"], results["rng"]
        if not rng:
            return results
        keypoints, count = subject.keypoints.copy(), len(subject)
        found = keypoints[keypoints[..., 2].argmax(axis=0)[5]]
        if (found[:, 2] > 0).sum() < 2:
            return results
        extent = np.ptp(found[found[:, 2] > 0, :2], axis=0).max()
        knots = int(count / subject.fps * 2) + 2  # slow errors change about twice a second
        ramps = np.maximum(1 - np.abs(np.linspace(0, knots - 1, count)[:, None] - np.arange(knots)), 0)
        drift = (ramps @ rng.standard_normal((knots, JOINTS * 2))).reshape(count, JOINTS, 2)
        jitter, slow, lost = rng.random(3) * [self.jitter, self.drift, self.dropout]
        keypoints[..., :2] += extent * (jitter * rng.standard_normal(drift.shape) + slow * drift)
        keypoints[..., 2] *= (rng.random((knots, JOINTS)) >= lost)[ramps.argmax(axis=1)]
        keypoints[:, _FACE, 2] *= rng.random() >= self.faceless
        if rng.random() < self.swapped:
            keypoints = keypoints[:, OTHER_SIDE]
        if (keypoints[..., 2] > 0).sum(axis=1).max() < 2:
            return results
        return results | {"subject": replace(subject, keypoints=keypoints)}


@TRANSFORMS.register_module()
class CropKeypoints(Step):
    """Gives each moment's joints in its crop, for `Heatmaps` to draw: (moments, 17 + 2, 3).

    The last two rows tell what a crop hides: where the person is from the lens, and how fast the crop and time move.
    """

    @property
    def needs(self) -> tuple[Modality, ...]:
        return ("keypoints",)

    def __call__(self, results: Results) -> Results:
        crops, joints = results["crops"], _at(results["subject"].keypoints, results["moments"][:, 0])
        joints = np.dstack([crops.of_pixels(joints[..., :2]), joints[..., 2] > 0])
        seconds = np.full(len(joints), np.log(results["seconds"] / 2))
        pace = np.column_stack([np.tanh(crops.of_steps(crops.velocities)) * 2, seconds])
        rows = [joints[:, OTHER_SIDE] if results["mirrored"] else joints, crops.viewpoint()[:, None], pace[:, None]]
        return results | {"imgs": np.hstack(rows).astype(np.float32)}


def _at(keypoints: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Interpolated between the frames that have keypoints. A joint that one of the two lacks is the other's."""
    frames = np.flatnonzero(keypoints[..., 2].any(axis=1))
    if not len(frames):
        raise Unseen
    places = np.interp(moments, frames, np.arange(len(frames)))
    before, after = keypoints[frames[np.floor(places).astype(int)]], keypoints[frames[np.ceil(places).astype(int)]]
    share = np.where(before[..., 2:] > 0, (places % 1)[:, None, None] * (after[..., 2:] > 0), 1)
    return before + share * (after - before)
