"""Turns the body into one closed surface of skin and garments.

Each patch of the body shows only its outermost layer, lifted to where that garment lies, and a rim joins it to the
next patch. There is no skin under cloth, so none can poke through.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from omniflow.geometry.mesh import Material
from omniflow.motion.rotations import ramp
from omniflow.people import fabrics
from omniflow.people.bodies import Body, body_model
from omniflow.people.collars import collar
from omniflow.people.cutting import borders, cut
from omniflow.people.draping import Draper
from omniflow.people.face import Face, eye_uv, skin_uv
from omniflow.people.piece import Piece, make_mesh
from omniflow.people.skirts import skirt
from omniflow.people.template import WAIST, template
from omniflow.people.wardrobe import Outfit, UpperGarment

_SHOE_TOP = 0.062  # the foot below this is left out


class Layer(IntEnum):
    """From the inside out."""

    EYES = 0
    SKIN = 1
    SOCKS = 2
    BOTTOM = 3
    BELT = 4
    TOP = 5
    JACKET = 6


class _Hems(NamedTuple):
    """The edges at which one layer ends above another."""

    edges: np.ndarray  # (E, 2) vertices
    uv: np.ndarray  # (E, 2, 2) in the outer layer's texture
    outer: np.ndarray  # (E,) layers
    inner: np.ndarray


def dress(body: Body, outfit: Outfit, face: Face, under_hair: np.ndarray, rng: np.random.Generator) -> list[Piece]:
    """The first piece is the closed surface, whose material slots are `Layer`s. Collars and a skirt follow."""
    model, neutral, draper = body_model(), template(), Draper(body, rng)
    uppers = {Layer.TOP: outfit.top} | ({Layer.JACKET: outfit.jacket} if outfit.jacket else {})
    lying = {Layer.BOTTOM: draper.lower(outfit.bottom)} | {layer: draper.upper(top) for layer, top in uppers.items()}
    lying[Layer.BELT] = lying[Layer.BOTTOM] * (1.02, 1.02, 1)
    lines = _cutting_lines(outfit)
    hidden = under_hair[model.faces].all(1) | (neutral.body.vertices[model.faces, 2] < _SHOE_TOP).all(1)
    data, faces = _cut_along(
        lines,
        model.faces[~hidden],
        places=neutral.body.vertices,
        weights=model.weights,
        lying=np.stack([lying.get(layer, body.vertices) for layer in Layer], axis=1),
        panel=neutral.panel,
        sleeve=np.c_[neutral.round_arm, neutral.along_arm],
        backward=neutral.backward,
        eye=model.on_eye,
    )
    inside = {name: data[name][faces].sum(1) > 0 for name in (*lines, "backward", "eye")}
    layers = _layers(inside)

    places = data["places"][faces]
    uv = np.where(inside["eye"][:, None, None], eye_uv(data["places"])[faces], skin_uv(data["places"])[faces])
    lower, upper, arms = layers == Layer.BOTTOM, layers >= Layer.TOP, (layers >= Layer.TOP) & inside["arm"]
    uv[lower] = fabrics.lower_uv(data["panel"][faces[lower]], inside["backward"][lower])
    uv[upper] = fabrics.trunk_uv(data["panel"][faces[upper]], inside["backward"][upper])
    uv[arms] = fabrics.sleeve_uv(data["sleeve"][faces[arms]], places[arms, 0, 0] > 0)

    outer, corner, inner = borders(faces, layers)
    ends = (outer[:, None], (corner[:, None] + [0, 1]) % 3)
    hems = _Hems(faces[ends], uv[ends], layers[outer], layers[inner])
    materials = {
        Layer.EYES: face.eyes,
        Layer.SKIN: face.skin,
        Layer.SOCKS: fabrics.plain(outfit.socks),
        Layer.BOTTOM: fabrics.lower_material(outfit.bottom, hems.uv[hems.outer == Layer.BOTTOM], rng),
        Layer.BELT: fabrics.plain(np.minimum(outfit.shoes, (80, 56, 42))),
    } | {layer: fabrics.upper_material(top, hems.uv[hems.outer == layer], rng) for layer, top in uppers.items()}

    pieces = [_surface(data, faces, layers, uv, hems, tuple(materials.values()))]
    for layer, top in uppers.items():
        neckline = hems.edges[(hems.outer == layer) & (data[f"{layer.name} neck"][hems.edges] == 0).all(1)]
        if top.collar != "none":
            on_neck = (data["lying"][:, layer], data["places"], data["weights"])
            pieces.append(collar(top.collar, neckline, *on_neck, materials[layer]))
    if outfit.bottom.kind == "skirt":
        waist = min(top.hem for top in uppers.values())
        pieces.append(skirt(outfit.bottom, waist, lying[Layer.BOTTOM], materials[Layer.BOTTOM], rng))
    return pieces


def _cutting_lines(outfit: Outfit) -> dict[str, np.ndarray]:
    """For each edge of a garment, a field over the template that is above 0 on the garment's side."""
    neutral = template()
    height = neutral.body.vertices[:, 2] + neutral.arm_share  # hands hang beside the hips, but take no hem
    lines = {"arm": 0.1 * (neutral.arm_share - 0.5), "leg": height - outfit.bottom.hem}
    lines["sock"] = outfit.sock_height - height
    lines["belt"] = height - (WAIST - 0.032) if outfit.belt else np.full_like(height, -1)
    for layer, top in ((Layer.TOP, outfit.top), (Layer.JACKET, outfit.jacket)):
        if top:
            lines |= {f"{layer.name} {name}": field for name, field in _upper_lines(top, height).items()}
    return lines


