"""Hair: a cap over the skull that may hang down, with a bun or a ponytail."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from omniflow.config.avatars import AvatarSettings, HairStyle
from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material, Mesh, join
from omniflow.motion.rotations import ramp, unit
from omniflow.people import head
from omniflow.people.bodies import Body
from omniflow.people.physique import Physique
from omniflow.people.piece import Piece, bone_weights, fitted, rings
from omniflow.people.template import template
from omniflow.people.wardrobe import Palette, draw_color, pick

_DARK: Palette = {(32, 28, 27): 3, (52, 39, 32): 2}
_ANY: Palette = {**_DARK, (84, 60, 42): 3, (126, 96, 64): 2, (182, 152, 104): 1.5, (128, 66, 38): 0.6}
_AZIMUTHS = np.arange(36) * 10.0
_ELEVATIONS = np.array([-165, -135, -105, -78, -54, -34, -16, 0, 14, 28, 42, 58, 74, 90.0])  # below 0: see `_cap`
# Azimuths, and the elevations at which the hair ends there.
_HAIRLINE = (0, 30, 50, 60, 70, 80, 90, 105, 120, 150, 180), (33, 33, 27, 13, -6, -8, 8, 6, -24, -44, -48)
_HANGING = {
    "bob": ((0, 20, 40, 50, 60, 70, 180), (30, 26, 18, 8, -30, -58, -62)),
    "long": ((0, 20, 40, 50, 60, 70, 110, 150, 180), (35, 30, 20, 10, -35, -88, -92, -150, -160)),
}
_THICKNESS = {"short": (0.008, 0.02), "curly": (0.018, 0.04), "bob": (0.014, 0.02), "long": (0.012, 0.017)}


@dataclass(frozen=True, eq=False)
class Hair:
    style: HairStyle
    color: np.ndarray
    recession: float  # degrees by which the temples have receded

    @property
    def has_volume(self) -> bool:
        """If not, it is only painted on the scalp."""
        return self.style not in ("bald", "balding", "cropped")

    def hairline(self, azimuth: np.ndarray) -> np.ndarray:
        return np.interp(azimuth, *_HAIRLINE) + self.recession * np.interp(azimuth, (0, 35, 65), (0.6, 1, 0))

    def covers(self) -> np.ndarray:
        """(V,) bool: the body's vertices that lie well under the cap."""
        azimuth, elevation = head.angles(template().body.vertices)
        return (elevation > np.maximum(self.hairline(azimuth), 10) + 14) & self.has_volume


def draw_hair(settings: AvatarSettings, person: Physique, rng: np.random.Generator) -> Hair:
    old, fair = float(np.clip((person.age - 35) / 45, 0, 1)), person.skin[0] > 190
    women: dict[HairStyle, float] = {"short": 0.5 + 2 * old, "curly": 1 + old, "bob": 2, "long": 3 - 2.5 * old}
    men: dict[HairStyle, float] = {"short": 6, "curly": 1, "bob": 0.2, "long": 0.1}
    women |= {"bun": 1.5, "ponytail": 2 - 1.5 * old, "bald": 0, "balding": 0, "cropped": 0.1}
    men |= {"bun": 0.1, "ponytail": 0.15, "bald": 0.3 + 0.5 * old, "balding": 4 * old, "cropped": 1.3}
    style = pick(rng, women if person.female else men, settings.hair)
    color = draw_color(_ANY if fair else _DARK, rng)
    grey = np.clip(old * rng.uniform(0.1, 1.6) - 0.25, 0, 1)
    color += grey * (np.array([176, 173, 168]) - color)
    return Hair(style, color, 0 if person.female else rng.uniform(0, 5 + 14 * old))


