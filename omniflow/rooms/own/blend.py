"""Convert a .blend file to glTF once, in another process, as only the renderer may load Blender."""

import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from omniflow.cache import cache_folder
from omniflow.errors import InputError

SECONDS_ALLOWED = 900


def stamp(*paths: Path) -> str:
    """Changes when one of the files does."""
    states = [(str(p.resolve()), p.is_file() and (p.stat().st_size, p.stat().st_mtime_ns)) for p in paths]
    return hashlib.sha256(json.dumps(states).encode()).hexdigest()[:32]


def converted(blend: Path) -> tuple[Path, list[Path]]:
    """The cached glTF file, and the textures and libraries that the .blend file links to."""
    folder = cache_folder() / "rooms"
    listing = folder / f"{stamp(blend)}.json"

    def cached() -> tuple[Path, list[Path]]:
        linked = [Path(name) for name in json.loads(listing.read_bytes())]
        return folder / f"{stamp(blend, *linked)}.glb", [path for path in linked if path.is_file()]

    if not (listing.is_file() and cached()[0].is_file()):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            new_gltf, new_listing = Path(scratch, "room.glb"), Path(scratch, "files.json")
            _export(blend, new_gltf, new_listing)
            new_listing.replace(listing)
            new_gltf.replace(cached()[0])
    return cached()


def _export(blend: Path, gltf: Path, listing: Path) -> None:
    command = [sys.executable, "-P", "-m", "omniflow.render.blend_to_gltf", *map(str, (blend.resolve(), gltf, listing))]
    try:
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=SECONDS_ALLOWED)
    except subprocess.TimeoutExpired:
        raise InputError(f"{blend}: Blender took over {SECONDS_ALLOWED // 60} minutes to convert it") from None
    if not listing.is_file():
        cause = run.stderr.strip().rpartition("\n")[2] or f"exit status {run.returncode}"
        raise InputError(f"{blend}: Blender could not convert it: {cause[:300]}")
