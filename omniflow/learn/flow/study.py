"""`omniflow flow study`: fine-tunes on more and more pairs, and scores every network on the same ones."""

import multiprocessing
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from omniflow.conventions import Split
from omniflow.dataset.files import json_bytes, replace_file
from omniflow.dataset.parallel import in_pool
from omniflow.errors import InputError
from omniflow.imports.footage import open_film
from omniflow.learn.flow.estimator import Raft
from omniflow.learn.flow.evaluate import BASELINES, describe_pairs, score_pairs
from omniflow.learn.flow.finetune import FEWEST_STEPS, finetune, with_defaults
from omniflow.learn.flow.options import FinetuneOptions, NetworkOptions, Recipe, StudyOptions
from omniflow.learn.flow.pairs import choose_pairs, split_to_score
from omniflow.learn.flow.report import curve_png, study_rows
from omniflow.learn.flow.warping import warp_errors
from omniflow.learn.flow.weights import load_weights
from omniflow.learn.tables import write_table
from omniflow.machine import usable_cores

_MARK = ".omniflow-flow-study"


def run_study(data: Path, out: Path, options: StudyOptions) -> dict[str, Any]:
    """Networks that an earlier call has trained in `out` are kept, and only scored."""
    split = split_to_score(data, options.split)
    scored = describe_pairs(choose_pairs(data, split, options.eval_pairs))
    held = len(choose_pairs(data, "train", max(options.pairs), options.seed))
    counts = sorted({min(count, held) for count in options.pairs})
    shared = options.model_dump(include={*NetworkOptions.model_fields, *Recipe.model_fields})
    recipe = with_defaults(FinetuneOptions(**shared), held)
    model = load_weights(options.weights, options.model).model
    for path in options.footage:
        open_film(path, fps=1)  # fail now, and not after the training
    _claim(out)

    recipes = {held: recipe, 0: None} | {count: _for_fewer(recipe, count) for count in counts[:-1]}  # long ones first
    jobs = [_Job(data, out, options, split, each, count in (0, held)) for count, each in recipes.items()]
    workers = min(options.workers, len(jobs))
    results = dict(zip(recipes, in_pool(_run, jobs, workers, 1) if workers > 1 else map(_run, jobs), strict=True))
    study = scored | {
        "model": model,
        "training": recipe.model_dump(include={*Recipe.model_fields, "pairs"}),
        "footage": [path.name for path in options.footage],
        "methods": results[0] | results[held],
        "curve": [
            {"pairs": each.pairs, "steps": each.steps, "epe_people": results[each.pairs]["finetuned"]["epe_people"]}
            for each in filter(None, map(recipes.get, counts))
        ],
    }
    replace_file(out / f"{split}.json", json_bytes(study))
    write_table(out, split, study_rows(study))
    replace_file(out / f"{split}.png", curve_png(study))
    return study


def _for_fewer(recipe: FinetuneOptions, pairs: int) -> FinetuneOptions:
    """As many steps for each pair as the largest run."""
    assert recipe.steps
    steps = max(min(recipe.steps, FEWEST_STEPS), recipe.steps * pairs // recipe.pairs)
    return recipe.model_copy(update={"pairs": pairs, "steps": steps})


def _claim(out: Path) -> None:
    if out.exists() and not (out / _MARK).exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: already exists, and is no flow study; name a new or empty folder")
    out.mkdir(parents=True, exist_ok=True)
    (out / _MARK).touch()


@dataclass(frozen=True)
class _Job:
    data: Path
    out: Path
    options: StudyOptions
    split: Split
    recipe: FinetuneOptions | None  # None for the network that the others start from
    in_table: bool


def _run(job: _Job) -> dict[str, dict[str, Any]]:
    options = job.options
    if multiprocessing.parent_process():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C must not wait for a whole training
        torch.set_num_threads(max(1, usable_cores() // options.workers))
    key, settings = "pretrained", options.model_dump(include=set(NetworkOptions.model_fields))
    if job.recipe:
        key, settings["weights"] = "finetuned", job.out / f"pairs-{job.recipe.pairs}.pt"
        finetune(job.data, settings["weights"], job.recipe)
    network, pairs = Raft.load(**settings), choose_pairs(job.data, job.split, options.eval_pairs)
    if not job.in_table:
        return score_pairs({key: network}, pairs)

    estimators = ({} if job.recipe else BASELINES) | {key: network}
    # Enlarged windows help by themselves, and the table must show how much.
    plain = {} if job.recipe else {"whole_frame": network.changed(whole_frame=True, zoom=1)}
    scores = score_pairs(estimators | plain | {f"{key}_tta": network.changed(tta=True)}, pairs)
    films = [warp_errors(estimators, path, job.split) for path in options.footage]
    return scores | {key: scores[key] | {"warp_errors": [errors[key] for errors in films]} for key in estimators}
