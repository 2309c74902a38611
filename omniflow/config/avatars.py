"""The `avatars` section."""

from typing import Annotated, Literal, get_args

from pydantic import Field, field_validator

from omniflow.config.base import Settings

Top = Literal["t_shirt", "polo", "shirt", "sweater", "hoodie", "jacket"]
Bottom = Literal["trousers", "jeans", "shorts", "skirt"]
HairStyle = Literal["bald", "balding", "cropped", "short", "curly", "bob", "long", "bun", "ponytail"]
Age = Annotated[float, Field(ge=18, le=100)]
Height = Annotated[float, Field(ge=1.4, le=2.05)]


class AvatarSettings(Settings):
    ages: tuple[Age, Age] = (18.0, 90.0)  # years
    heights: tuple[Height, Height] = (1.48, 1.98)  # metres, barefoot
    female_share: float = Field(0.5, ge=0, le=1)
    tops: tuple[Top, ...] = Field(get_args(Top), min_length=1)
    bottoms: tuple[Bottom, ...] = Field(get_args(Bottom), min_length=1)
    hair: tuple[HairStyle, ...] = Field(get_args(HairStyle), min_length=1)

    @field_validator("ages", "heights")
    @classmethod
    def _ascending(cls, limits: tuple[float, float]) -> tuple[float, float]:
        if limits[0] > limits[1]:
            raise ValueError("give the lower limit first")
        return limits
