"""Beds. The head is at the back."""

from omniflow.geometry.mesh import Material
from omniflow.rooms.furniture.cloth import drape, heap, pillow
from omniflow.rooms.pieces import Builder, corners, kind

LENGTH = 2.0


@kind("bed", clear=0.5)
def double_bed(b: Builder) -> None:
    _home_bed(b, b.pick(1.4, 1.6, 1.6, 1.8))


@kind("bed", clear=0.3)
def single_bed(b: Builder) -> None:
    _home_bed(b, b.pick(0.9, 1.0, 1.2))


def _home_bed(b: Builder, width: float) -> None:
    upholstered, head = b.chance(0.4), b.between(0.85, 1.15)
    frame = b.style.upholstery if upholstered else b.style.carcass
    b.legs(width, LENGTH, 0.14, b.style.wood, 0.06)
    b.box((width + 0.05, LENGTH + 0.04, 0.2), frame, (0, 0, 0.12), 0.012)
    if upholstered:
        b.cushion((width + 0.1, 0.1, head), frame, (0, -LENGTH / 2 - 0.05, 0), 0.035)
    else:
        b.box((width + 0.08, 0.04, head), frame, (0, -LENGTH / 2 - 0.03, 0), 0.008)
    _bedding(
        b, width, b.between(0.5, 0.56), b.pick(b.style.pattern, b.style.pattern, b.style.fabric, b.style.linen)(), 0.3
    )


@kind("bed", clear=0.5)
def care_bed(b: Builder) -> None:
    """On castors and a lifting frame, with side rails and a grab pole."""
    wood, steel = b.style.wood, b.style.plastic("c9cac6")
    for x, y in corners(0.36, 0.8):
        b.cylinder(0.045, 0.1, b.style.grey, (x, y, 0), 8)
        b.tube([(x, y, 0.12), (x, -0.4 * y, 0.4)], 0.02, steel)
    b.box((0.8, 1.7, 0.04), steel, (0, 0, 0.1))
    b.box((0.92, LENGTH + 0.04, 0.05), steel, (0, 0, 0.38))
    for y, height in ((-1.04, 0.68), (1.08, 0.55)):
        b.box((1.0, 0.035, height), wood, (0, y, 0.3), 0.012)
        b.tube([(-0.5, y, 0.28), (-0.5, y, height + 0.36), (0.5, y, height + 0.36), (0.5, y, 0.28)], 0.022, wood, 0.08)
    for x in (-0.52, 0.52):
        rail = b.pick(0.3, 0.66)
        for z in (rail, rail + 0.13):
            b.box((0.025, 2.1, 0.075), wood, (x, 0.02, z), 0.008)
    if b.chance(0.7):
        b.tube([(0.3, -0.99, 0.4), (0.3, -0.99, 1.75), (0, -0.4, 1.92)], 0.016, b.style.steel, 0.25)
        grip = [(0, -0.42, 1.9), (0, -0.42, 1.6), (-0.1, -0.42, 1.42), (0.1, -0.42, 1.42), (0.005, -0.42, 1.6)]
        b.tube(grip, 0.011, b.style.grey, 0.02)
    _bedding(b, 0.88, 0.62, b.pick(b.style.pattern, b.style.linen)(), 0.14)


def _bedding(b: Builder, width: float, height: float, cover: Material, hang: float) -> None:
    sheet, half = b.style.linen(), width / 2 + hang
    b.cushion((width, LENGTH, 0.22), sheet, (0, 0, height - 0.22), 0.05)
    places = (-width / 4, width / 4) if width > 1.3 else (0,)
    for x in places:
        at = (x + b.between(-0.03, 0.03), -0.75, height)
        b.add(
            pillow(b, min(0.7, width / len(places) - 0.06), 0.44, b.pick(sheet, cover)),
            at,
            x=-0.2,
            z=b.between(-0.12, 0.12),
        )
        if b.chance(0.35):
            b.add(pillow(b, 0.4, 0.38, b.style.fabric()), (x, -0.62, height + 0.13), x=-0.6, z=b.between(-0.3, 0.3))
    slept_in = b.chance(0.5)
    start, skew = (b.between(-0.35, 0), b.between(-0.4, 0.4)) if slept_in else (-0.5, b.between(-0.04, 0.04))
    rumple = 0.085 if slept_in else 0.04
    b.add(drape(b, width, LENGTH, (-half, half), (start, 1 + hang), cover, rumple, skew), (0, 0, height + 0.015))
    fold = drape(b, width + 0.05, LENGTH, (-half, half), (-0.04, 0.24), b.pick(sheet, cover), 0.05)
    fold.vertices[:, 1] += skew * fold.vertices[:, 0]
    b.add(fold, (0, start, height + 0.025 + rumple / 2))
    if b.chance(0.45):
        throw = drape(
            b, width + 0.06, LENGTH, (-half, half), (0.42, 0.92), b.style.fabric(), 0.03, b.between(-0.15, 0.15)
        )
        b.add(throw, (0, 0, height + 0.012 + rumple))
    for _ in range(b.pick(0, 0, 1, 2)):
        at = (b.between(-0.2, 0.2) * width, b.between(0.1, 0.6), height + 0.02 + rumple / 2)
        b.add(heap(b, 0.6, 0.42, 0.12, b.style.garment()), at, z=b.between(0, 3))
