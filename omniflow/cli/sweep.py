"""`omniflow sweep`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from cyclopts.validators import Number

from omniflow.cli.flags import Assignments
from omniflow.conventions import Device
from omniflow.errors import InputError


def sweep(
    *models: str,
    data: Path,
    out: Path,
    keypoints: Path | None = None,
    study: list[str] | None = None,
    effort: Annotated[float, Parameter(validator=Number(gt=0, lte=100))] = 0.2,
    epochs: int | None = None,
    jobs: Annotated[int, Parameter(validator=Number(gte=1, lte=256))] = 1,
    device: Device = "auto",
    assignments: Assignments = None,
) -> None:
    """Try learning rates, clip lengths and crop sizes, and score each on the val split. The same command resumes.

    Parameters
    ----------
    models
        Presets or MMAction2 configs. Default: posec3d_cpu and tsn_rgb_cpu.
    data
        The data set.
    out
        The folder for the runs, the table and the plot.
    keypoints
        Another data set, for the models that need only keypoints.
    study
        learning_rate, clip_length or crop_size, or one with your own values: crop_size=64,128. Repeatable.
    effort
        The share of a whole training that each trial gets.
    epochs
        Passes over the training clips, in place of --effort.
    jobs
        Trials at once. A GPU has room for several.
    device
        Where the networks run.
    assignments
        KEY=VALUE changes a key of every config. Repeatable.
    """
    from omniflow.learn import sweep as sweeps
    from omniflow.learn.recipes import with_epochs
    from omniflow.learn.tables import markdown

    studies = dict(_study(text, sweeps.STUDIES) for text in study) if study else sweeps.STUDIES
    changes = with_epochs(epochs, assignments)
    trials = [
        trial
        for model in models or ("posec3d_cpu", "tsn_rgb_cpu")
        for trial in sweeps.plan(model, data, keypoints or data, studies, effort, changes)
    ]
    print(markdown(sweeps.sweep(trials, out, device, jobs)))
    print(f"The table and the plot are in {out}")


def _study(text: str, known: dict[str, tuple[float, ...]]) -> tuple[str, tuple[float, ...]]:
    from omniflow.config.base import fold, suggest

    name, _, values = text.partition("=")
    if fold(name) not in known:
        raise InputError(f"--study {name[:60]}: unknown; {suggest(name, known)}")
    number = type(known[fold(name)][0])
    try:
        chosen = tuple(map(number, values.split(","))) if values else known[fold(name)]
    except ValueError:
        chosen = ()
    if not chosen or not all(0 < value < 1e6 for value in chosen):
        raise InputError(f"--study {text[:60]}: write positive numbers with commas, as in crop_size=64,128")
    return fold(name), chosen
