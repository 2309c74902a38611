"""`omniflow import`."""

import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

from omniflow.cli.flags import Switch, settings
from omniflow.cli.flow import Device, Tta, Weights, Zoom
from omniflow.errors import InputError

app = App(name="import", help="Turn real recordings into a data set.")

Out = Annotated[Path, Parameter(help="A new or empty folder.")]
Calibration = Annotated[Path | None, Parameter(help="A calibration file. Default: a 180 degree equidistant lens.")]
Performers = Annotated[str | None, Parameter(help="This split's performers, such as anna,ben. The rest are test.")]
Workers = Annotated[int | None, Parameter(help="Cores to use. Default: all.")]


@app.command
def omnilab(
    source: Path,
    /,
    *,
    out: Out,
    camera: Calibration = None,
    annotations: Path | None = None,
    size: int | None = None,
    fps: float | None = None,
    frame_step: int | None = None,
    height: float | None = None,
    flow: Literal["dis", "raft"] | None = None,
    weights: Weights = None,
    tta: Tta = False,
    zoom: Zoom = None,
    device: Device = None,
    train: Performers = None,
    val: Performers = None,
    workers: Workers = None,
) -> None:
    """Import OmniLab or your own footage, and estimate its forward flow.

    Parameters
    ----------
    source
        A folder with rawframes/ and annotations_final/, or with one folder of videos for each action.
    annotations
        A COCO keypoint file, or a folder of them. Default: those in annotations_final/, annotations/ or the source.
    size
        The longer side of the stored frames, in pixels. Default: as recorded.
    fps
        The rate of folders of pictures. Default: 24. A video states its own.
    frame_step
        Keep one frame in this many.
    height
        Metres from the floor to the lens. Default: 2.5.
    flow
        The estimator. Default: OpenCV's DIS, or RAFT if --weights is given.
    """
    flags = dict(locals())
    from omniflow.imports.footage import import_footage
    from omniflow.imports.options import FootageOptions

    if flow == "raft" or (weights and not flow):
        _run(partial(import_footage, estimator=_raft(flags)), FootageOptions, flags | {"workers": 1})
    elif needless := [name for name in ("weights", "tta", "zoom", "device") if flags[name]]:
        raise InputError(f"--{needless[0]} needs --flow raft")
    else:
        _run(import_footage, FootageOptions, flags)


def _raft(flags: dict[str, Any]) -> Any:
    """One network in one process: torch's threads take the cores."""
    import torch

    from omniflow.imports.options import ImportOptions
    from omniflow.learn.flow.estimator import Raft
    from omniflow.learn.flow.options import EstimatorOptions

    if workers := settings(ImportOptions, {"workers": flags["workers"]}).workers:
        torch.set_num_threads(workers)
    return Raft.of(settings(EstimatorOptions, flags))


@app.command
def skeletons(
    source: Path,
    /,
    *,
    out: Out,
    up: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    level: Switch = False,
    scale: float | None = None,
    source_fps: float | None = None,
    camera: Calibration = None,
    size: int | None = None,
    fps: float | None = None,
    height: float | None = None,
    views: int | None = None,
    seed: int | None = None,
    train: Performers = None,
    val: Performers = None,
    workers: Workers = None,
) -> None:
    """Project real 3D skeleton recordings through a ceiling fisheye.

    Parameters
    ----------
    source
        UTKinect's folder, or one folder of .csv or .npy files for each action.
    up
        The files' axis that points up: x, y, z, -x, -y or -z. UTKinect needs none.
    level
        The sensor was tilted: find the true up from how people stand.
    scale
        Metres in one unit of the files. Default: metres, centimetres or millimetres, by the size of the body.
    source_fps
        Frames a second, for files with no time column. For UTKinect, frame numbers a second: 60 by default.
    size
        The longer side of the camera's picture, in pixels. Default: 512.
    fps
        The clips' rate. Default: 24.
    height
        Metres from the floor to the lens. Default: 2.3 to 2.9, drawn for each clip.
    views
        Clips of each action, each from another place on the ceiling. Default: 1.
    seed
        Chooses those places.
    """
    flags = dict(locals())
    from omniflow.imports.options import SkeletonOptions
    from omniflow.imports.skeletons import import_skeletons

    _run(import_skeletons, SkeletonOptions, flags)


def _run(importer: Callable[[Path, Path, Any], list[str]], options: Any, flags: dict[str, Any]) -> None:
    from omniflow.conventions import SPLITS
    from omniflow.dataset.reader import Dataset
    from omniflow.viewer.preview import write_preview

    source, out = flags["source"], flags["out"]
    given = settings(options, flags | {split: flags[split] and flags[split].split(",") for split in ("train", "val")})
    try:
        notes = importer(source, out, given)
    except KeyboardInterrupt:
        print("Stopped. Nothing was imported.", file=sys.stderr)
        sys.exit(130)
    write_preview(out)
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
    counts = Counter(clip.split for clip in Dataset(out))
    print(f"Wrote {out} (clips: {', '.join(f'{counts[split]} {split}' for split in SPLITS if counts[split])})")
