"""The boxes that Cycles renders around the movers."""

import cv2
import numpy as np

from omniflow.labels.coverage import candidate_pixels
from omniflow.render.cycles_lens import Box
from omniflow.scene.scene import Scene

_FILTER_REACH = 2  # px
_CELL = 4  # px


def mover_boxes(scene: Scene, frame: int, shutter: float) -> list[Box]:
    """Boxes that do not overlap and hold all that the movers touch while the shutter is open."""
    camera = scene.site.camera
    times = frame + shutter * np.linspace(-0.5, 0.5, 5) if shutter else [frame]
    pixels = np.concatenate([candidate_pixels(camera, scene.at(time)) for time in times])
    rows, columns = np.divmod(pixels, camera.width)
    cells: np.ndarray = np.zeros((camera.height // _CELL + 1, camera.width // _CELL + 1), np.uint8)
    cells[rows // _CELL, columns // _CELL] = 1
    # Groups grow to their bounding boxes until none touch.
    cells = cv2.dilate(cells, np.ones((3, 3), np.uint8))
    while True:
        count, groups, stats, _ = cv2.connectedComponentsWithStats(cells)
        if (stats[1:, 2] * stats[1:, 3] == stats[1:, 4]).all():
            break
        for x, y, width, height, _ in stats[1:]:
            cells[y : y + height, x : x + width] = 1
    group = groups[rows // _CELL, columns // _CELL]
    return [
        (
            max(0, int(x.min()) - _FILTER_REACH),
            max(0, int(y.min()) - _FILTER_REACH),
            min(camera.width, int(x.max()) + 1 + _FILTER_REACH),
            min(camera.height, int(y.max()) + 1 + _FILTER_REACH),
        )
        for x, y in ((columns[group == n], rows[group == n]) for n in range(1, count))
    ]
