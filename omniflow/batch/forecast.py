"""What a run should cost in time and disk, before any of it is measured."""

from dataclasses import dataclass

from omniflow.config.generate import Config

_LABEL_BYTES = {"flow": 8e3, "depth": 3e3, "mask": 600}  # for one person in one frame
_PICTURE_BYTES = {"jpeg": 80e3, "png": 380e3}
_QUALITY = {"draft": 0.2, "standard": 1.0, "high": 6.0}
START_SECONDS = 6  # until a worker has loaded its libraries and compiled code


@dataclass(frozen=True)
class Forecast:
    """Seconds of one CPU core, and bytes."""

    room_seconds: float
    clip_seconds: float
    clip_bytes: float

    @classmethod
    def of(cls, config: Config) -> "Forecast":
        """Fitted to the benchmark; the full engine and high quality go by their sample counts."""
        area = (config.size / 512) ** 2
        return cls(*_seconds(config, area), _clip_bytes(config, area))


def _seconds(config: Config, area: float) -> tuple[float, float]:
    room, person, frame = 1.0, 0.15, config.people * 0.0015
    if set(config.modalities) != {"keypoints"}:
        room, frame = room + 0.3 * area, frame + config.people * (0.004 + 0.005 * area)
    if "rgb" in config.modalities:
        tracing = area * _QUALITY[config.quality]
        room += 2.5 + 56 * tracing * (config.engine == "layered")
        person += 0.15
        frame += config.people * (0.07 + 0.33 * tracing) if config.engine == "layered" else 0.3 + 60 * tracing
    return room, config.people * person + config.frames * frame


def _clip_bytes(config: Config, area: float) -> float:
    labels = sum(_LABEL_BYTES.get(modality, 0) for modality in config.modalities)
    picture = _PICTURE_BYTES[config.storage.rgb] if "rgb" in config.modalities else 0
    backdrop = 120e3 if "depth" in config.modalities else 10e3
    return 6e3 + area * backdrop + config.frames * (area * picture + config.people * (300 + area * labels))
