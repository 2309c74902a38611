"""A folder of users' textures: one subfolder for each use."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from omniflow.config.base import fold, suggest
from omniflow.errors import InputError

USES = ("floor", "wall", "wood", "fabric", "rug", "picture")
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
MAX_PIXELS = 8192 * 8192
KEPT_PIXELS = 1024
WIDTH_IN_NAME = re.compile(r"(?<![\d.,])(\d+(?:[.,]\d+)?) ?(m|cm|mm)$", re.IGNORECASE)
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}


@dataclass(frozen=True)
class TextureFile:
    path: Path
    use: str
    width: float  # metres

    def load(self) -> np.ndarray:
        try:
            with Image.open(self.path) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise InputError(f"{self.path}: over {MAX_PIXELS // 10**6} million pixels")
                image.draft("RGB", (KEPT_PIXELS, KEPT_PIXELS))
                return texture_pixels(ImageOps.exif_transpose(image))
        except (OSError, SyntaxError, Image.DecompressionBombError) as error:
            raise InputError(f"{self.path}: not a readable picture ({error})") from None


def texture_pixels(image: Image.Image) -> np.ndarray:
    """(h, w, 3) uint8 with row 0 at the top, no larger than rooms keep."""
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    image = image.convert("RGB")
    image.thumbnail((KEPT_PIXELS, KEPT_PIXELS))
    return np.asarray(image)


def find_textures(folder: Path | None) -> tuple[TextureFile, ...]:
    if folder is None:
        return ()
    if not folder.is_dir():
        raise InputError(f"rooms.textures: {folder} is not a folder")
    found = []
    for path in sorted(folder.rglob("*")):
        steps = path.relative_to(folder).parts
        if path.suffix.lower() in SUFFIXES and not any(step.startswith((".", "__MACOSX")) for step in steps):
            use = fold(steps[0]).removesuffix("s")
            if use not in USES:
                raise InputError(f"{path}: must lie in a subfolder named for its use; {suggest(use, USES)}")
            found.append(TextureFile(path, use, _width(path)))
    if not found:
        raise InputError(f"rooms.textures: {folder} holds no pictures ({', '.join(SUFFIXES)})")
    return tuple(found)


def _width(path: Path) -> float:
    match = WIDTH_IN_NAME.search(path.stem.strip())
    width = float(match[1].replace(",", ".")) * METRES[match[2].lower()] if match else 1.0
    if not 0.01 <= width <= 100:
        raise InputError(f"{path}: the width in its name must be from 1 cm to 100 m")
    return width
