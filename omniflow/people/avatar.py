"""A dressed person at rest."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from omniflow.config.avatars import AvatarSettings
from omniflow.conventions import KEYPOINTS
from omniflow.geometry.mesh import Mesh, join
from omniflow.people.bodies import Body
from omniflow.people.dressing import dress
from omniflow.people.face import draw_face, glasses
from omniflow.people.hair import draw_hair, hair_pieces
from omniflow.people.physique import draw_physique
from omniflow.people.piece import Piece
from omniflow.people.shoes import shoes
from omniflow.people.template import template
from omniflow.people.wardrobe import draw_outfit

# How far a keypoint's own body part reaches from it, on the template.
_REACH = {"nose": 0.03, "eye": 0.028, "ear": 0.04, "shoulder": 0.14, "elbow": 0.12, "wrist": 0.09, "hip": 0.22}
_REACH |= {"knee": 0.17, "ankle": 0.14}


@dataclass(frozen=True, eq=False)
class Avatar:
    body: Body
    mesh: Mesh
    weights: np.ndarray  # (V, J)
    places: np.ndarray  # (V, 3): where each vertex belongs on the template
    face_keypoints: np.ndarray  # as in `Actor`
    details: dict[str, Any]


def make_avatar(
    settings: AvatarSettings,
    rng: np.random.Generator,
    elderly: bool = False,
    grips: tuple[bool, bool] = (False, False),
) -> Avatar:
    """`grips` closes the left and the right hand, and changes nothing else."""
    person = draw_physique(settings, rng, elderly)
    outfit, hair = draw_outfit(settings, person, rng), draw_hair(settings, person, rng)
    body = person.body(grips)
    pieces = dress(body, outfit, draw_face(person, hair, rng), hair.covers(), rng) + shoes(body, outfit.shoes, rng)
    if rng.random() < 0.1 + person.age / 250:
        pieces.append(glasses(body, rng))
    locks = hair_pieces(hair, body, rng)
    face_keypoints = [*map(_own_keypoints, pieces), *(np.zeros(len(lock.mesh.faces), np.uint32) for lock in locks)]
    pieces += locks

    weights = np.concatenate([piece.weights for piece in pieces], dtype=np.float32)
    weights[weights < 0.02] = 0
    details = {
        "sex": "female" if person.female else "male",
        "age": round(person.age),
        "height": round(person.height, 3),
        "build": round(person.build, 2),
        "skin": "#" + bytes(person.skin.astype(np.uint8)).hex(),
        "top": (outfit.jacket or outfit.top).kind,
        "bottom": outfit.bottom.kind,
        "hair": hair.style,
    }
    return Avatar(
        body,
        join([piece.mesh for piece in pieces]),
        weights / weights.sum(1, keepdims=True, dtype=np.float64),
        np.concatenate([piece.places for piece in pieces]),
        np.concatenate(face_keypoints),
        details,
    )


def _own_keypoints(piece: Piece) -> np.ndarray:
    keypoints = template().body.keypoints
    reach = np.array([_REACH[name.rpartition("_")[2]] for name in KEYPOINTS])
    centres = piece.places[piece.mesh.faces.T].mean(0)
    near = (centres**2).sum(1, keepdims=True) - 2 * centres @ keypoints.T + (keypoints**2).sum(1) < reach**2
    same_side = centres[:, :1] * np.sign(keypoints[:, 0].round(3)) > -0.005
    on_head = (centres[:, 2:] > 1.43) == (keypoints[:, 2] > 1.43)
    return ((near & same_side & on_head) @ (1 << np.arange(len(KEYPOINTS)))).astype(np.uint32)
