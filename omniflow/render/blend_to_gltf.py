"""`python -m omniflow.render.blend_to_gltf ROOM.blend OUT.glb LIST.json`: export a room, and list the files it uses."""

import json
import sys
from pathlib import Path

import bpy


def main(blend: str, gltf: str, listing: str) -> None:
    bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    try:
        bpy.ops.wm.open_mainfile(filepath=blend, load_ui=False, use_scripts=False)
        bpy.ops.export_scene.gltf(
            filepath=gltf,
            export_format="GLB",
            export_apply=True,
            use_renderable=True,
            use_active_scene=True,
            export_animations=False,
            export_skins=False,
            export_morph=False,
        )
    except RuntimeError as error:
        sys.exit(str(error).strip().splitlines()[-1])
    Path(listing).write_text(json.dumps(sorted(set(bpy.utils.blend_paths(absolute=True)))), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
