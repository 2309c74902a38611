"""A test's figures for people: a few lines of text, and the confusion matrix as a picture."""

from pathlib import Path
from typing import Any

import numpy as np

from omniflow.errors import InputError
from omniflow.learn.tables import Cell, markdown

_MOTION = {"captured": "captured motion", "builtin": "built-in motion, whose key poses all splits share"}


def headline(result: dict[str, Any]) -> dict[str, Cell]:
    """One row of a table."""
    low, high = result["interval"]
    return {
        "Mean class accuracy": result["mean_class_accuracy"],
        "95% interval": f"{low:.2f} to {high:.2f}",
        "Top-1": result["top1"],
        "Top-5": result["top5"],
        "Fall recall": result["fall_recall"],
        "False alarms": result["false_alarms"],
    }


def describe(result: dict[str, Any]) -> str:
    lines = [f"{result['model']} on the {result['split']} split", "", *_part(result, result["motion"])]
    lines.append(markdown([{"Class": name, "Recall": recall} for name, recall in result["recall"].items()]))
    if "builtin" in result:
        lines += _part(result["builtin"], "builtin")
    lines += [f"Left out: {count} clips {cause}" for cause, count in result["left_out"].items()]
    return "\n".join(lines).rstrip()


def _part(figures: dict[str, Any], motion: str) -> list[str]:
    row = {heading: cell for heading, cell in headline(figures).items() if cell is not None}
    size = f"{figures['clips']} clips of {figures['takes']} takes in {len(figures['recall'])} classes"
    return [f"{size}, from {_MOTION[motion]}:", markdown([row])]


def save_confusion(result: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure

    counts, names = np.array(result["confusion"]), [name[:40] for name in result["classes"]]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    side = min(3 + 0.32 * len(names), 30)
    figure = Figure((side + 0.3, side), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", fontsize=8, color=colour)
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor", parse_math=False)
    axes.set_yticks(range(len(names)), names, parse_math=False)
    for label, clips in zip(axes.get_yticklabels(), counts.sum(axis=1), strict=True):
        label.set_alpha(1 if clips else 0.35)
    axes.set(xlabel="Answer", ylabel="Truth")
    axes.set_title(f"{result['model']}: mean class accuracy {result['mean_class_accuracy']:.2f}", parse_math=False)
    if (suffix := path.suffix.lower()[1:]) not in figure.canvas.get_supported_filetypes():
        raise InputError(f"{path}: the name must end as a picture's does, such as in .png, .svg or .pdf")
    figure.savefig(path, dpi=110, format=suffix)
