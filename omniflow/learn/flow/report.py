"""Flow scores as tables, and the study's plot."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

from omniflow.learn.tables import Cell, markdown

_METHODS = {
    "zero": "Zero flow",
    "dis": "DIS",
    "whole_frame": "Pretrained, whole frames",
    "pretrained": "Pretrained",
    "pretrained_tta": "Pretrained, TTA",
    "finetuned": "Fine-tuned",
    "finetuned_tta": "Fine-tuned, TTA",
}
_REGIONS = {
    "people": "People",
    "people_visible": "People, visible",
    "people_occluded": "People, occluded",
    "circle": "Circle",
    "visible": "Circle, visible",
    "occluded": "Circle, occluded",
}


def describe_evaluation(result: dict[str, Any]) -> str:
    methods = [*result["baselines"].values(), result]
    tables = {
        "End-point error, px": [_regions(each, "epe") for each in methods],
        "Outliers (over 3 px and 5%), %": [_regions(each, "outliers", 100) for each in methods],
        "End-point error on people, by distance from the centre in radii": _bands(methods, "by_distance"),
        "End-point error on people, by the true flow's length in px": _bands(methods, "by_magnitude"),
    }
    return "\n".join([_scored(result), *(f"\n{title}\n{markdown(rows)}".rstrip() for title, rows in tables.items())])


def describe_study(study: dict[str, Any]) -> str:
    curve = [
        {"Training pairs": each["pairs"], "Steps": each["steps"], "EPE, people": each["epe_people"]}
        for each in study["curve"]
    ]
    return f"{_scored(study)}\n\n{markdown(study_rows(study))}\n{markdown(curve)}"


def study_rows(study: dict[str, Any]) -> list[dict[str, Cell]]:
    methods = {label: study["methods"][key] for key, label in _METHODS.items() if key in study["methods"]}
    return [
        {"Method": label}
        | {f"EPE, {name.lower()}": scores[f"epe_{region}"] for region, name in list(_REGIONS.items())[:4]}
        | {"Outliers on people, %": _times(scores["outliers_people"], 100)}
        | {
            f"Warp error {number}: {name}": error
            for number, (name, error) in enumerate(
                zip(study["footage"], scores.get("warp_errors", ()), strict=False), 1
            )
        }
        for label, scores in methods.items()
    ]


def curve_png(study: dict[str, Any]) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    errors = {key: scores["epe_people"] for key, scores in study["methods"].items()}
    pairs, curve = ([each[key] for each in study["curve"]] for key in ("pairs", "epe_people"))
    figure = Figure((8, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for key, colour, style in (
        ("zero", "0.6", ":"),
        ("dis", "0.3", "-."),
        ("whole_frame", "C1", ":"),
        ("pretrained", "C1", "-"),
        ("pretrained_tta", "C1", "--"),
    ):
        axes.axhline(errors[key] or math.nan, color=colour, linestyle=style, label=_METHODS[key])
    axes.plot(pairs, curve, "o-", color="C0", label=_METHODS["finetuned"])
    axes.plot(pairs[-1:], [errors["finetuned_tta"]], "*", color="C2", markersize=11, label=_METHODS["finetuned_tta"])
    axes.set(xscale="log", yscale="log", xlabel="Training pairs", ylabel="End-point error on people, px")
    axes.yaxis.set(major_locator=LogLocator(subs=(1, 1.5, 2, 3, 4, 5, 7)), major_formatter="{x:g}")
    axes.set_xticks(pairs, map(str, pairs))
    axes.minorticks_off()
    axes.set_title(f"RAFT-{study['model']}, scored on {study['pairs']} {study['split']} pairs")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(picture := io.BytesIO(), format="png")
    return picture.getvalue()


def warnings_about(result: Mapping[str, Any]) -> list[str]:
    notes = {
        "these are training clips, so a network that was fine-tuned on them looks too good": result["split"] == "train",
        "the set has no masks, so props count as people": result["people_include_props"],
    }
    return [note for note, applies in notes.items() if applies]


def _scored(result: Mapping[str, Any]) -> str:
    width, height = result["size"]
    return (
        f"Split: {result['split']}. Pairs: {result['pairs']}. Clips: {result['clips']}. Rooms: {result['rooms']}. "
        f"Size: {width}x{height} px."
    )


def _regions(scores: Mapping[str, Any], measure: str, factor: int = 1) -> dict[str, Cell]:
    return {"Method": scores["name"]} | {
        name: _times(scores[f"{measure}_{region}"], factor) for region, name in _REGIONS.items()
    }


def _bands(methods: Sequence[Mapping[str, Any]], key: str) -> list[dict[str, Cell]]:
    def label(band: Mapping[str, Any]) -> str:
        return f"{band['from']} to {band['to']}" if band["to"] else f"over {band['from']}"

    return [{"Method": each["name"]} | {label(band): band["epe_people"] for band in each[key]} for each in methods]


def _times(value: float | None, factor: int) -> float | None:
    return None if value is None else value * factor
