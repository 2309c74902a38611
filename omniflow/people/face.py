"""The skin's texture, with brows, lips, beard and the roots of the hair; eyes; glasses.

The texture holds one half of the head, mirrored. Its bottom row is plain, and serves the rest of the body.
"""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material, join
from omniflow.motion.rotations import ramp
from omniflow.people import head
from omniflow.people.bodies import Body
from omniflow.people.fabrics import plain
from omniflow.people.hair import Hair
from omniflow.people.physique import Physique
from omniflow.people.piece import Piece, bone_weights, stretched
from omniflow.people.template import template
from omniflow.people.wardrobe import draw_color, pick

_ROWS, _COLUMNS = 160, 112
_AZIMUTH_TO_U = (0, 50, 180), (0.005, 0.55, 0.995)  # the face gets most texels
_ELEVATION_TO_V = (-90, -60, 20, 90), (0.005, 0.1, 0.8, 0.995)
_EYE = np.array([0.0308, 1.5455])  # x and z
_EYE_SPAN = 0.034
_MOUTH = 1.4825


@dataclass(frozen=True)
class Face:
    skin: Material
    eyes: Material


def skin_uv(places: np.ndarray) -> np.ndarray:
    azimuth, elevation = head.angles(places)
    elevation[places[:, 2] < head.NECK] = -90
    return np.c_[np.interp(azimuth, *_AZIMUTH_TO_U), np.interp(elevation, *_ELEVATION_TO_V)]


def eye_uv(places: np.ndarray) -> np.ndarray:
    return (np.c_[np.abs(places[:, 0]), places[:, 2]] - _EYE) / _EYE_SPAN + 0.5


