"""Where people and the camera can be, given what is in a room."""

import shapely

NARROWEST = 0.4  # a person does not get through less


def walkable(floor: shapely.Geometry) -> shapely.Geometry:
    """The largest connected part of a floor that a person gets through. It may be empty."""
    core = largest_part(floor.buffer(-NARROWEST / 2, join_style="mitre"))
    return largest_part(core.buffer(NARROWEST / 2 + 0.03, join_style="mitre") & floor)  # the extra restores corners


def camera_floor(outline: shapely.Geometry, free: shapely.Geometry, tall: shapely.Geometry) -> shapely.Geometry:
    """Well away from walls and tall things and near the free floor; in a cramped room, as far as can be."""
    for scale in (1, 0.7, 0.4, 0.1):
        floor = (outline.buffer(-1.4 * scale) & free.buffer(0.3)) - tall.buffer(0.8 * scale, quad_segs=3)
        if floor.area > 0.2:
            break
    return floor


def largest_part(shape: shapely.Geometry) -> shapely.Geometry:
    return max(shapely.get_parts(shape), key=lambda part: part.area, default=shape)
