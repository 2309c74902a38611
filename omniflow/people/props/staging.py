"""Which action takes which prop."""

from collections.abc import Callable

import numpy as np

from omniflow.geometry import shapes
from omniflow.geometry.mesh import Mesh, join
from omniflow.motion.performance import Performance
from omniflow.people.props import handheld, loads, models, supports
from omniflow.people.props.figure import Figure, Staging
from omniflow.people.wardrobe import pick

_STAGERS: dict[str, Callable[[Figure, np.random.Generator], Staging]] = {
    "brooming": handheld.broom,
    "cleaning_windows": handheld.window_cloth,
    "drinking": handheld.cup,
    "pull_object": loads.load,
    "push_object": loads.load,
    "rugpull": loads.rug,
}
_SUPPORTS = {"seat": supports.seat, "bed": supports.bed}


def grips(performance: Performance) -> tuple[bool, bool]:
    """Whether the left and the right hand are closed."""
    both = performance.record.action in ("brooming", "pull_object")
    return both, both


def stage(figure: Figure, rng: np.random.Generator) -> Staging:
    """The action's props. The figure's arms may be moved to meet them."""
    figure.lift_hands_out_of_thighs()
    support = figure.performance.support
    stager = _SUPPORTS[support] if support else _STAGERS.get(figure.performance.record.action)
    return stager(figure, rng) if stager else Staging()


def spare(rng: np.random.Generator) -> tuple[str, Mesh]:
    """A category, and such a prop as it is left standing about, centred on the origin."""
    height, width = rng.uniform(0.4, 0.48), rng.uniform(0.45, 0.6)

    def parked_broom() -> Mesh:
        head, handle = models.broom(rng.uniform(1.1, 1.4), rng)
        if rng.random() < 0.5:
            return join([head, shapes.posed(handle, (0, 0, 0.08), x=0.06)])
        return shapes.posed(join([head, shapes.posed(handle, (0, 0, 0.08))]), (0, 0, 0.035), x=np.pi / 2 + 0.014)

    makers: dict[str, Callable[[], Mesh]] = {
        "chair": lambda: models.chair(height, -0.2, 0.2, rng) if rng.random() < 0.7 else models.stool(height, 0, rng),
        "broom": parked_broom,
        "cart": lambda: models.cart(rng.uniform(0.7, 1.05), width, rng.uniform(0.06, 0.2), rng),
        "box": lambda: models.carton((width, rng.uniform(0.42, 0.6), rng.uniform(0.4, 1.2)), rng),
        "rug": lambda: models.rug(rng),
        "cup": lambda: models.cup(rng),
        "cloth": lambda: models.cloth(rng),
    }
    category = pick(rng, {"chair": 2, "broom": 2, "cart": 2, "box": 2, "rug": 1.5, "cup": 1, "cloth": 1})
    mesh = makers[category]()
    low, high = mesh.vertices.min(0), mesh.vertices.max(0)
    return category, shapes.posed(mesh, -np.append((low + high)[:2] / 2, low[2]))
