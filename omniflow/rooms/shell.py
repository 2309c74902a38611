"""Floor, ceiling, walls and skirting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Item, Material, Mesh, join, placement
from omniflow.rooms.floor_plan import SKIRTING, WALL_THICKNESS, FloorPlan, Wall
from omniflow.rooms.style import Style, at_true_scale
from omniflow.rooms.template import Template
from omniflow.rooms.textures.fields import pick, rgb

LAP = 0.002  # surfaces run this far past each other, so that no ray slips between them
CASING = 0.07  # the width of a door's trim


def build_shell(plan: FloorPlan, template: Template, style: Style, rng: np.random.Generator) -> list[Item]:
    lapped = plan.outline.buffer(LAP, join_style="mitre")
    flooring = pick(rng, template.floors)
    floor = shapes.flat(lapped, style.floor(flooring))
    turn = np.pi / 2 * rng.integers(2) + np.pi / 4 * (flooring == "parquet")
    floor = replace(floor, uv=(floor.uv @ placement(heading=turn)[:2, :2]).astype(np.float32))
    ceiling = shapes.inside_out(shapes.flat(lapped, style.paint("e8e7e3"), plan.height))
    items = [Item("floor", "floor", at_true_scale(floor)), Item("ceiling", "ceiling", at_true_scale(ceiling))]

    colour, decor = pick(rng, template.wall_colours), pick(rng, template.walls)
    plain = style.own("wall") or style.paint(colour)
    strength = rng.uniform(0.3, 0.7)
    tint = style.paint(bytes((strength * rgb(style.accents[1]) + (1 - strength) * rgb(colour)).astype(np.uint8)).hex())
    special = style.wallpaper(colour) if decor == "wallpaper" else tint if decor == "accent" else plain
    all_papered, feature = decor == "wallpaper" and rng.random() < 0.5, pick(rng, plan.walls)
    skirting = (pick(rng, (style.white, style.white, style.wood, style.grey)), rng.uniform(0.06, 0.11))
    for wall in plan.walls:
        upper = special if all_papered or wall is feature else plain
        bands = [(-LAP, 0.95, tint if decor == "dado" else upper), (0.95, plan.height + LAP, upper)]
        mesh = join([*_faces(wall, bands), *_reveals(wall, plain), *_skirting(wall, *skirting)])
        items.append(Item("wall", "wall", at_true_scale(mesh).transformed(placement(*wall.pose))))
    return items


def _faces(wall: Wall, bands: Sequence[tuple[float, float, Material]]) -> list[Mesh]:
    holes = shapely.union_all(
        [shapely.box(o.along - o.width / 2, o.bottom or -1, o.along + o.width / 2, o.top) for o in wall.openings]
    )
    faces = [shapes.flat(shapely.box(-LAP, low, wall.length + LAP, high) - holes, paint) for low, high, paint in bands]
    return [shapes.inside_out(shapes.posed(face, x=np.pi / 2)) for face in faces]


def _reveals(wall: Wall, paint: Material) -> list[Mesh]:
    """The four sides of each window's hole."""
    sides = []
    for opening in (opening for opening in wall.openings if opening.bottom):
        size, at = (opening.width, WALL_THICKNESS, opening.top - opening.bottom), (opening.along, -WALL_THICKNESS / 2)
        hole = shapes.inside_out(shapes.box(size, paint, (*at, opening.bottom), 0))
        kept = np.ptp(hole.vertices[hole.faces, 1], axis=1) > 0
        sides.append(replace(hole, faces=hole.faces[kept], uv=hole.uv[kept], face_materials=hole.face_materials[kept]))
    return sides


def _skirting(wall: Wall, material: Material, height: float) -> list[Mesh]:
    doors = [opening for opening in wall.openings if not opening.bottom]
    ends = sorted([0, wall.length, *(o.along + side * (o.width / 2 + CASING) for o in doors for side in (-1, 1))])
    height += 0.001 * round(abs(np.sin(wall.pose[3])))  # tops that meet in a corner must not coincide
    return [
        shapes.box((end - start, SKIRTING, height), material, ((start + end) / 2, SKIRTING / 2, 0))
        for start, end in zip(ends[::2], ends[1::2], strict=True)
    ]
