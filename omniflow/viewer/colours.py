"""Every colour that labels are drawn in. Pictures, videos and the page's keys all take them from here."""

import colorsys
from functools import cache

import cv2
import numpy as np

from omniflow.conventions import CLASSES
from omniflow.records import FIRST_ROOM_ID

Colour = tuple[int, int, int]

PAPER: Colour = (17, 19, 24)
EMPTY_CIRCLE: Colour = (32, 36, 45)
INK: Colour = (236, 238, 243)
LEFT: Colour = (56, 217, 245)
RIGHT: Colour = (255, 169, 64)
MIDDLE: Colour = (245, 245, 245)
HIDDEN_JOINT: Colour = (255, 77, 109)
OCCLUDED = {"forward": (255, 45, 150), "backward": (190, 255, 60)}

_PEOPLE = "ff5d73 3ddc97 ffd23f 4ea8ff c77dff ff9f45 5ce1e6 f78fd0"
_CLASSES = {
    "void": "000000", "person": "ff5d73", "floor": "47607f", "wall": "8d99ae", "ceiling": "c9d1de",
    "window": "8fe3ff", "door": "a9744f", "curtain": "b392f0", "rug": "2a9d8f", "sofa": "f4a261", "chair": "ffd23f",
    "table": "7ac74f", "bed": "e07be0", "storage": "c9a66b", "appliance": "4ea8ff", "screen": "3f37c9",
    "lamp": "fff3b0", "plant": "1b9e3e", "picture": "ff9ecb", "clutter": "b5446e", "broom": "ff7b00",
    "cup": "00f5d4", "cloth": "d0f400", "cart": "9b5de5", "box": "d4622a",
}  # fmt: skip


def _from_hex(codes: str) -> np.ndarray:
    return np.frombuffer(bytes.fromhex(codes), np.uint8).reshape(-1, 3)


def to_hex(colour: Colour | np.ndarray) -> str:
    return "#" + bytes(map(int, colour)).hex()


CLASS_COLOURS = _from_hex(" ".join(_CLASSES.get(name, "6c757d") for name in CLASSES))


def person_colour(person: int) -> Colour:
    palette = _from_hex(_PEOPLE)
    return tuple(palette[person % len(palette)].tolist())


def instance_colours(count: int, people: int) -> np.ndarray:
    """(count, 3). People and props are vivid, and the room is muted."""
    shades = [(0.75, 1.0) if index < FIRST_ROOM_ID else (0.4, 0.5 + 0.13 * (index % 3)) for index in range(count)]
    table = [colorsys.hsv_to_rgb(index * 0.618034 % 1, *shade) for index, shade in enumerate(shades)]
    colours = np.rint(255 * np.array(table)).astype(np.uint8)
    colours[: people + 1] = [(0, 0, 0), *map(person_colour, range(people))]
    return colours


@cache
def _flow_table() -> np.ndarray:
    """(256 directions, 256 lengths, 3): the Middlebury wheel of Baker and others, from white at rest."""
    corners = np.cumsum([0, 15, 6, 4, 11, 13, 6]) / 54
    hues = _from_hex("ff0000 ffff00 00ff00 00ffff 0000ff ff00ff ff0000")
    rim = np.stack([np.interp(np.arange(256) / 256, corners, channel) for channel in hues.T], axis=-1)
    return np.rint(255 - np.linspace(0, 1, 256)[:, None] * (255 - rim[:, None])).astype(np.uint8)


def flow_colours(flow: np.ndarray, scale: float) -> np.ndarray:
    """(..., 2) -> (..., 3) uint8. Hue is the direction; a length of `scale` or more is fully saturated."""
    u, v = np.moveaxis(flow, -1, 0)
    direction = np.rint(np.arctan2(v, u) * (128 / np.pi)).astype(np.int32) % 256
    length = np.minimum(np.hypot(u, v) * (255 / scale), 255).astype(np.int32)
    return _flow_table().reshape(-1, 3).take(direction * 256 + length, axis=0)


def flow_key(size: int) -> np.ndarray:
    """(size, size, 3): the colour of each vector from the centre."""
    steps = np.linspace(-1, 1, size)
    return flow_colours(np.stack(np.meshgrid(steps, steps), axis=-1), 1)


def ramp_colours(levels: np.ndarray) -> np.ndarray:
    """(H, W) uint8 -> (H, W, 3), from blue at 0 to red at 255."""
    return cv2.cvtColor(cv2.applyColorMap(levels, cv2.COLORMAP_TURBO), cv2.COLOR_BGR2RGB)


def depth_colours(depth: np.ndarray, near: float, far: float) -> np.ndarray:
    """(H, W) -> (H, W, 3), from red at `near` to blue at `far`."""
    return ramp_colours(np.clip((far - depth) * (255 / (far - near)), 0, 255).astype(np.uint8))
