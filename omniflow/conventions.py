"""Fixed tables that stored data relies on. Append to them; never reorder."""

import re
from functools import lru_cache
from typing import Literal

Split = Literal["train", "val", "test"]
SPLITS: tuple[Split, ...] = ("train", "val", "test")

Modality = Literal["rgb", "flow", "mask", "depth", "keypoints"]
MODALITIES: tuple[Modality, ...] = ("rgb", "flow", "mask", "depth", "keypoints")

Device = Literal["auto", "cpu", "gpu"]

# fmt: off
ACTIONS = (
    "brooming", "cleaning_windows", "down_and_get_up", "drinking", "fall_on_face", "sit_and_stand_up",
    "pull_object", "push_object", "rugpull", "turn_left", "turn_right", "upbend_from_knees",
    "upbend_from_waist", "up_from_ground", "walk", "walk_old_man",
)
FALLS = ("fall_on_face", "rugpull", "fall_sideways", "slump", "fall_off_chair")

# A class's id is its position.
CLASSES = (
    "void", "person", "floor", "wall", "ceiling", "window", "door", "curtain", "rug", "sofa", "chair", "table",
    "bed", "storage", "appliance", "screen", "lamp", "plant", "picture", "clutter", "broom", "cup", "cloth",
    "cart", "box", "other",
)

KEYPOINTS = (
    "nose", "left_eye", "right_eye", "left_ear", "right_ear", "left_shoulder", "right_shoulder", "left_elbow",
    "right_elbow", "left_wrist", "right_wrist", "left_hip", "right_hip", "left_knee", "right_knee", "left_ankle",
    "right_ankle",
)
KEYPOINT_LIMBS = (
    (15, 13), (13, 11), (16, 14), (14, 12), (11, 12), (5, 11), (6, 12), (5, 6), (5, 7), (6, 8), (7, 9), (8, 10),
    (1, 2), (0, 1), (0, 2), (1, 3), (2, 4), (3, 5), (4, 6),
)
# fmt: on

OUTSIDE, HIDDEN, SEEN = 0, 1, 2

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")  # in names such as LeftUpLeg, TVStand and turn_left


@lru_cache(1024)
def mirror_image(action: str) -> str:
    """What an action becomes in a mirror."""
    swaps = {"left": "right", "right": "left", "Left": "Right", "Right": "Left", "LEFT": "RIGHT", "RIGHT": "LEFT"}
    swaps |= {"l": "r", "r": "l", "L": "R", "R": "L"}
    return WORD.sub(lambda word: swaps.get(word[0], word[0]), action)


OTHER_SIDE = [KEYPOINTS.index(mirror_image(name)) for name in KEYPOINTS]  # each joint's place in a mirror
