"""`omniflow flow estimate`: flow files and a preview for real footage. Two frames are in memory at a time."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from omniflow.camera import Camera
from omniflow.camera.camera import fit_sides
from omniflow.dataset.draft import draft_of
from omniflow.dataset.files import json_bytes
from omniflow.dataset.layout import numbered
from omniflow.dataset.parallel import with_progress
from omniflow.errors import InputError
from omniflow.exports.files import write_png
from omniflow.exports.flow_benchmarks import encode_kitti, write_flo
from omniflow.imports.estimators import resized, with_forward_flow
from omniflow.imports.films import Film
from omniflow.imports.footage import open_film, require_shape
from omniflow.learn.flow.estimator import Raft
from omniflow.learn.flow.options import EstimateOptions
from omniflow.viewer.colours import flow_colours
from omniflow.viewer.video import write_mp4

_SUMMARY = "flow.json"
_PREVIEW_SIDE = 640  # px
_FULL_COLOUR = 0.1  # of the shorter side, in a second


def estimate_footage(source: Path, out: Path, options: EstimateOptions) -> dict[str, Any]:
    film = open_film(source, options.fps)
    count = len(range(0, film.count(), options.frame_step)) - 1
    if count < 1:
        raise InputError(f"{source}: flow needs two frames, {options.frame_step} apart")
    count, fps = min(count, options.pairs or count), film.fps / options.frame_step
    camera, estimator = (_camera(film, options.camera) if options.camera else None), Raft.of(options)
    valid = camera.valid if camera else np.ones(film.size[::-1], bool)
    full_colour = _FULL_COLOUR * min(film.size) / fps

    def written(folder: Path) -> Iterator[np.ndarray]:
        results = islice(with_forward_flow(film.frames(options.frame_step), estimator, camera), count)
        for number, (rgb, flow) in enumerate(with_progress(results, "Estimating", count)):
            assert flow is not None
            flow[~valid] = 0
            name = numbered(number * options.frame_step)
            if options.format == "flo":
                write_flo(folder / f"{name}.flo", flow)
            else:
                write_png(folder / f"{name}.png", encode_kitti(flow, valid)[0])
            yield _side_by_side(rgb, flow, full_colour)

    summary = {"source": source.name, "estimator": estimator.name, "pairs": count, "size": film.size, "fps": fps}
    summary |= {"frame_step": options.frame_step, "preview_full_colour_px": full_colour}
    with draft_of(out, "estimate", last=_SUMMARY) as draft:
        write_mp4(draft.absolute() / "preview.mp4", written(draft), fps)
        (draft / _SUMMARY).write_bytes(json_bytes(summary))
    return summary


def _camera(film: Film, file: Path) -> Camera:
    calibration = Camera.from_file(file)
    require_shape(film, calibration, file)
    width, height = film.size
    return Camera(calibration.lens.scaled(width / calibration.width, height / calibration.height), width, height)


def _side_by_side(rgb: np.ndarray, flow: np.ndarray, full_colour: float) -> np.ndarray:
    size = fit_sides(rgb.shape[1] / rgb.shape[0], _PREVIEW_SIDE)
    return np.hstack([resized(rgb, size), flow_colours(resized(flow, size), full_colour)])
