"""`omniflow crossval`."""

import json
from pathlib import Path

from omniflow.cli.flags import AsJson, Assignments
from omniflow.conventions import Device


def crossval(
    model: str,
    /,
    *,
    data: Path,
    out: Path,
    as_json: AsJson = False,
    epochs: int | None = None,
    device: Device = "auto",
    assignments: Assignments = None,
) -> None:
    """Test a recipe on each performer of a set, after training it on all the others. The same command resumes.

    Parameters
    ----------
    model
        A preset, an MMAction2 config or a YAML recipe.
    data
        The data set. Its own splits play no part.
    out
        The folder for each performer's run.
    as_json
        Print every figure as JSON.
    epochs
        For a network: passes over the training clips.
    device
        Where a network runs.
    assignments
        KEY=VALUE changes a key of the recipe. Repeatable.
    """
    from omniflow.learn.cross_validation import leave_one_out
    from omniflow.learn.recipes import read_recipe, with_epochs
    from omniflow.learn.summary import describe
    from omniflow.learn.tables import markdown

    result = leave_one_out(read_recipe(model, with_epochs(epochs, assignments)), data, out, device)
    rows = [{"Performer": name, "Top-1": top1} for name, top1 in result["top1_by_performer"].items()]
    text = describe(result | {"split": "leave-one-performer-out", "left_out": {}})
    print(json.dumps(result) if as_json else f"{text}\n\n{markdown(rows)}")
