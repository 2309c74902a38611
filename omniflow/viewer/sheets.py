"""Pictures side by side: captioned tiles and contact sheets."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from omniflow.dataset.reader import Clip
from omniflow.viewer import colours
from omniflow.viewer.painter import Painter

_GAP, _CAPTION_BAR = 6, 26  # px


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font has no accents."""
    path = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
    return ImageFont.truetype(str(path), size)


def captioned(picture: np.ndarray, text: str) -> np.ndarray:
    strip = Image.new("RGB", (picture.shape[1], _CAPTION_BAR), colours.PAPER)
    ImageDraw.Draw(strip).text((4, _CAPTION_BAR / 5), " ".join(text[:200].split()), colours.INK, _font(14))
    return np.concatenate([np.asarray(strip), picture])


def draw_tag(canvas: np.ndarray, text: str, place: np.ndarray, colour: colours.Colour, size: int) -> None:
    """Text on a coloured ground, standing on `place`, and moved as far as is needed to fit the canvas."""
    tag = _tag(text, colour, size)[: canvas.shape[0], : canvas.shape[1]]
    height, width = tag.shape[:2]
    left, top = np.clip(place - [width / 2, height], 0, np.subtract(canvas.shape[1::-1], [width, height])).astype(int)
    canvas[top : top + height, left : left + width] = tag


@lru_cache(maxsize=256)
def _tag(text: str, colour: colours.Colour, size: int) -> np.ndarray:
    text, font = " ".join(text[:80].split()), _font(size)
    tag = Image.new("RGB", (round(font.getlength(text)) + 8, round(size * 1.4)), colour)
    ImageDraw.Draw(tag).text((4, size / 10), text, colours.PAPER, font)
    return np.asarray(tag)


def clip_title(clip: Clip) -> str:
    return f"{clip.name}  ·  {clip.action}  ·  {clip.split}"


def arrange(rows: Sequence[Sequence[np.ndarray]], gap: int = _GAP) -> np.ndarray:
    """Rows of pictures of any sizes, on one sheet."""
    heights = [max(picture.shape[0] for picture in row) + gap for row in rows]
    width = max(sum(picture.shape[1] + gap for picture in row) for row in rows)
    sheet = np.full((sum(heights) + gap, width + gap, 3), colours.PAPER, np.uint8)
    for row, top in zip(rows, np.cumsum([gap, *heights]), strict=False):
        left = gap
        for picture in row:
            sheet[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
            left += picture.shape[1] + gap
    return sheet


def close_up_sides(height: int) -> tuple[int, int]:
    return max(1, height * 3 // 4), height


def tile(painter: Painter, index: int, size: int, layers: Collection[str]) -> np.ndarray:
    """The whole frame, and the close-up beside it."""
    frame = painter.clip[index]
    whole = painter.whole(frame, size, layers)
    return arrange([[whole, painter.close_up(frame, close_up_sides(len(whole)), layers)]], gap=0)


def captioned_tile(painter: Painter, index: int, size: int, layers: Collection[str]) -> np.ndarray:
    return captioned(tile(painter, index, size, layers), f"{clip_title(painter.clip)}  ·  frame {index}")


def spread(count: int, most: int) -> list[int]:
    """Up to `most` positions, evenly from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()


def contact_sheet(clips: Sequence[Clip], size: int, layers: Collection[str]) -> np.ndarray:
    """Each clip's key moment, or for a single clip, twelve of its frames."""
    if len(clips) == 1:
        painter = Painter(clips[0])
        shots = [(painter, frame) for frame in spread(len(painter.clip), 12)]
    else:
        shots = [(painter, painter.key_frame) for painter in map(Painter, clips)]
    tiles = [captioned_tile(painter, frame, size, layers) for painter, frame in shots]
    columns = int(np.ceil(np.sqrt(0.7 * len(tiles))))
    return arrange([tiles[first : first + columns] for first in range(0, len(tiles), columns)])
