"""`omniflow test`."""

import json
import sys
from pathlib import Path

from omniflow.cli.flags import AsJson, Switch
from omniflow.conventions import Device, Split


def test(
    run: Path,
    /,
    *,
    data: Path,
    split: Split = "test",
    as_json: AsJson = False,
    estimate_flow: Switch = False,
    merge: list[str] | None = None,
    confusion: Path | None = None,
    device: Device = "auto",
) -> None:
    """Score a trained recognizer on a data set.

    Parameters
    ----------
    run
        A run's folder, or its model file.
    data
        The data set.
    split
        Choose settings on val, and report on test.
    as_json
        Print every figure as JSON.
    estimate_flow
        Use flow that OpenCV's DIS estimates from the pictures, in place of the stored flow.
    merge
        CLASS=ACTION,ACTION groups actions, in place of the config's groups. `rest` is all others. Repeatable.
    confusion
        The confusion matrix's picture. Default: a file in the run's folder, named after the data set.
    device
        Where a network runs.
    """
    from omniflow.learn.classes import parse_merge
    from omniflow.learn.model import load_model
    from omniflow.learn.summary import describe, save_confusion
    from omniflow.learn.testing import evaluate

    model = load_model(run, device)
    result = evaluate(model.with_merge(parse_merge(merge)) if merge else model, data, split, estimate_flow)
    print(json.dumps(result) if as_json else describe(result))
    if confusion is None and run.is_dir():
        variant = "-estimated-flow" * estimate_flow + "-merged" * bool(merge)
        confusion = run / f"confusion-{data.resolve().name}-{split}{variant}.png"
    if confusion:
        save_confusion(result, confusion)
        print(f"The confusion matrix is {confusion}", file=sys.stderr)
