"""`omniflow flow`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

from omniflow import conventions
from omniflow.cli.flags import AsJson, Switch, settings
from omniflow.conventions import Split

app = App(name="flow", help="Fine-tune, score and use RAFT optical flow.")

Data = Annotated[Path, Parameter(help="A generated data set with rgb and flow.")]
Weights = Annotated[
    Path | None,
    Parameter(help="A file of ours, torchvision's or RAFT's authors'. Default: download torchvision's Chairs+Things."),
]
Model = Annotated[Literal["small", "large"] | None, Parameter(help="Which RAFT to download. Default: small.")]
Zoom = Annotated[
    float | None, Parameter(help="Enlarges what the network sees. Default: 3, or less where that would be too large.")
]
Device = Annotated[conventions.Device | None, Parameter(help="Default: a GPU, if there is one.")]
Tta = Annotated[Switch, Parameter(help="Merge the flows of turned and mirrored frames: 8 times the work.")]
WholeFrame = Annotated[Switch, Parameter(help="Not only the parts that change: for a camera that moves.")]
Turns = Annotated[int | None, Parameter(help="For --tta: even turns, each also mirrored. Default: 4.")]
Updates = Annotated[int | None, Parameter(help="RAFT's refinements. Default: 12.")]
Scored = Annotated[Split | None, Parameter(help="The split to score. Default: test, or else val, or else train.")]
Steps = Annotated[int | None, Parameter(help="Default: 500 on a CPU and 1500 on a GPU, or fewer on a small set.")]
Batch = Annotated[int | None, Parameter(help="Crops in a step. Default: 4 on a CPU, and 32 on a GPU.")]
Crop = Annotated[int | None, Parameter(help="A crop's side after the zoom. Default: 128 px on a CPU, 192 on a GPU.")]
Rate = Annotated[float | None, Parameter(help="Its peak. Default: 0.0003 on a CPU, and 0.0005 on a GPU.")]
Seed = Annotated[int | None, Parameter(help="Chooses the pairs and the crops. Default: 0.")]

_RESUMES = "The same command resumes it."


@app.command
def finetune(
    *,
    data: Data,
    out: Path,
    weights: Weights = None,
    model: Model = None,
    pairs: int | None = None,
    steps: Steps = None,
    batch: Batch = None,
    crop: Crop = None,
    learning_rate: Rate = None,
    seed: Seed = None,
    zoom: Zoom = None,
    device: Device = None,
) -> None:
    """Fine-tune RAFT on a data set's train split. The same command resumes it.

    Parameters
    ----------
    out
        The new weights file.
    pairs
        The most pairs of frames to train on. Default: 1000.
    """
    flags = dict(locals())
    from omniflow.learn.flow import finetune, options

    with _stoppable(_RESUMES):
        finetune.finetune(data, out, settings(options.FinetuneOptions, flags))
    print(f"The weights are {out}")


@app.command(name="eval")
def evaluate(
    *,
    data: Data,
    weights: Weights = None,
    model: Model = None,
    tta: Tta = False,
    turns: Turns = None,
    as_json: AsJson = False,
    split: Scored = None,
    pairs: int | None = None,
    updates: Updates = None,
    whole_frame: WholeFrame = False,
    zoom: Zoom = None,
    device: Device = None,
) -> None:
    """Score RAFT against a data set's exact flow, beside zero flow and OpenCV's DIS.

    Parameters
    ----------
    as_json
        Print every figure as JSON.
    pairs
        The most pairs of frames to score, spread over the clips. Default: 200.
    """
    flags = dict(locals())
    from omniflow.learn.flow import evaluate, options, report

    with _stoppable("Nothing was scored."):
        result = evaluate.evaluate(data, settings(options.EvalOptions, flags))
    _warn(result)
    print(json.dumps(result) if as_json else report.describe_evaluation(result))


@app.command
def estimate(
    video: Path,
    /,
    *,
    out: Path | None = None,
    weights: Weights = None,
    model: Model = None,
    tta: Tta = False,
    turns: Turns = None,
    format: Literal["flo", "kitti"] | None = None,
    camera: Path | None = None,
    frame_step: int | None = None,
    pairs: int | None = None,
    fps: float | None = None,
    updates: Updates = None,
    whole_frame: WholeFrame = False,
    zoom: Zoom = None,
    device: Device = None,
) -> None:
    """Write the forward flow of real footage, at its own size, with a preview video.

    Parameters
    ----------
    video
        A video, or a folder of pictures.
    out
        A new or empty folder. Default: NAME-flow, in the current folder.
    format
        Middlebury .flo files, the default, or KITTI's 16-bit PNGs, which are much smaller.
    camera
        A calibration file. Flow is then 0 outside the image circle.
    frame_step
        Use one frame in this many.
    pairs
        Stop after this many pairs of frames.
    fps
        The rate of a folder of pictures, for the preview. Default: 24.
    """
    flags = dict(locals())
    from omniflow.learn.flow import footage, options

    out = out or Path(f"{video.resolve().stem}-flow")
    with _stoppable("Nothing was written."):
        summary = footage.estimate_footage(video, out, settings(options.EstimateOptions, flags))
    print(f"Wrote {out} (flow fields: {summary['pairs']}). Look at {out / 'preview.mp4'}")


@app.command
def study(
    *,
    data: Data,
    out: Path,
    weights: Weights = None,
    model: Model = None,
    pairs: str | None = None,
    footage: list[Path] | None = None,
    split: Scored = None,
    eval_pairs: int | None = None,
    steps: Steps = None,
    batch: Batch = None,
    crop: Crop = None,
    learning_rate: Rate = None,
    seed: Seed = None,
    zoom: Zoom = None,
    device: Device = None,
    workers: int | None = None,
) -> None:
    """Fine-tune on more and more pairs, and write a table of all methods and a plot. The same command resumes it.

    Parameters
    ----------
    out
        The study's folder.
    pairs
        The numbers of training pairs. Default: 10,30,100,300,1000.
    footage
        A real video or folder of pictures, to score by its error after warping. Repeatable.
    eval_pairs
        The most pairs of frames to score. Default: 200.
    workers
        Networks to train and score at once. Default: 1.
    """
    flags = dict(locals()) | {"pairs": pairs and pairs.split(",")}
    from omniflow.learn.flow import options, report, study

    with _stoppable(_RESUMES):
        result = study.run_study(data, out, settings(options.StudyOptions, flags))
    _warn(result)
    print(f"{report.describe_study(result)}\nThe plot is {out / result['split']}.png")


def _warn(result: dict[str, Any]) -> None:
    from omniflow.learn.flow.report import warnings_about

    for note in warnings_about(result):
        print(f"note: {note}", file=sys.stderr)


@contextmanager
def _stoppable(then: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print(f"Stopped. {then}", file=sys.stderr)
        sys.exit(130)
