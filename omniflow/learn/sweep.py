"""How a network's accuracy depends on its learning rate, its clip length and its crop size."""

import multiprocessing
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from omniflow.conventions import Device
from omniflow.errors import InputError
from omniflow.learn.examples import read_examples
from omniflow.learn.networks.config_file import steps_in_testing
from omniflow.learn.recipes import Recipe, read_recipe
from omniflow.learn.summary import headline
from omniflow.learn.tables import Rows, write_table
from omniflow.learn.testing import evaluate
from omniflow.learn.training import train
from omniflow.machine import usable_cores

STUDIES: dict[str, tuple[float, ...]] = {
    "learning_rate": (1e-4, 1e-3, 1e-2),
    "clip_length": (4, 8, 16, 24),  # moments that the network sees
    "crop_size": (32, 48, 64, 96, 128),
}


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    data: Path
    folder: str  # the studies share the run that has the config's own value
    study: str
    value: float


def plan(
    model: str,
    pictures: Path,
    keypoints: Path,
    studies: Mapping[str, Sequence[float]],
    effort: float,
    assignments: Sequence[str],
) -> Iterator[Trial]:
    """`effort` is the share of the config's training samples that each trial gets."""
    base = read_recipe(model, assignments)
    if base.kind != "network":
        raise InputError(f"{model}: only networks have a learning rate, a clip length and a crop size")
    config = base.options.config
    data = keypoints if base.options.needs == ("keypoints",) else pictures
    if not read_examples(data, ["val"]):
        raise InputError(f"{data}: a sweep is scored on the val split, which is empty")
    shortened = [*assignments, f"samples={max(1, round(config['samples'] * effort))}"]
    for study, values in studies.items():
        key, own = _setting(config, study)
        for value in sorted({*values, own} if values == STUDIES[study] else values):
            change = [] if value == own else [f"{key}={value}", *_wider_stem(config, key, value / own)]
            folder = f"{base.name}/{f'{study}_{value:g}' if change else 'unchanged'}"
            yield Trial(read_recipe(model, [*shortened, *change]), data, folder, study, value)


def sweep(trials: Sequence[Trial], out: Path, device: Device = "auto", jobs: int = 1) -> Rows:
    """Trains what `out` lacks, scores on val, and writes sweep.md, sweep.csv and sweep.png."""
    runs = {trial.folder: trial for trial in trials}
    if jobs == 1:
        scores = [_run(out, device, trial) for trial in runs.values()]
    else:
        for trial in runs.values():
            for loader in ("train_dataloader", "val_dataloader"):
                trial.recipe.options.config[loader]["num_workers"] = max(usable_cores() // jobs - 1, 0)
        with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
            scores = list(pool.map(partial(_run, out, device), runs.values()))
    results = dict(zip(runs, scores, strict=True))
    rows = [
        {"Model": trial.recipe.name, "Study": trial.study, "Value": f"{trial.value:g}"}
        | headline(results[trial.folder])
        for trial in trials
    ]
    write_table(out, "sweep", rows)
    _plot(trials, results, out / "sweep.png")
    return rows


def _steps(config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {step["type"]: step for step in steps_in_testing(config)}


def _setting(config: dict[str, Any], study: str) -> tuple[str, float]:
    """The key that a study changes, and its value in the config."""
    steps = _steps(config)
    if study == "learning_rate":
        return "optim_wrapper.optimizer.lr", config["optim_wrapper"]["optimizer"]["lr"]
    if study == "clip_length":
        return "steps.PickMoments.segments", steps["PickMoments"]["segments"]
    if "CropPictures" in steps:
        return "steps.CropPictures.size", steps["CropPictures"]["size"]
    return "model.data_preprocessor.size", config["model"]["data_preprocessor"]["size"]


def _wider_stem(config: dict[str, Any], key: str, factor: float) -> list[str]:
    """Larger heatmaps get sharper joints and a first layer with longer strides, so the rest costs what it did."""
    if key != "model.data_preprocessor.size":
        return []
    model = config["model"]
    stride = max(1, round(model["backbone"]["conv1_stride_s"] * factor))
    side = stride // 2 * 2 + 1
    return [
        f"model.data_preprocessor.sigma={model['data_preprocessor']['sigma'] / factor}",
        f"model.backbone.conv1_stride_s={stride}",
        f"model.backbone.conv1_kernel=[1, {side}, {side}]",
    ]


def _run(out: Path, device: Device, trial: Trial) -> dict[str, Any]:
    print(trial.folder, file=sys.stderr)
    return evaluate(train(trial.recipe, trial.data, out / trial.folder, device), trial.data, "val")


def _plot(trials: Sequence[Trial], results: dict[str, dict[str, Any]], path: Path) -> None:
    studies = list(dict.fromkeys(trial.study for trial in trials))
    figure = Figure((3.6 * len(studies), 3.4), layout="constrained")
    panels = figure.subplots(1, len(studies), sharey=True, squeeze=False)[0]
    for study, axes in zip(studies, panels, strict=True):
        for name in dict.fromkeys(trial.recipe.name for trial in trials):
            own = {t.value: results[t.folder] for t in trials if (t.study, t.recipe.name) == (study, name)}
            accuracies = [result["mean_class_accuracy"] for result in own.values()]
            axes.plot(list(own), accuracies, "o-", label=name.replace("$", r"\$"))
            axes.fill_between(
                list(own), *zip(*(result["interval"] for result in own.values()), strict=True), alpha=0.12
            )
        values = sorted({trial.value for trial in trials if trial.study == study})
        axes.set(xscale="log", xlabel=study.replace("_", " "), ylim=(0, 1))
        axes.set_xticks(values, [f"{value:g}" for value in values])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("mean class accuracy on val")
    panels[0].legend(loc="lower right")
    figure.savefig(path, dpi=110)
