"""What a run should cost in time and disk, before any of it is measured."""

from dataclasses import dataclass

from omniflow.config.generate import Config

_QUALITY = {"draft": 0.35, "standard": 1.0, "high": 4.0}


@dataclass(frozen=True)
class Forecast:
    """Seconds of one CPU core, and bytes."""

    room_seconds: float
    clip_seconds: float
    clip_bytes: float

    @classmethod
    def of(cls, config: Config) -> "Forecast":
        """From runs with the default settings at 512 px; good to a factor of about two."""
        area = (config.size / 512) ** 2
        room, frame, frame_bytes = 1 + 0.3 * area, config.people * (0.01 + 0.01 * area), config.people * 20e3 * area
        if "rgb" in config.modalities:
            tracing = area * _QUALITY[config.quality]
            room += 40 * tracing * (config.engine == "layered")
            frame += (0.3 * config.people if config.engine == "layered" else 15) * tracing
            frame_bytes += area * (60e3 if config.storage.rgb == "jpeg" else 300e3)
        return cls(room, config.people * 0.5 + config.frames * frame, 200e3 * area + config.frames * frame_bytes)
