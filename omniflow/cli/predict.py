"""`omniflow predict`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from omniflow.cli.flags import AsJson, settings
from omniflow.conventions import Device


def predict(
    run: Path,
    source: Annotated[Path, Parameter(name="INPUT")],
    /,
    *,
    keypoints: Path | None = None,
    clip: str | None = None,
    camera: Path | None = None,
    size: str | None = None,
    fps: float | None = None,
    threshold: float | None = None,
    merge: list[str] | None = None,
    detector: Path | None = None,
    as_json: AsJson = False,
    out: Path | None = None,
    overlay: Path | None = None,
    device: Device = "auto",
) -> None:
    """Label each tracked person over time, with "none" where the model is unsure.

    Parameters
    ----------
    run
        A run's folder, or its model file.
    source
        A COCO keypoint file (.json), a video, a folder of pictures, a data set or one of its clips.
    keypoints
        A COCO keypoint file for the video or the pictures, in place of the detector.
    clip
        Only this clip of a data set, or this video of a keypoint file.
    camera
        A calibration file. Default: a 180 degree equidistant lens that fills the frame.
    size
        The frames' size, such as 1200 or 1920x1080, for a keypoint file that does not state it.
    fps
        Frames a second. Default: as the input states, or else 24.
    threshold
        The least probability that gets a label. Default: 0.5.
    merge
        CLASS=ACTION,ACTION adds up actions, such as all falls. `rest` is all others. Repeatable.
    detector
        Weights for torchvision's Keypoint R-CNN. Default: its COCO weights, downloaded once.
    as_json
        Print JSON in place of the table.
    out
        Also write the result to this new .json or .csv file.
    overlay
        Write the input with skeletons and labels to this new .mp4 file.
    device
        Where networks run.
    """
    flags = dict(locals())
    from omniflow.dataset.files import replace_file
    from omniflow.learn.classes import parse_merge
    from omniflow.learn.predict import run as running
    from omniflow.learn.predict.options import PredictOptions

    if out:
        running.require_new(out, ".json", ".csv")
        out.parent.mkdir(parents=True, exist_ok=True)
    prediction = running.predict(run, source, settings(PredictOptions, flags | {"merge": merge and parse_merge(merge)}))
    for note in prediction.notes:
        print(f"note: {note}", file=sys.stderr)
    content = json.dumps(prediction.to_dict())
    if out:
        replace_file(out, (prediction.to_csv() if out.suffix.lower() == ".csv" else content + "\n").encode())
    print(content if as_json else prediction)
