"""Plan one room from the settings and a random stream."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from omniflow.config.base import fold, suggest
from omniflow.config.presets import room_templates
from omniflow.config.rooms import RoomSettings
from omniflow.errors import InputError
from omniflow.rooms.furnished import furnish
from omniflow.rooms.lighting import draw_lighting, light_room
from omniflow.rooms.pieces import Source
from omniflow.rooms.room import Room
from omniflow.rooms.template import read_template
from omniflow.rooms.textures.fields import pick
from omniflow.rooms.textures.own import find_textures

TEMPLATE_SUFFIXES = (".yaml", ".yml")
MODEL_SUFFIXES = (".blend", ".glb", ".gltf")


def plan_room(settings: RoomSettings, rng: np.random.Generator, people: int) -> Room:
    choice_rng, room_rng, light_rng = rng.spawn(3)
    path = _locate(pick(choice_rng, settings.templates))
    if path.suffix.lower() in MODEL_SUFFIXES:
        room, sources, _ = _own_room(path)
    else:
        textures = find_textures(settings.textures)
        room, sources = furnish(read_template(path), settings.size, textures, settings.texture_share, people, room_rng)
    lighting = draw_lighting(settings.lighting, light_rng)
    surface = 2 * room.outline.area + room.outline.length * room.height
    items, lights = light_room(lighting, room.items, sources, surface, light_rng)
    return replace(room, template=path.stem, lighting=lighting, items=items, lights=lights)


def room_files(settings: RoomSettings) -> tuple[Path, ...]:
    """Every file that rooms can be made from. Raises `InputError` if one of them is unusable."""
    files = []
    for path in dict.fromkeys(map(_locate, settings.templates)):
        files.append(path)
        if path.suffix.lower() in MODEL_SUFFIXES:
            files += _own_room(path)[2]
        else:
            read_template(path)
    for texture in find_textures(settings.textures):
        texture.load()
        files.append(texture.path)
    return tuple(files)


def _own_room(path: Path) -> tuple[Room, list[Source], list[Path]]:
    from omniflow.rooms.own.model import own_room  # trimesh is slow to import

    return own_room(path)


def _locate(name: str) -> Path:
    known = room_templates()
    if fold(name) in known:
        return known[fold(name)]
    path = Path(name)
    if path.suffix.lower() not in TEMPLATE_SUFFIXES + MODEL_SUFFIXES:
        files = ", ".join(TEMPLATE_SUFFIXES + MODEL_SUFFIXES)
        raise InputError(f"rooms.templates: '{name}' is no template and no {files} file; {suggest(name, known)}")
    if not path.is_file():
        raise InputError(f"rooms.templates: {path}: no such file")
    return path
