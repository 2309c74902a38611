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
    light_tree: bool = True  # choose lights by their effect: less noise, and a fifth more time


@dataclass(frozen=True)
class Quality:
    whole_frame: Sampling
    plate: Sampling
    movers: Sampling
    light_points: int  # for the widest light; at most 32
    bright_spots: int  # the most surfaces that cast shadows as lights do
    shadow_tolerance: float  # shadows are refined until neighbours differ by less than this share of the light

    def plate_in(self, lighting: str) -> Sampling:
        """A shaded lamp's light is mostly indirect, and so far noisier."""
        return replace(self.plate, samples=self.plate.samples * (2 if lighting in ("lamps", "night") else 1))


_DRAFT = Sampling(4, "FAST", clean_guides=False, light_tree=False)
_QUALITIES = {
    "draft": Quality(_DRAFT, _DRAFT, _DRAFT, 8, 0, 0.25),
    "standard": Quality(
        Sampling(32, "HIGH"), Sampling(24, "HIGH"), Sampling(16, "HIGH", clean_guides=False), 24, 3, 0.08
    ),
    "high": Quality(Sampling(256, "HIGH"), Sampling(256, "HIGH"), Sampling(64, "HIGH"), 32, 3, 0.03),
}


def quality_of(config: Config) -> Quality:
    quality, samples = _QUALITIES[config.quality], config.render.samples
    if samples is None:
        return quality
    whole_frame, movers = replace(quality.whole_frame, samples=samples), replace(quality.movers, samples=samples)
    return replace(quality, whole_frame=whole_frame, movers=movers)
