"""Cupboards, chests and shelves."""

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Material
from omniflow.geometry.shapes import Vector
from omniflow.rooms.pieces import Builder, kind
from omniflow.rooms.textures import pictures


def fronts(b: Builder, size: tuple[float, float], at: Vector, columns: int, rows: int, material: Material) -> None:
    """Doors (one row) or drawers with handles, over a face whose lower edge has its middle at `at`."""
    width, height = size[0] / columns, size[1] / rows
    b.front(size[0] - 0.01, size[1] - 0.01, b.style.matte("1c1a18"), (at[0], at[1] + 0.001, at[2] + 0.005))
    for column in range(columns):
        for row in range(rows):
            x, z = at[0] + (column + 0.5) * width - size[0] / 2, at[2] + row * height
            b.box((width - 0.007, 0.018, height - 0.007), material, (x, at[1] + 0.011, z + 0.003), 0.003)
            if rows > 1 or height < 0.3:
                b.box((0.14, 0.024, 0.013), b.style.metal, (x, at[1] + 0.03, z + 0.65 * height), 0)
            else:
                grip = min(max(1.0, z + 0.04), z + height - 0.18)
                side = -1 if column % 2 else 1
                b.box((0.013, 0.024, 0.14), b.style.metal, (x + side * (width / 2 - 0.045), at[1] + 0.03, grip), 0)


def _chest(b: Builder, size: tuple[float, float, float], rows: list[int], material: Material | None = None) -> None:
    """A low cupboard with so many fronts in each column."""
    width, depth, height = size
    body, lift = material or b.pick(b.style.carcass, b.style.carcass, b.style.other_wood), b.pick(0.0, 0.0, 0.12)
    if lift:
        b.legs(width - 0.04, depth - 0.04, lift + 0.01, b.pick(b.style.wood, b.style.metal))
    b.box((width, depth, height - lift - 0.02), body, (0, 0, lift))
    b.box((width + 0.016, depth + 0.025, 0.022), material or b.pick(body, b.style.wood), (0, 0.012, height - 0.022))
    b.top(width - 0.02, depth - 0.01, (0, 0.01, height))
    column = (width - 0.02) / len(rows)
    for index, count in enumerate(rows):
        x = (index + 0.5 - len(rows) / 2) * column
        fronts(b, (column, height - lift - 0.06), (x, depth / 2, lift + 0.03), 1, count, body)


@kind("storage", clear=0.6)
def dresser(b: Builder) -> None:
    columns = b.count(1, 2)
    _chest(b, (b.between(0.4, 0.5) * (columns + 1), 0.45, b.between(0.78, 1.05)), [b.count(3, 4)] * columns)


@kind("storage", clear=0.5)
def sideboard(b: Builder) -> None:
    rows = b.pick([1, 3, 1], [1, 1], [1, 1, 3], [3, 1, 1, 3])
    _chest(b, (b.between(0.4, 0.48) * len(rows), 0.42, b.between(0.72, 0.9)), rows)


@kind("storage")
def nightstand(b: Builder) -> None:
    _chest(b, (b.between(0.4, 0.5), 0.38, b.between(0.48, 0.6)), [2])


@kind("storage", clear=0.8)
def tv_stand(b: Builder) -> None:
    _chest(b, (b.between(1.3, 1.8), 0.4, b.between(0.42, 0.55)), b.pick([1, 2, 1], [2, 2], [1, 1, 1]))


@kind("storage", clear=0.5)
def filing_cabinet(b: Builder) -> None:
    drawers, paint = b.count(2, 4), b.style.plastic(b.pick("b9b8b0", "3a3b3d", "8c8f92"))
    _chest(b, (0.45 * (columns := b.count(1, 2)), 0.55, 0.1 + 0.3 * drawers), [drawers] * columns, paint)


