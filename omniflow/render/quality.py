"""What `quality` and `engine` mean in samples."""

from dataclasses import dataclass, replace
from typing import Literal

from omniflow.config.generate import Config

Denoiser = Literal["FAST", "BALANCED", "HIGH"]  # Open Image Denoise's quality


@dataclass(frozen=True)
class Sampling:
    samples: int
    denoiser: Denoiser | None
    seed: int = 0
    clean_guides: bool = True  # denoise the albedo and normals first, as Blender does: four times the work


@dataclass(frozen=True)
class Quality:
    whole_frame: Sampling
    plate: Sampling
    movers: Sampling
    light_points: int  # for the widest light; at most 32
    shadow_tolerance: float  # shadows are refined until neighbours differ by less than this share of the light


def _quick(samples: int, denoiser: Denoiser) -> Sampling:
    return Sampling(samples, denoiser, clean_guides=False)


_QUALITIES = {
    "draft": Quality(_quick(4, "FAST"), _quick(8, "FAST"), _quick(4, "FAST"), 8, 0.25),
    "standard": Quality(Sampling(32, "HIGH"), Sampling(48, "HIGH"), _quick(16, "HIGH"), 24, 0.08),
    "high": Quality(Sampling(256, "HIGH"), Sampling(256, "HIGH"), Sampling(64, "HIGH"), 32, 0.03),
}


def quality_of(config: Config) -> Quality:
    quality, samples = _QUALITIES[config.quality], config.render.samples
    if samples is None:
        return quality
    whole_frame, movers = replace(quality.whole_frame, samples=samples), replace(quality.movers, samples=samples)
    return replace(quality, whole_frame=whole_frame, movers=movers)
