"""The strength of each sensor effect, drawn for one clip. The defaults of each class do nothing."""

from dataclasses import dataclass

import numpy as np

from omniflow.config.sensor import SensorSettings
from omniflow.render.sensor_meter import Reading, luminance

MIDDLE_GREY = 0.18
WELL_LIT = 0.1  # the plate's brightness below which the camera runs out of shutter time and raises its gain


@dataclass(frozen=True)
class Exposure:
    gain: float = 1.0


@dataclass(frozen=True)
class WhiteBalance:
    gains: tuple[float, ...] = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class ToneCurve:
    shoulder: float = 0.0  # the share of the range, below white, over which highlights roll off
    contrast: float = 0.0
    black: float = 0.0
    saturation: float = 1.0
    evening_out: float = 0.0  # wide dynamic range: how much of the room's broad light and shade is taken out


@dataclass(frozen=True)
class Vignetting:
    falloff: float = 0.0  # the share of light lost at the rim
    rim: float = 0.0  # the share of the angle of view over which the barrel fades the picture out


@dataclass(frozen=True)
class Softness:
    sigma: float = 0.0  # pixels, at the rim
    centre: float = 0.0  # the share of that blur that reaches the centre
    glare: float = 0.0  # the share of the highlights' light that scatters around them


@dataclass(frozen=True)
class Sharpening:
    amount: float = 0.0
    sigma: float = 0.0


@dataclass(frozen=True)
class Noise:
    sigma: float = 0.0  # grey levels, at middle grey
    colour: float = 0.0  # of the colour blotches, relative to the grain
    seed: int = 0


@dataclass(frozen=True)
class Compression:
    quality: int | None = None


@dataclass(frozen=True)
class Effects:
    """One field for each switch of `SensorSettings`."""

    auto_exposure: Exposure
    white_balance: WhiteBalance
    tone_curve: ToneCurve
    vignetting: Vignetting
    softness: Softness
    sharpening: Sharpening
    noise: Noise
    compression: Compression


def draw_effects(
    settings: SensorSettings, reading: Reading, size: int, infrared: bool, rng: np.random.Generator
) -> Effects:
    """Every effect is drawn, and none looks at another, so a switch changes nothing else."""
    darkness = float(np.clip(WELL_LIT / reading.brightness, 1, 64))
    pixel = (max(size, 512) / 1024) ** 0.5  # larger sensors resolve more, but not in proportion
    drawn = {
        "auto_exposure": _draw_exposure(reading, darkness, rng),
        "white_balance": _draw_white_balance(reading, rng),
        "tone_curve": ToneCurve(
            shoulder=rng.uniform(0.15, 0.6),
            contrast=rng.uniform(0.15, 0.6),
            black=rng.uniform(0, 0.03),
            saturation=1 + rng.uniform(-0.05, 0.45) - 0.05 * np.log2(darkness),
            evening_out=rng.uniform(0, 0.4),
        ),
        "vignetting": Vignetting(rng.uniform(0.1, 0.5), rng.uniform(0.01, 0.05) * (rng.random() < 0.65)),
        "softness": Softness(
            sigma=pixel * rng.uniform(0.6, 1.1) * (1.2 if infrared else 1),  # lenses are focused for visible light
            centre=rng.uniform(0.1, 0.5),
            glare=rng.uniform(0.02, 0.12),
        ),
        "sharpening": Sharpening(rng.uniform(0.2, 1.0), pixel * rng.uniform(1.0, 1.8)),
        "noise": Noise(
            sigma=rng.uniform(0.6, 1.5) * max(darkness, 12 if infrared else 1) ** 0.4,
            colour=rng.uniform(0.4, 1.0) * (not infrared),
            seed=int(rng.integers(2**31)),
        ),
        "compression": Compression(int(rng.integers(72, 96))),
    }
    return Effects(**{name: effect if getattr(settings, name) else type(effect)() for name, effect in drawn.items()})  # type: ignore[arg-type]


def _draw_exposure(reading: Reading, darkness: float, rng: np.random.Generator) -> Exposure:
    stops = rng.uniform(-0.1, 0.65)
    # Industrial cameras are often set for the floor and the people, and let white walls burn out.
    burnt_out = rng.uniform(0.4, 1.1) * (rng.random() < 0.15)
    # The gain has a ceiling, so night stays darker than day.
    return Exposure(float(MIDDLE_GREY / reading.brightness * 2 ** (stops + burnt_out / darkness) * darkness**-0.25))


def _draw_white_balance(reading: Reading, rng: np.random.Generator) -> WhiteBalance:
    """Cameras take out most of the light's colour, and miss by a little."""
    gains = np.exp(-rng.uniform(0.75, 1.0) * reading.log_cast + rng.normal(0, [0.04, 0.02, 0.06]))
    lit = np.exp(reading.log_cast)
    return WhiteBalance(tuple((gains * luminance(lit) / luminance(lit * gains)).tolist()))
