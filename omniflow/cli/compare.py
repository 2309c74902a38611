"""`omniflow compare`."""

from pathlib import Path

from omniflow.cli.flags import Assignments, Switch
from omniflow.conventions import Device


def compare(
    *,
    data: Path,
    out: Path,
    models: list[str] | None = None,
    full: Switch = False,
    background: Path | None = None,
    test: list[Path] | None = None,
    keypoints: Path | None = None,
    epochs: int | None = None,
    device: Device = "auto",
    assignments: Assignments = None,
) -> None:
    """Train and test every recognizer on one data set, and write one comparison. The same command resumes.

    Parameters
    ----------
    data
        The data set.
    out
        The folder for the runs, the table and the picture.
    models
        Presets, recipes or finished runs, such as posec3d_cpu,skeleton_svm. Default: every preset, at CPU size.
    full
        Every preset at full size.
    background
        A set from `omniflow generate background`, for each model's drop in accuracy.
    test
        Another set to test on, such as real footage. Repeatable.
    keypoints
        Another set to train on, for the models that need only keypoints.
    epochs
        For the networks: passes over the training clips.
    device
        Where the networks are trained and scored. They are always timed on the CPU.
    assignments
        KEY=VALUE changes a key of every network, and MODEL.KEY=VALUE of one model. Repeatable.
    """
    from omniflow.learn import compare as comparing
    from omniflow.learn.members import read_members
    from omniflow.learn.recipes import with_epochs
    from omniflow.learn.tables import markdown

    names = [name.strip() for name in ",".join(models or ()).split(",") if name.strip()]
    members = read_members(names or comparing.every_preset(full), with_epochs(epochs, assignments))
    comparison = comparing.compare(members, comparing.Sets(data, keypoints, test or (), background), out, device)
    print(markdown(comparison.rows), *comparison.notes, f"The table and the picture are in {out}", sep="\n")