def draw_face(person: Physique, hair: Hair, rng: np.random.Generator) -> Face:
    skin, marks = person.skin, _marks()
    beards = {(0.1, 0.1): 5, (0.35, 0.4): 2, (0.1, 0.9): 0.5, (0.88, 0.9): 1.5}  # shaven, stubble, moustache, full
    on_jaw, on_lip = (0, 0) if person.female else pick(rng, beards)
    lipstick = rng.uniform(0.2, 0.7) * (person.female and rng.random() < 0.4)
    grain = cv2.resize(rng.random((_ROWS // 2, _COLUMNS), np.float32), (_COLUMNS, _ROWS)).ravel()
    coats = [
        (marks["flush"] * rng.uniform(0.3, 0.8), skin * (0.98, 0.84, 0.84)),
        (marks["sockets"] * (0.35 + person.age / 200), skin * (0.72, 0.66, 0.68)),
        (marks["lines"] * np.clip((person.age - 30) / 80, 0, 1), skin * 0.68),
        ((marks["jaw"] * on_jaw + marks["moustache"] * on_lip) * (0.8 + 0.3 * grain), hair.color * 0.9),
        (marks["lips"], (1 - lipstick) * skin * (0.86, 0.64, 0.66) + lipstick * np.array([150, 50, 62])),
        (marks["creases"], skin * 0.22),
        (_brows(rng.uniform(0.002, 0.003) + 0.0013 * (not person.female)), np.minimum(0.75 * hair.color, 0.55 * skin)),
        (_roots(hair, grain, rng), hair.color * 0.85),
    ]
    texture = np.tile(skin.astype(np.float32), (_ROWS * _COLUMNS, 1))
    for cover, color in coats:
        where = np.flatnonzero(cover > 0.02)
        texture[where] += np.minimum(cover[where, None], 1) * (color - texture[where])
    texture = texture.reshape(_ROWS, _COLUMNS, 3)
    texture[:4] = skin

    iris = {(58, 38, 26): 4, (92, 66, 40): 2} | ({(88, 116, 140): 3, (88, 108, 78): 1} if skin[0] > 200 else {})
    from_pupil = np.hypot(*(np.mgrid[:32, :32] - 15.5))[..., None] * _EYE_SPAN / 32
    eye = np.select([from_pupil < 0.0026, from_pupil < 0.0064], [14, draw_color(iris, rng)], np.array([196, 186, 178]))
    return Face(
        Material(texture=texture.astype(np.uint8), roughness=0.55, specular=0.2), Material(texture=eye.astype(np.uint8))
    )


def glasses(body: Body, rng: np.random.Generator) -> Piece:
    frame = plain(draw_color({(30, 28, 28): 3, (84, 54, 38): 1, (150, 146, 140): 1}, rng))
    radius, parts = rng.uniform(0.0014, 0.0024), []
    rim = [(0.01, -0.156, 1.556), (0.056, -0.148, 1.558), (0.052, -0.149, 1.531), (0.016, -0.156, 1.53)]
    path = np.array([(0, -0.159, 1.553), *rim, rim[0], rim[1], (0.073, -0.135, 1.556), (0.079, -0.05, 1.556)])
    for sign in (1, -1):
        parts += [shapes.tube(part * (sign, 1, 1), radius, frame, sides=3) for part in (path[:6], path[6:])]
    mesh = join(parts)
    upper_head = template().body.vertices[:, 2] > 1.52
    vertices = stretched(mesh.vertices, body, upper_head).astype(np.float32)
    return Piece(replace(mesh, vertices=vertices), bone_weights(len(vertices), Head=1), mesh.vertices)


def _roots(hair: Hair, grain: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    azimuth, elevation, (x, _, z) = _texels()
    ear = (x > 0.0755) & (z < 1.572) & (azimuth > 80)
    cover = ramp(elevation - hair.hairline(azimuth) + 5 * (grain - 0.5), -5, 3) * ~ear * (z > 1.46)
    if hair.style == "balding":
        top = np.interp(azimuth, (50, 80, 180), (0, 30, 30)) + rng.uniform(-5, 12)
        cover *= ramp(elevation - top, 12, -8)
    return cover * {"bald": 0.1, "balding": 0.65 + 0.4 * grain, "cropped": 0.7 + 0.3 * grain}.get(hair.style, 1)


def _brows(thickness: float) -> np.ndarray:
    azimuth, _, (x, _, z) = _texels()
    arch = np.interp(x, (0.008, 0.025, 0.042, 0.058), (1.5605, 1.5645, 1.566, 1.56))
    width = thickness * np.interp(x, (0.007, 0.014, 0.04, 0.06), (0.01, 1.1, 1, 0.01))
    return 0.9 * ramp(np.abs(z - arch) / width, 1.4, 0.6) * (azimuth < 60)


@cache
def _marks() -> dict[str, np.ndarray]:
    azimuth, elevation, (x, y, z) = _texels()

    def spot(at_x: float, at_z: float | np.ndarray, half_width: float, half_height: float, soft: float) -> np.ndarray:
        return ramp(np.hypot((x - at_x) / half_width, (z - at_z) / half_height), 1 + soft, 1 - soft) * (y < -0.09)

    lips, moustache = (
        spot(0, _MOUTH - 0.0005, 0.024, 0.0085, 0.2),
        spot(0, _MOUTH + 0.0135 - 14 * x**2, 0.028, 0.006, 0.3),
    )
    cheek_line = np.interp(azimuth, (0, 20, 45, 70, 78), (_MOUTH - 0.006, _MOUTH + 0.004, 1.495, 1.52, 1.54))
    jaw = ramp(z - cheek_line, 0.006, -0.008) * ramp(azimuth, 84, 74) * ramp(elevation, -72, -60)
    forehead = sum(spot(0, height, 0.045, 0.0012, 0.8) for height in (1.581, 1.59, 1.599))
    return {
        "flush": spot(0.044, 1.515, 0.02, 0.018, 0.9) + 0.7 * spot(0, 1.517, 0.014, 0.012, 0.9),
        "sockets": spot(0.03, 1.546, 0.02, 0.013, 0.6),
        "lines": 0.6 * forehead + spot(0.027, 1.498 - 1.6 * (x - 0.027), 0.009, 0.004, 0.8),
        "jaw": jaw * (1 - moustache),
        "moustache": moustache,
        "lips": 0.9 * lips,
        "creases": 0.85 * spot(0.031, 1.547, 0.0145, 0.0058, 0.2) + 0.7 * spot(0, _MOUTH, 0.023, 0.0012, 0.5),
    }


@cache
def _texels() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each texel's azimuth, elevation and (3, N) place on the template."""
    v, u = ((np.mgrid[:_ROWS, :_COLUMNS].T + 0.5) / (_ROWS, _COLUMNS)).T.reshape(2, -1)
    azimuth, elevation = np.interp(u, *_AZIMUTH_TO_U[::-1]), np.interp(v, *_ELEVATION_TO_V[::-1])
    return azimuth, elevation, head.outer_points(head.direction(azimuth, elevation)).T.copy()
