"""Who a person is: sex, age, height, build and skin."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from omniflow.config.avatars import AvatarSettings
from omniflow.people.bodies import Body, body_model

SOLE = 0.014  # metres between the floor and a foot
_ANCESTRIES = ("african", "asian", "caucasian")  # MakeHuman's three families of face and body shape
_SKIN_TONES = np.array([(222, 184, 164), (208, 166, 140), (184, 140, 110), (144, 102, 76), (102, 68, 50), (70, 48, 40)])


@dataclass(frozen=True, eq=False)
class Physique:
    female: bool
    age: float  # years
    height: float  # metres
    build: float  # -1 thin, 0 average, 1 heavy, up to 1.6
    skin: np.ndarray  # sRGB, 0 to 255
    shapes: dict[str, float]

    def body(self, grips: tuple[bool, bool] = (False, False)) -> Body:
        """Standing on its soles. `grips` closes the left and the right hand."""
        model = body_model()
        hands = {f"{'grip' if grip else 'relaxed'}-{side}": 1.0 for side, grip in zip("lr", grips, strict=True)}
        points = model.blend(self.shapes | hands)
        heights = model.body(points).vertices[:, 2]
        return model.body((points - (0, 0, heights.min())) * (self.height / np.ptp(heights)) + (0, 0, SOLE))


def draw_physique(settings: AvatarSettings, rng: np.random.Generator, elderly: bool = False) -> Physique:
    female = bool(rng.random() < settings.female_share)
    age = float(np.interp(rng.beta(6, 1.5) if elderly else rng.random(), (0, 1), settings.ages))
    usual = (1.645 if female else 1.775) - 0.0012 * max(age - 45, 0)
    height = usual + 0.07 * float(ndtri(rng.uniform(*ndtr((np.array(settings.heights) - usual) / 0.07))))
    build = float(np.clip(rng.normal(0.3, 0.65), -1, 1.6))
    ancestry = rng.dirichlet((0.3, 0.3, 0.4))
    tone = np.clip(ancestry @ (4.2, 1.5, 0.6) + rng.normal(0, 0.5), 0, len(_SKIN_TONES) - 1)
    skin = np.array([np.interp(tone, range(len(_SKIN_TONES)), channel) for channel in _SKIN_TONES.T])

    sex, old = "female" if female else "male", float(np.clip((age - 25) / 65, 0, 1))
    muscle = float(np.clip(rng.normal(0.1 - 0.6 * old, 0.35), -1, 1))
    shapes: dict[str, float] = {}
    for years, share in (("young", 1 - old), ("old", old)):
        shapes |= {f"{name}-{sex}-{years}": share * part for name, part in zip(_ANCESTRIES, ancestry, strict=True)}
        for (muscles, a), (weight, b) in product(_levels(muscle).items(), _levels(min(build, 1)).items()):
            shapes[f"universal-{sex}-{years}-{muscles}muscle-{weight}weight"] = share * a * b
    # Tall people have longer limbs, not only a larger scale.
    end = "max" if height > usual else "min"
    shapes[f"{sex}-young-averagemuscle-averageweight-{end}height"] = abs(height - usual)
    fat = max(build - 0.2, 0)
    shapes |= {
        f"head-{rng.choice(('oval', 'round', 'square'))}": rng.uniform(0, 0.6),
        "head-fat-incr": 0.5 * fat,
        "measure-waist-circ-incr": fat * rng.uniform(0.6, 1.1),
        "measure-hips-circ-incr": fat * (0.6 if female else 0.25),
        "measure-bust-circ-incr": 0.4 * fat,
        "stomach-pregnant-incr": fat * rng.uniform(0.05, 0.2 if female else 0.4),
        "female-young-averagemuscle-averageweight-maxcup-averagefirmness": female * rng.uniform(0, 0.35),
    }
    return Physique(female, age, height, build, skin * rng.uniform(0.98, 1.02, 3), shapes)


def _levels(value: float) -> dict[str, float]:
    return {"min": max(-value, 0), "average": 1 - abs(value), "max": max(value, 0)}