def hair_pieces(hair: Hair, body: Body, rng: np.random.Generator) -> list[Piece]:
    if not hair.has_volume:
        return []
    material = _strands(hair, rng)
    parts = [_cap(hair, material, rng)]
    if hair.style == "bun":
        place = head.CENTRE + 0.122 * head.direction(np.array(180), np.array(rng.uniform(15, 50)))
        parts.append(shapes.ball(0.038, material, place - (0, 0, 0.036), sides=8))
    elif hair.style == "ponytail":
        end = rng.uniform(1.36, 1.45)
        path = [(0, 0.03, 1.585), (0, 0.07, 1.59), (0, 0.092, 1.55), (0, 0.095, 1.48), (0, 0.1, end)]
        parts.append(shapes.tube(path, (0.02, 0.014, 0.025, 0.024, 0.008), material))
    mesh = join([parts[0], *(replace(part, uv=part.uv[..., ::-1] * 4) for part in parts[1:])])
    places = mesh.vertices.astype(np.float64)
    resting = ramp(places[:, 2], 1.5, 1.36)
    weights = bone_weights(len(places), Head=1 - resting, Spine1=resting)
    return [Piece(replace(mesh, vertices=fitted(places, body).astype(np.float32)), weights, places)]


def _cap(hair: Hair, material: Material, rng: np.random.Generator) -> Mesh:
    """Rings from the hair's edge to the crown. In a hanging style, a degree below the equator is a length of hair."""
    sideways, hangs = np.minimum(_AZIMUTHS, 360 - _AZIMUTHS), hair.style in _HANGING
    edge = np.interp(sideways, *_HANGING[hair.style]) if hangs else hair.hairline(sideways)
    edge = edge + rng.normal(0, 1.2, len(edge)) * (1 + np.maximum(-edge, 0) / 40)
    wanted = _ELEVATIONS[:, None]
    elevation = np.where(wanted < edge + 4, edge, wanted)
    directions = head.direction(_AZIMUTHS, np.maximum(elevation, 6) if hangs else elevation)
    crown = np.array([rng.uniform(-0.25, 0.25), 0.7, 0])  # strands spread from behind the top of the head
    directions = unit(directions + ramp(elevation, 30, 100)[..., None] * crown)
    thickness = rng.uniform(*_THICKNESS.get(hair.style, (0.006, 0.009))) * np.ones_like(elevation)
    if hangs:
        thickness *= np.interp(elevation, (0, 70), (1.25, 0.7))
        thickness *= np.where(edge > 0, ramp(elevation - edge, -5, 14), 1)
    else:
        sides = 0.45 if hair.style == "short" else 0.8
        thickness *= np.interp(elevation, (-10, 45), (sides, 1)) * ramp(elevation - edge, -1, 14)
    locks = rng.normal(0, 0.2, elevation.shape) if hair.style == "curly" else rng.normal(0, 0.11, len(edge))
    thickness *= 1 + locks * ramp(elevation, 90, 60)
    radius = np.minimum(head.skull_radius(directions), 0.112) + thickness + 0.0005
    points = head.CENTRE + directions * radius[..., None]
    if hangs:
        fall = np.maximum(6 - elevation, 0) * 0.0017
        points[..., 2] -= fall
        points[..., 1] += np.interp(fall, (0.1, 0.2, 0.3), (0, 0.04, 0.065)) * ramp(sideways, 90, 150)
        points[..., 0] *= np.interp(fall, (0, 0.05, 0.12), (1, 1.04, 0.92))
    mesh = rings(points, (elevation + 170) / 262, material)
    # Rings below the edge have collapsed onto it.
    a, b, c = mesh.vertices[mesh.faces.T]
    keep = np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-8
    return replace(mesh, faces=mesh.faces[keep], uv=mesh.uv[keep], face_materials=mesh.face_materials[keep])


def _strands(hair: Hair, rng: np.random.Generator) -> Material:
    def noise(rows: int, columns: int) -> np.ndarray:
        return cv2.resize(rng.standard_normal((rows, columns), np.float32), (192, 96))

    shade = 1 + (0.2 * noise(96, 96) if hair.style == "curly" else 0.13 * noise(10, 160) + 0.08 * noise(5, 36))
    if hair.style not in ("curly", "short"):  # a parting, from the forehead to the crown
        shade[70:, int(rng.choice((0, 10, -10)))] *= 0.5
    texture = np.clip(shade[..., None] * hair.color.astype(np.float32), 0, 235)
    return Material(texture=texture.astype(np.uint8), roughness=0.55, specular=0.15)
