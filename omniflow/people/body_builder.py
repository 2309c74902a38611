"""Builds the file of bodies: `python -m omniflow.people.body_builder FILE`. It imports torch, hence its own process."""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from omniflow.motion.rotations import unit
from omniflow.people.decimation import decimate
from omniflow.people.makehuman import MakeHuman

SKIN_FACES = 6200
_SEXES, _AGES, _LEVELS = ("female", "male"), ("young", "old"), ("min", "average", "max")
_TARGETS = [
    *("macrodetails/" + "-".join(words) for words in product(("african", "asian", "caucasian"), _SEXES, _AGES)),
    *(
        f"macrodetails/universal-{sex}-{age}-{muscle}muscle-{weight}weight"
        for sex, age, muscle, weight in product(_SEXES, _AGES, _LEVELS, _LEVELS)
    ),
    *(
        f"macrodetails/height/{sex}-young-averagemuscle-averageweight-{end}height"
        for sex, end in product(_SEXES, ("min", "max"))
    ),
    *(f"head/head-{shape}" for shape in ("oval", "round", "square", "fat-incr")),
    *(f"torso/measure-{girth}-circ-incr" for girth in ("waist", "hips", "bust")),
    "stomach/stomach-pregnant-incr",
    "breast/female-young-averagemuscle-averageweight-maxcup-averagefirmness",
]
# Degrees at each of a finger's three joints, and at the thumb's.
_HAND_POSES = {"relaxed": ((12, 28, 18), (8, 14, 16)), "grip": ((48, 68, 38), (14, 28, 32))}


def build() -> dict[str, np.ndarray]:
    source = MakeHuman()
    template = source.vertices - (0, 0, source.vertices[source.triangles("body"), 2].min())
    names, parents, joints, weights = source.bones("cmu_mb")
    for side in ("Left", "Right"):  # few sources capture fingers, so the hand is one piece with a fixed pose
        fingers = [names.index(name) for name in (f"{side[0]}Thumb", f"{side}FingerBase", f"{side}HandFinger1")]
        weights[:, names.index(f"{side}Hand")] += weights[:, fingers].sum(1)
        weights[:, fingers] = 0
    weights[weights < 0.02] = 0
    weights /= np.maximum(weights.sum(1, keepdims=True), 1e-9)

    hands = weights[:, [names.index("LeftHand"), names.index("RightHand")]].sum(1) > 0.5
    skin = decimate(template, source.triangles("body"), _edge_lengths(template, hands), SKIN_FACES)
    eyes = np.concatenate([source.triangles("helper-l-eye"), source.triangles("helper-r-eye")])
    eyes = eyes[template[eyes, 1].mean(1) < template[eyes, 1].mean() - 0.005]  # the fronts
    kept, faces = np.unique(np.concatenate([skin, eyes]), return_inverse=True)
    keypoints = source.keypoint_regressor()

    def reduced(vertices: np.ndarray) -> np.ndarray:
        return np.concatenate([vertices[kept], joints @ vertices, keypoints @ vertices], dtype=np.float32)

    shapes = {Path(name).name: reduced(source.target(name)) for name in _TARGETS}
    for name, offsets in _hand_shapes(source, template).items():
        shapes[name] = reduced(offsets)
        shapes[name][len(kept) :] = 0
    return {
        "bones": np.array(names),
        "parents": np.array(parents),
        "points": reduced(template),  # vertices, then joints, then keypoints
        "shape_names": np.array(list(shapes)),
        "shapes": np.stack(list(shapes.values())),
        "faces": faces.reshape(-1, 3).astype(np.int32),
        "on_eye": np.isin(kept, eyes),
        "weights": weights[kept].astype(np.float32),
        "keypoint_weights": keypoints @ weights,
    }


def _edge_lengths(template: np.ndarray, hands: np.ndarray) -> np.ndarray:
    x, y, z = np.abs(template[:, 0]), template[:, 1], template[:, 2]

    def within(centre: tuple[float, float, float], radii: tuple[float, float, float]) -> np.ndarray:
        return (((np.c_[x, y, z] - centre) / radii) ** 2).sum(1) < 1

    inside_mouth = within((0, -0.085, 1.478), (0.034, 0.05, 0.032))
    eyelids = within((0.031, -0.136, 1.546), (0.019, 0.014, 0.01))
    face = (z > 1.43) & (z < 1.58) & (y < -0.105)
    regions = [inside_mouth, eyelids, face, z > 1.39, hands, z < 0.05]
    return np.select(regions, [0.08, 0.008, 0.013, 0.02, 0.0155, 0.1], 0.031)


def _hand_shapes(source: MakeHuman, template: np.ndarray) -> dict[str, np.ndarray]:
    """Offsets that close the splayed fingers and curl them, from a rig that has all finger joints."""
    names, _, regressor, weights = source.bones("game_engine")
    joints = dict(zip(names, regressor @ template, strict=True))
    shapes = {}
    for (pose, (finger_angles, thumb_angles)), (side, sign) in product(_HAND_POSES.items(), (("l", 1), ("r", -1))):
        across = -sign * unit(joints[f"index_01_{side}"] - joints[f"pinky_01_{side}"])
        along = unit(joints[f"middle_02_{side}"] - joints[f"middle_01_{side}"])
        offsets = np.zeros_like(template)
        for finger in ("index", "middle", "ring", "pinky", "thumb"):
            bones = [f"{finger}_0{link}_{side}" for link in (1, 2, 3)]
            direction = unit(joints[bones[2]] - joints[bones[0]])
            closing = np.cross(direction, along) * (0.45 if finger == "thumb" else 1.25)
            axis, angles = across, finger_angles
            if finger == "thumb":
                axis, angles = unit(np.cross(direction, joints[f"pinky_01_{side}"] - joints[bones[0]])), thumb_angles
            for last in range(3):
                moved = template
                for bone, angle in reversed(list(zip(bones[: last + 1], angles, strict=False))):
                    moved = Rotation.from_rotvec(axis * np.radians(angle)).apply(moved - joints[bone]) + joints[bone]
                moved = Rotation.from_rotvec(closing).apply(moved - joints[bones[0]]) + joints[bones[0]]
                offsets += weights[:, [names.index(bones[last])]] * (moved - template)
        shapes[f"{pose}-{side}"] = offsets
    return shapes


if __name__ == "__main__":
    np.savez(sys.argv[1], **build())
