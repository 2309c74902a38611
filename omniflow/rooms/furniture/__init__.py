"""Every kind of furniture and clutter. To add one, write a function under `@kind` in any of these modules."""

from omniflow.rooms.furniture import (
    beds,
    belongings,
    care,
    clutter,
    electrics,
    kitchen,
    plants,
    seating,
    storage,
    tables,
    wall_things,
)

__all__ = [
    "beds",
    "belongings",
    "care",
    "clutter",
    "electrics",
    "kitchen",
    "plants",
    "seating",
    "storage",
    "tables",
    "wall_things",
]
