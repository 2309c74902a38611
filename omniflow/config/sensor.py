"""The `sensor` section: one switch for each effect. Their strengths are drawn for each clip."""

from omniflow.config.base import Settings


class SensorSettings(Settings):
    auto_exposure: bool = True
    white_balance: bool = True
    tone_curve: bool = True
    vignetting: bool = True
    softness: bool = True
    sharpening: bool = True
    noise: bool = True
    compression: bool = True
