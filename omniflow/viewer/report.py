"""A data set's statistics as one HTML page that needs no other file."""

import base64
import json
from pathlib import Path
from typing import Any

import cv2
import jinja2
import numpy as np

from omniflow.conventions import SPLITS
from omniflow.dataset.files import replace_file
from omniflow.dataset.layout import MANIFEST
from omniflow.dataset.pictures import encode_picture
from omniflow.dataset.reader import Dataset
from omniflow.dataset.statistics import gather_statistics
from omniflow.errors import InputError
from omniflow.viewer import colours
from omniflow.viewer.preview import preview_sheet

_MAP_SIZE = 384


def _embedded(picture: np.ndarray) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(encode_picture(picture, 'jpg', 85)).decode()}"


def _position_map(counts: list[list[int]], valid: np.ndarray) -> np.ndarray:
    grid = np.array(counts)
    levels = (40 + 215 * np.sqrt(grid / grid.max())).astype(np.uint8)
    cells = np.where(grid[..., None] > 0, colours.ramp_colours(levels), np.array(colours.EMPTY_CIRCLE, np.uint8))
    sides = (_MAP_SIZE, max(1, round(_MAP_SIZE * valid.shape[0] / valid.shape[1])))
    inside, cells = (cv2.resize(each, sides, interpolation=cv2.INTER_NEAREST) for each in (valid.view(np.uint8), cells))
    return np.where(inside[..., None], cells, np.array(colours.PAPER, np.uint8))


def _petals(histogram: dict[str, Any]) -> list[dict[str, Any]]:
    """A rose, in which a sector's area is its count and its colour is that direction's flow colour."""
    counts, starts = np.array(histogram["counts"]), np.radians(histogram["from"])
    start, middle, end = (
        np.stack([np.cos(angles), np.sin(angles)], axis=-1) for angles in starts + np.outer([0, 0.5, 1], starts[1])
    )
    radii = 100 * np.sqrt(counts / counts.max())
    return [
        {
            "path": "M0 0L{:.1f} {:.1f}A{r:.1f} {r:.1f} 0 0 1 {:.1f} {:.1f}Z".format(*r * a, *r * b, r=r),
            "colour": colours.to_hex(colour),
        }
        for r, a, b, colour in zip(radii, start, end, colours.flow_colours(middle, 1.3), strict=True)
    ]


def write_report(root: Path, page: Path | None, frame_step: int | None = None, workers: int | None = 1) -> Path:
    """Writes the page, by default into the set, and the same figures as JSON beside it. Returns the page's path."""
    data = Dataset(root)
    page = page or root / "report.html"
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page}: the report's name must end in .html")
    figures_file = page.with_suffix(".json")
    if figures_file.resolve() == (data.root / MANIFEST).resolve():
        raise InputError(f"{page}: its figures would replace the set's own {figures_file.name}; choose another name")
    if not data:
        raise InputError(f"{root}: no clip is finished yet")
    figures = gather_statistics(data, frame_step, workers)
    loader = jinja2.PackageLoader("omniflow.viewer")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    directions = figures["histograms"]["flow_direction"]
    html = templates.get_template("report.html").render(
        figures,
        split_names=SPLITS,
        sample=_embedded(preview_sheet(data, most=1)),
        position_map=figures["position"] and _embedded(_position_map(figures["position"], data[0].camera.valid)),
        petals=directions and _petals(directions),
    )
    page.parent.mkdir(parents=True, exist_ok=True)
    replace_file(figures_file, (json.dumps(figures, indent=1) + "\n").encode())
    replace_file(page, html.encode(errors="replace"))
    return page
