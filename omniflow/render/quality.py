"""What `quality` and `engine` mean in samples."""

from dataclasses import dataclass, replace
from typing import Literal

from omniflow.config.generate import Config


@dataclass(frozen=True)
class Sampling:
    samples: int
    denoiser: Literal["FAST", "BALANCED", "HIGH"] | None  # Open Image Denoise's quality
    seed: int = 0


@dataclass(frozen=True)
class Quality:
    whole_frame: Sampling
    plate: Sampling
    movers: Sampling
    light_points: int  # for the widest light; at most 32
    shadow_tolerance: float  # shadows are refined until neighbours differ by less than this share of the light


_QUALITIES = {
    "draft": Quality(Sampling(4, "FAST"), Sampling(6, "FAST"), Sampling(2, "FAST"), 8, 0.25),
    "standard": Quality(Sampling(32, "HIGH"), Sampling(24, "HIGH"), Sampling(10, "BALANCED"), 24, 0.08),
    "high": Quality(Sampling(256, "HIGH"), Sampling(128, "HIGH"), Sampling(48, "HIGH"), 32, 0.03),
}


def quality_of(config: Config) -> Quality:
    quality, samples = _QUALITIES[config.quality], config.render.samples
    if samples is None:
        return quality
    whole_frame, movers = replace(quality.whole_frame, samples=samples), replace(quality.movers, samples=samples)
    return replace(quality, whole_frame=whole_frame, movers=movers)
