"""BVH text in many dialects, written from built-in motion, so that the right answer is known."""

import numpy as np
from scipy.spatial.transform import Rotation

from omniflow.config.mocap import MocapSettings
from omniflow.motion.builtin.perform import perform_builtin
from omniflow.motion.builtin.puppet import BACK, FOREARM, HIP_WIDTH, NECK, SHOULDER_WIDTH, UPPER_ARM
from omniflow.motion.bvh import parse_bvh
from omniflow.motion.poses import BALL, LEG, SPINE_SHARES
from omniflow.motion.rotations import about, swing, unit

# Five trunk joints; then collar, upper arm, forearm, hand, thigh, shin and foot, where {} is the side.
DIALECTS = {
    "mixamo": "Hips Spine Spine1 Spine2 Head {S}Shoulder {S}Arm {S}ForeArm {S}Hand {S}UpLeg {S}Leg {S}Foot",
    "unreal": "pelvis spine_01 spine_02 spine_03 head clavicle_{l} upperarm_{l} lowerarm_{l} hand_{l} thigh_{l} "
    "calf_{l} foot_{l}",
    "biped": "Bip01~Pelvis Bip01~Spine Bip01~Spine1 Bip01~Spine2 Bip01~Head Bip01~{L}~Clavicle Bip01~{L}~UpperArm "
    "Bip01~{L}~Forearm Bip01~{L}~Hand Bip01~{L}~Thigh Bip01~{L}~Calf Bip01~{L}~Foot",
    "kinect": "SpineBase SpineMid Chest SpineShoulder Head Clavicle{S} Shoulder{S} Elbow{S} Wrist{S} Hip{S} Knee{S} "
    "Ankle{S}",
    "named by far ends": "Base Waist Mid Top Head Shoulder{S} Elbow{S} Wrist{S} Hand{S} Knee{S} Ankle{S} Foot{S}",
    "spanish": "cadera espina1 espina2 pecho cabeza clavícula.{n} brazo.{n} antebrazo.{n} mano.{n} muslo.{n} "
    "pierna.{n} pie.{n}",
    "numbered": "j0 j1 j2 j3 j4 j5{n} j6{n} j7{n} j8{n} j9{n} j10{n} j11{n}",
}
AXES = {"y": np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]]), "z": about(2, -np.pi / 2), "x": about(1, np.pi / 2)}


def builtin(action, frames=60, fps=24, seed=0):
    rng = np.random.default_rng(seed)
    return perform_builtin(action, "train", rng, frames, fps, MocapSettings(mirrored=0), exact=True)


def bvh_text(
    poses, fps=24, dialect="mixamo", rest="T", scale=100, up="y", order="ZXY", twist_bones=False, t_pose=False
):
    """`rest` is "T", "A", or "bones": each along its own X axis, which is no human shape."""
    words = DIALECTS[dialect].split()
    heights, down = BACK * np.diff(SPINE_SHARES), np.array([0, 0, -1.0])
    # name, parent, offset with the arms hanging, world rotations, rotation at rest
    joints = [(words[0], -1, np.zeros(3), poses.trunk[:, 0], np.eye(3))]
    for part in range(1, 5):
        offset = (0, 0, heights[part - 1]) + (part == 4) * NECK
        joints.append((words[part], part - 1, offset, poses.trunk[:, part], np.eye(3)))
    ends = {4: np.array([0, 0, 0.17])}
    for index, side in enumerate(("Left", "Right")):
        names = [word.format(S=side, L=side[0], l=side[0].lower(), n=index) for word in words[5:]]
        sign = 1 - 2 * index
        raised = about(0, sign * np.radians(45 if rest == "A" else 90))
        joints.append((names[0], 3, np.array([0, 0.03 * sign, heights[3]]), poses.trunk[:, 3], np.eye(3)))
        for limb, first, lengths, turn, tip in (
            (index, (0, (SHOULDER_WIDTH - 0.03) * sign, 0), (UPPER_ARM, FOREARM), raised, 0.09 * down),
            (2 + index, (0, HIP_WIDTH * sign, 0), (LEG / 2, LEG / 2), np.eye(3), BALL),
        ):
            parent, offset = (len(joints) - 1 if limb < 2 else 0), np.array(first)
            for bone in range(3):
                name = names[1 + 3 * (limb // 2) + bone]
                for piece in range(1 + (twist_bones and bone < 2)):
                    joints.append((name + "b" * piece, parent, offset, poses.limbs[:, limb, bone], turn))
                    parent, offset = len(joints) - 1, down * lengths[bone % 2] / (1 + twist_bones)
            ends[parent] = tip

    axes = AXES[up]
    children = [[child for child, joint in enumerate(joints) if joint[1] == at] for at in range(len(joints))]
    tips = [ends[at] if at in ends else joints[children[at][0]][2] for at in range(len(joints))]
    # From our frame of a bone to the file's.
    if rest == "bones":
        locals_ = [
            swing(np.eye(3)[np.abs(tip).argmax()] * np.sign(tip[np.abs(tip).argmax()]), unit(np.eye(3)[0]))
            for tip in tips
        ]
    else:
        locals_ = [axes @ joint[4] for joint in joints]
    worlds = [axes @ joint[3] @ local.T for joint, local in zip(joints, locals_, strict=True)]
    lines, columns = ["HIERARCHY"], [poses.spine[:, 0] @ axes.T * scale]

    def write(at):
        name, parent, offset = joints[at][:3]
        rotations = " ".join(f"{axis}rotation" for axis in order)
        lines.extend(
            [f"{'JOINT' if at else 'ROOT'} {name.replace('~', ' ')}", "{", _offset(locals_[parent] @ offset * scale)]
        )
        lines.append(f"CHANNELS 3 {rotations}" if at else f"CHANNELS 6 Xposition Yposition Zposition {rotations}")
        local = worlds[parent].swapaxes(1, 2) @ worlds[at] if at else worlds[at]
        columns.append(Rotation.from_matrix(local).as_euler(order, degrees=True, suppress_warnings=True))
        for child in children[at]:
            write(child)
        if at in ends:
            lines.extend(["End Site", "{", _offset(locals_[at] @ ends[at] * scale), "}"])
        lines.append("}")

    write(0)
    values = np.concatenate(columns, axis=1)
    if t_pose:
        values[0, 3:] = 0
    lines += ["MOTION", f"Frames: {len(values)}", f"Frame Time: {1 / fps:.7f}"]
    return "\n".join(lines + [" ".join(f"{value:.5f}" for value in row) for row in values]) + "\n"


def parse(text, name):
    return parse_bvh(text.encode(), name)


def write_bvh(path, action="walk", frames=60, seed=0, **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(bvh_text(builtin(action, frames, seed=seed).poses, **dialect), encoding="utf-8")
    return path


def _offset(vector):
    return "OFFSET " + " ".join(f"{value:.6f}" for value in vector)
