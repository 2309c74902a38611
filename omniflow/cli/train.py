"""`omniflow train`."""

import json
from pathlib import Path

from omniflow.cli.flags import Assignments
from omniflow.conventions import Device


def train(
    model: str,
    /,
    *,
    data: Path,
    out: Path,
    epochs: int | None = None,
    fda: Path | None = None,
    fda_beta: float | None = None,
    device: Device = "auto",
    assignments: Assignments = None,
) -> None:
    """Train an action recognizer on a data set's train split. The same command resumes it.

    Parameters
    ----------
    model
        A preset, such as posec3d_cpu (`omniflow presets` lists them), an MMAction2 config or a YAML recipe.
    data
        The data set.
    out
        The run's folder. The result is model.safetensors in it.
    epochs
        For a network: passes over the training clips. Default: as many as show it the config's `samples`.
    fda
        For an RGB network: unlabelled real frames to adapt to, as a video or a folder.
    fda_beta
        The share of the spectrum that --fda swaps.
    device
        Where a network runs.
    assignments
        KEY=VALUE changes any key of the config, such as optim_wrapper.optimizer.lr=0.01. Repeatable.
    """
    from omniflow.learn import training
    from omniflow.learn.model import MODEL_FILE
    from omniflow.learn.recipes import read_recipe, with_epochs

    flags = {"steps.Adapt.target": fda and str(fda), "steps.Adapt.beta": fda_beta}
    changes = [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in flags.items() if value is not None]
    training.train(read_recipe(model, with_epochs(epochs, [*changes, *(assignments or ())])), data, out, device)
    print(f"The model is {out / MODEL_FILE}")