@kind("storage", clear=0.65)
def wardrobe(b: Builder) -> None:
    doors, height, body = b.count(2, 4), b.between(1.85, 2.1), b.style.carcass
    width = doors * b.between(0.42, 0.5)
    b.box((width, 0.56, height), body)
    drawers = b.pick(0.0, 0.4)
    if drawers:
        fronts(b, (width - 0.03, drawers), (0, 0.28, 0.07), 1 + doors // 3, 2, body)
    fronts(
        b, (width - 0.03, height - 0.09 - drawers), (0, 0.28, 0.07 + drawers), doors, 1, b.pick(body, b.style.lacquer)
    )
    b.top(width - 0.04, 0.52, (0, 0, height))


@kind("storage", clear=0.5)
def bookshelf(b: Builder) -> None:
    _shelves(b, b.count(1, 2), b.count(5, 6), files=False)


@kind("storage", clear=0.5)
def low_shelf(b: Builder) -> None:
    _shelves(b, b.count(1, 2), b.count(2, 3), files=False)


@kind("storage", clear=0.5)
def file_shelf(b: Builder) -> None:
    _shelves(b, b.count(1, 2), b.count(3, 5), files=True)


def _shelves(b: Builder, bays: int, levels: int, files: bool) -> None:
    bay, body, pitch = b.between(0.55, 0.8), b.pick(b.style.carcass, b.style.other_wood), 0.37 if files else 0.335
    width, height = bays * bay, 0.06 + levels * pitch
    b.box((width, 0.008, height - 0.01), body, (0, -0.144, 0), 0)
    for post in range(bays + 1):
        b.box((0.022, 0.3, height), body, (post * bay - width / 2, 0, 0), 0.002)
    for level in range(levels + 1):
        z = 0.058 + level * pitch
        b.box((width, 0.29, 0.02), body, (0, 0, z - 0.02), 0.002)
        for index in range(bays if level < levels else 0):
            shelve(b, bay - 0.03, ((index + 0.5) * bay - width / 2, 0.125, z), files)
    b.top(width - 0.04, 0.28, (0, 0, height - 0.002))


def shelve(b: Builder, width: float, at: Vector, files: bool = False) -> None:
    """Fill a shelf, whose front edge has its middle at `at`, with runs of books, piles, boxes and ornaments."""
    x, end, (_, y, z) = at[0] - width / 2, at[0] + width / 2, at
    while end - x > 0.17:
        choice = b.rng.random()
        if choice < 0.62:
            x = _book_run(b, x, min(end, x + b.between(0.2, 0.55)), y, z, files)
        elif choice < 0.76:
            for layer in range(b.count(2, 5)):
                b.box((b.between(0.13, 0.165), 0.2, 0.027), b.style.goods(), (x + 0.085, y - 0.1, z + 0.028 * layer), 0)
            x += 0.17
        elif choice < 0.84:
            b.box((0.16, 0.2, 0.15), b.style.fabric(), (x + 0.085, y - 0.1, z))
            x += 0.17
        elif choice < 0.92:
            b.add(shapes.box((0.13, 0.012, 0.17), b.style.black, bevel=0), (x + 0.08, y - 0.06, z))
            b.front(0.11, 0.15, b.style.shown(pictures.snapshot), (x + 0.08, y - 0.053, z + 0.01))
            x += 0.16
        else:
            b.lathe(
                [(0, 0), (0.035, 0), (0.06, 0.07), (0.025, 0.15), (0.03, 0.18)],
                b.style.goods(),
                (x + 0.08, y - 0.07, z),
                8,
            )
            x += 0.16
        x += b.between(0, 0.07)


def _book_run(b: Builder, x: float, end: float, y: float, z: float, files: bool) -> float:
    tall, cover = b.between(0.2, 0.26), b.style.goods()
    while x + (thick := 0.07 if files else b.between(0.022, 0.05)) < end:
        cover = cover if b.chance(0.7 if files else 0.2) else b.style.goods()
        height, edge = (0.31, y) if files else (tall + b.between(-0.03, 0.03), y - b.between(0, 0.03))
        b.box((thick - 0.003, 0.18, height), cover, (x + thick / 2, edge - 0.09, z), 0)
        if files:
            b.front(0.04, 0.15, b.style.white, (x + thick / 2, edge + 0.001, z + 0.12))
        x += thick
    return x
