"""What a run should cost in time and disk, before any of it is measured."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from omniflow.config.generate import Config
from omniflow.render.quality import quality_of
from omniflow.rooms.lighting import DEFAULT_SHARES

_LABEL_BYTES = {"flow": 8e3, "depth": 3e3, "mask": 600}  # for one person in one frame
_PICTURE_BYTES = {"jpeg": 80e3, "png": 380e3}
_SAMPLE_SECONDS = {"plate": 1.17, "person": 0.02, "frame": 1.85}  # for one sample at 512 px
START_SECONDS = 6  # until a worker has loaded its libraries and compiled code


@dataclass(frozen=True)
class Forecast:
    """Seconds of one CPU core, and bytes."""

    room_seconds: float
    clip_seconds: float
    clip_bytes: float

    @classmethod
    def of(cls, config: Config) -> "Forecast":
        """Fitted to the benchmark."""
        area = (config.size / 512) ** 2
        return cls(*_seconds(config, area), _clip_bytes(config, area))


def _seconds(config: Config, area: float) -> tuple[float, float]:
    room, person, frame = 1.0, 0.15, config.people * 0.0015
    if set(config.modalities) != {"keypoints"}:
        room, frame = room + 0.3 * area, frame + config.people * (0.004 + 0.005 * area)
    if "rgb" in config.modalities:
        room, person, quality = room + 2.5, person + 0.15, quality_of(config)
        if config.engine == "layered":
            shares = Counter(config.rooms.lighting) or DEFAULT_SHARES
            plate_samples = fmean([quality.plate_in(lighting).samples for lighting in shares], list(shares.values()))
            room += area * _SAMPLE_SECONDS["plate"] * plate_samples
            frame += config.people * (0.07 + area * _SAMPLE_SECONDS["person"] * quality.movers.samples)
        else:
            frame += 0.3 + area * _SAMPLE_SECONDS["frame"] * quality.whole_frame.samples
    return room, config.people * person + config.frames * frame


def _clip_bytes(config: Config, area: float) -> float:
    labels = sum(_LABEL_BYTES.get(modality, 0) for modality in config.modalities)
    picture = _PICTURE_BYTES[config.storage.rgb] if "rgb" in config.modalities else 0
    backdrop = 120e3 if "depth" in config.modalities else 10e3
    return 6e3 + area * backdrop + config.frames * (area * picture + config.people * (300 + area * labels))
