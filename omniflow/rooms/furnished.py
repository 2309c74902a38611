"""Build a room from a template, ready to be lit."""

from collections.abc import Sequence

import numpy as np

from omniflow.config.rooms import RoomSize
from omniflow.geometry.mesh import Item, placement
from omniflow.rooms.fittings import fit_out
from omniflow.rooms.floor_plan import SKIRTING, draw_floor_plan
from omniflow.rooms.furnishing import Furnishing
from omniflow.rooms.layout import Layout
from omniflow.rooms.open_floor import camera_floor, walkable
from omniflow.rooms.pieces import Source
from omniflow.rooms.reserve import SQUARE, draw_reserves, square_side
from omniflow.rooms.room import Room, Window
from omniflow.rooms.shell import build_shell
from omniflow.rooms.space import FLAT, HEADROOM, compose, footprint
from omniflow.rooms.style import Style
from omniflow.rooms.template import Template
from omniflow.rooms.textures.own import TextureFile

MAX_ROUNDS = 4
ROOMY = 24.0  # m²
LEAST_RESERVE = 0.65


def furnish(
    template: Template,
    size: RoomSize | None,
    textures: Sequence[TextureFile],
    texture_share: float,
    people: int,
    rng: np.random.Generator,
) -> tuple[Room, list[Source]]:
    """An unlit, unnamed room, and what can shine in it."""
    plan_rng, style_rng, shell_rng, layout_rng = rng.spawn(4)
    extra = 0.8 * (square_side(people) - SQUARE)
    plan = draw_floor_plan(template, size, extra, plan_rng)
    style = Style(style_rng, template.fabric_colours, textures, texture_share)
    items = build_shell(plan, template, style, shell_rng)

    room = Furnishing(plan.outline, plan.height, plan.masonry)
    fit_out(room, plan, template, style, shell_rng)
    goals = [compose(opening.pose, (0, 0.9, 0, 0)) for opening in (plan.windows[0], *plan.doors[:1])]
    # A small room of a fixed size keeps less floor free, or its bed or sofa would not fit.
    share = float(np.clip(plan.outline.area / ROOMY, LEAST_RESERVE, 1)) if size and people == 1 else 1.0
    room.reserves = draw_reserves(plan.outline.bounds, room.solids, goals, people, share, layout_rng)
    layout = Layout(room, plan, style, layout_rng)
    # A fixed size far beyond the template's own gets its list several times over.
    rounds = int(plan.outline.area / ((template.width[1] + extra) * (template.length[1] + extra)) + 0.3) if size else 1
    for entry in template.furniture:
        for _ in range(np.clip(rounds, 1, MAX_ROUNDS)):
            layout.add(entry)

    sources = []
    for placed in room.placed:
        piece, matrix = placed.piece, placement(*placed.pose)
        items.append(Item(piece.kind.name, piece.kind.category, piece.mesh.transformed(matrix)))
        sources += [source.transformed(matrix) for source in piece.sources]
    boxes = room.obstacles
    blocked = footprint(boxes[(boxes[:, 5] < HEADROOM) & (boxes[:, 6] > FLAT)])
    free = walkable(plan.outline.buffer(-SKIRTING, join_style="mitre") - blocked)
    overhead = camera_floor(plan.outline, free, footprint(boxes[boxes[:, 6] > 1.6]))
    windows = (Window(placement(*plan.windows[0].pose), plan.windows[0].width),)
    return Room("", "", plan.height, plan.outline, free, overhead, windows, tuple(items), ()), sources