def _upper_lines(garment: UpperGarment, height: np.ndarray) -> dict[str, np.ndarray]:
    neutral = template()
    x, y, z = np.abs(neutral.body.vertices[:, 0]), *neutral.body.vertices[:, 1:].T
    front = ramp(y, -0.01, -0.06)
    dip = np.maximum(1 - x / 0.05, 0) if garment.collar == "folded" else np.exp(-((x / 0.07) ** 2))
    neck = 1.413 + 0.42 * y + 0.8 * np.clip(x - 0.06, 0, 0.03) - garment.neck_depth * dip * front
    lines = {
        "hem": height - garment.hem,
        "neck": neck - z,
        "cuff": np.where(neutral.arm_share > 0.6, garment.sleeve - neutral.along_arm, 0.1),
    }
    if garment.opening:
        lines["front"] = x - garment.opening * np.interp(z, (0.85, 1.15, 1.4), (1.2, 0.8, 1.1)) + 0.2 * (1 - front)
    return lines


def _cut_along(
    lines: dict[str, np.ndarray], faces: np.ndarray, **carried: np.ndarray
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The lines and the `carried` arrays on the vertices of the cut mesh, and its faces."""
    arrays = lines | carried
    columns = [array.reshape(len(array), -1) for array in arrays.values()]
    values = np.concatenate(columns, axis=1, dtype=np.float32)
    for column in range(len(lines)):
        values, faces = cut(values, faces, column)
    parts = np.split(values, np.cumsum([block.shape[1] for block in columns])[:-1], axis=1)
    return {name: part.reshape(-1, *arrays[name].shape[1:]) for name, part in zip(arrays, parts, strict=True)}, faces


def _layers(inside: dict[str, np.ndarray]) -> np.ndarray:
    def covered_by(layer: Layer) -> np.ndarray:
        sides = [side for name, side in inside.items() if name.startswith(layer.name)]
        return np.all(sides, axis=0) if sides else np.zeros_like(inside["eye"])

    below_top = ~inside["TOP hem"]
    outermost_first = {
        Layer.JACKET: covered_by(Layer.JACKET),
        Layer.TOP: covered_by(Layer.TOP),
        Layer.BELT: below_top & inside["belt"],
        Layer.BOTTOM: below_top & inside["leg"],
        Layer.SOCKS: inside["sock"],
        Layer.EYES: inside["eye"],
    }
    return np.select(list(outermost_first.values()), list(outermost_first), Layer.SKIN)


def _surface(
    data: dict[str, np.ndarray],
    faces: np.ndarray,
    layers: np.ndarray,
    uv: np.ndarray,
    hems: _Hems,
    materials: tuple[Material, ...],
) -> Piece:
    # A vertex stands once for each layer that uses it, and once more in a rim, which makes a crease.
    copies = 2 * len(Layer)
    high, low = (hems.edges * copies + len(Layer) + layer[:, None] for layer in (hems.outer, hems.inner))
    rims = np.c_[high[:, 1], high[:, 0], low[:, 0], high[:, 1], low[:, 0], low[:, 1]].reshape(-1, 3)
    used, joined = np.unique(np.concatenate([faces * copies + layers[:, None], rims]), return_inverse=True)
    vertex, layer = used // copies, used % len(Layer)
    mesh = make_mesh(
        data["lying"][vertex, layer],
        joined.reshape(-1, 3),
        np.concatenate([uv, hems.uv[:, [1, 0, 0, 1, 0, 1]].reshape(-1, 3, 2)]),
        np.concatenate([layers, np.repeat(hems.outer, 2)]),
        materials,
    )
    return Piece(mesh, data["weights"][vertex], data["places"][vertex])
