"""Wood, stone, plaster and floors. Each floor function returns an image and the metres that it spans."""

from collections.abc import Callable, Iterable

import cv2
import numpy as np

from omniflow.rooms.textures.fields import clouds, noise, pick, rgb, shaded

FLOOR_PIXELS = 1024
WOODS = ("bfa37f", "b0916a", "a07e5a", "c6b294", "8f6c4a", "755740", "574133", "a87e55", "7f5b43")
FLOOR_WOODS = (*WOODS, "a39482", "8b7f73", "5a463c", "bba98f", "a98a66")
TILES = ("cfc8ba", "bdb5a6", "a5a29c", "d8d5cd", "7c7a77", "b08d70", "c7b79c", "5d5d5e", "a9735a")
CARPETS = ("8f8a80", "a79c88", "666d73", "55606b", "7b7468", "b3ab9c", "4f5256", "6d7568", "77655c")
VINYLS = ("b9b4a5", "a3aca8", "c2b291", "97a3ab", "b8a58a", "a2a58f", "8f9294")

Floor = tuple[np.ndarray, float]


def grain(rng: np.random.Generator, size: int = 512) -> np.ndarray:
    """The brightness of sawn wood, about a metre of it, with the grain along the rows."""
    rings = np.arange(size, dtype=np.float32)[:, None] * (36 / size) + 1.3 * noise(rng, size, 8, 2)
    rings += 0.12 * noise(rng, size, 32, 8)
    rings -= np.floor(rings)
    streaks = 0.035 * noise(rng, size, 256, 8) + 0.035 * noise(rng, size, 32, 2)
    return 1.04 + streaks - rng.uniform(0.08, 0.2) * rings * rings


def mottle(rng: np.random.Generator, amount: float, speckle: float, size: int = 256) -> np.ndarray:
    """The brightness of plaster, stone or pile: soft blotches and fine specks."""
    return 1 + amount * clouds(rng, size, 4, 0.7) + speckle * 3.5 * (rng.random((size, size), np.float32) - 0.5)


def tiling(rng: np.random.Generator, size: int, rows: int, columns: int, joint: float, spread: float) -> np.ndarray:
    """The brightness of square tiles, or of oblong ones laid like bricks."""
    high, wide = size // rows, size // columns
    shift = wide // 2 * (rows != columns)
    tiles = [(r * high, c * wide + r % 2 * shift, high, wide) for r in range(rows) for c in range(columns)]
    return _laid(rng, size, tiles, mottle(rng, rng.uniform(0.008, 0.035), 0.008, 512), spread, joint, 2)


def planks(rng: np.random.Generator) -> Floor:
    rows = pick(rng, (16, 20, 24, 32, 44))
    edges = np.linspace(0, FLOOR_PIXELS, rows + 1).round().astype(int)
    boards = []
    for row in range(rows):
        count = 2 + rows // 12
        ends = ((np.arange(count + 1) + rng.random()) * FLOOR_PIXELS / count).astype(int)
        ends[1:-1] += rng.integers(-40, 40, count - 1)
        boards += [(edges[row], ends[i], edges[row + 1] - edges[row], ends[i + 1] - ends[i]) for i in range(count)]
    return _wooden(rng, boards), 3.0


def parquet(rng: np.random.Generator) -> Floor:
    """Herringbone or basket weave, of strips 7 cm wide."""
    if rng.random() < 0.7:
        starts = [(row, row + 16 * band) for row, band in np.ndindex(32, 2)]
        strips = [strip for row, column in starts for strip in ((row, column, 1, 8), (row, column - 1, 8, 1))]
    else:
        strips = [
            (4 * row + strip, 4 * column, 1, 4) if (row + column) % 2 else (4 * row, 4 * column + strip, 4, 1)
            for row, column, strip in np.ndindex(8, 8, 4)
        ]
    return _wooden(rng, np.array(strips) * (FLOOR_PIXELS // 32)), 2.1


def tile(rng: np.random.Generator) -> Floor:
    rows, columns = pick(rng, ((8, 8), (8, 8), (8, 4), (4, 4)))
    brightness = tiling(rng, FLOOR_PIXELS, rows, columns, rng.uniform(0.6, 0.82), rng.uniform(0.01, 0.035))
    return _worn(rng, pick(rng, TILES), brightness), rng.uniform(2.4, 3.0)


def carpet(rng: np.random.Generator) -> Floor:
    pile = np.tile(mottle(rng, 0.008, 0.06, 512) + 0.035 * noise(rng, 512, 128), (2, 2))
    return _worn(rng, pick(rng, CARPETS), pile + 0.014 * noise(rng, FLOOR_PIXELS, 4, 16)), 4.0


def carpet_tile(rng: np.random.Generator) -> Floor:
    ribs = mottle(rng, 0.008, 0.06, 512) + 0.05 * noise(rng, 512, 256, 16)
    # Every other tile is a pixel taller than wide, which turns its ribs.
    tiles = [(128 * row, 128 * column, 128 + (row + column) % 2, 128) for row, column in np.ndindex(8, 8)]
    return _worn(rng, pick(rng, CARPETS[2:]), _laid(rng, FLOOR_PIXELS, tiles, ribs, 0.025, 0.9, 1)), 4.0


def vinyl(rng: np.random.Generator) -> Floor:
    flecks = np.tile(mottle(rng, 0.008, 0.02, 512) + 0.022 * noise(rng, 512, 128, 64), (2, 2))
    flecks[:, ::512] *= 0.8
    return _worn(rng, pick(rng, VINYLS), flecks), 4.0


FLOORS: dict[str, Callable[[np.random.Generator], Floor]] = {
    floor.__name__: floor for floor in (planks, parquet, tile, carpet, carpet_tile, vinyl)
}


def _wooden(rng: np.random.Generator, boards: Iterable) -> np.ndarray:
    brightness = _laid(rng, FLOOR_PIXELS, boards, grain(rng), rng.uniform(0.03, 0.09), rng.uniform(0.6, 0.85), 1)
    return _worn(rng, pick(rng, FLOOR_WOODS), brightness)


def _worn(rng: np.random.Generator, colour: str, brightness: np.ndarray) -> np.ndarray:
    stains = cv2.resize(clouds(rng, 128, 4, 0.6), brightness.shape)
    return shaded(rgb(colour) * rng.uniform(0.92, 1.03), brightness * (1 + 0.016 * stains))


def _laid(
    rng: np.random.Generator, size: int, pieces: Iterable, stock: np.ndarray, spread: float, joint: float, gap: int
) -> np.ndarray:
    """Cut each (top, left, height, width) piece from `stock`, along its longer side, and lay them with joints."""
    stock = np.tile(stock, (2, 2))
    laid = np.zeros((2 * size, 2 * size), np.float32)
    for top, left, height, width in pieces:
        row, column = rng.integers(len(stock) - max(height, width), size=2)
        piece = (stock if width >= height else stock.T)[row : row + height, column : column + width]
        piece = piece * np.float32(1 + spread * np.clip(rng.standard_normal(), -2, 2))
        piece[:gap] *= joint
        piece[gap:, :gap] *= joint
        laid[top : top + height, left % size : left % size + width] = piece
    return laid.reshape(2, size, 2, size).max(axis=(0, 2))  # what ran over an edge comes back at the other
