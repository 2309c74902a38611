"""The results of many recognizers, as one table and one picture."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from omniflow.dataset.files import json_bytes, replace_file
from omniflow.learn.summary import headline
from omniflow.learn.tables import Cell, Rows, write_table

NAME = "comparison"
_DROPS = {"cluttered": ("Drop with clutter", "#c9793a"), "people": ("Drop with people", "#6b5ca5")}
_COLOURS = {"keypoints": "#2a7f62", "mask": "#8a8f98", "rgb": "#c44e52", "flow": "#3b78b5"}
_FUSED = "#9a6fb0"


@dataclass(frozen=True)
class Entry:
    name: str
    needs: tuple[str, ...]
    megabytes: float
    milliseconds: float
    result: dict[str, Any]  # of `testing.evaluate`
    tests: dict[str, dict[str, Any] | None]  # likewise, on each other set
    background: dict[str, Any] | None  # of `background_test`

    def row(self) -> dict[str, Cell]:
        figures = headline(self.result)
        row: dict[str, Cell] = {"Model": self.name, "Input": " + ".join(self.needs)}
        row |= {key: figures[key] for key in ("Mean class accuracy", "95% interval", "Top-1", "Fall recall")}
        row |= {"MB": round(self.megabytes, 2), "CPU ms a clip": round(self.milliseconds)}
        for name, result in self.tests.items():
            row[f"On {name}"] = result and result["mean_class_accuracy"]  # type: ignore[assignment]
            row[f"95% on {name}"] = result and headline(result)["95% interval"]  # type: ignore[assignment]
        if self.background:
            row["Bare room"] = self.background["accuracy"]["bare"]
            for name, drop in self.background["drop"].items():
                low, high = self.background["interval"][name]
                row[_DROPS[name][0]] = round(drop, 2) + 0.0
                row[f"95% with {name.removesuffix('ed')}"] = f"({low:z.2f} to {high:z.2f})"
        return row


@dataclass(frozen=True)
class Comparison:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def ranked(self) -> list[Entry]:
        return sorted(self.entries, key=lambda entry: -entry.result["mean_class_accuracy"])

    @property
    def rows(self) -> Rows:
        return [entry.row() for entry in self.ranked]

    def write(self, folder: Path) -> None:
        write_table(folder, NAME, self.rows)
        replace_file(folder / f"{NAME}.json", json_bytes(asdict(self)))
        _plot(self.ranked, folder / f"{NAME}.png")


def _plot(entries: Sequence[Entry], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch
    from matplotlib.ticker import LogLocator, NullFormatter

    accuracies: dict[str, list[Any]] = {"Mean class accuracy": [entry.result for entry in entries]}
    accuracies |= {f"On {name[-30:]}": [entry.tests[name] for entry in entries] for name in entries[0].tests}
    with_drops = any(entry.background for entry in entries)
    widths = [3.0] * (len(accuracies) + with_drops) + [1.6, 1.6]
    figure = Figure((2.2 + sum(widths), 1.3 + 0.3 * len(entries)), layout="constrained")
    panels = list(figure.subplots(1, len(widths), sharey=True, width_ratios=widths))
    inputs = [" + ".join(entry.needs) for entry in entries]
    colours, places = [_COLOURS.get(name, _FUSED) for name in inputs], np.arange(len(entries))

    for axes, (title, results) in zip(panels, accuracies.items(), strict=False):
        for place, colour, result in zip(places, colours, results, strict=True):
            if result:
                axes.barh(place, result["mean_class_accuracy"], 0.7, color=colour)
                axes.plot(result["interval"], [place] * 2, color="black", linewidth=1)
        axes.set_title(title, fontsize=10, parse_math=False)
        axes.set_xlim(0, 1)
    if with_drops:
        _plot_drops(panels[-3], entries)
    costs = {"MB": [entry.megabytes for entry in entries], "CPU ms a clip": [entry.milliseconds for entry in entries]}
    for axes, (title, values) in zip(panels[-2:], costs.items(), strict=True):
        axes.scatter(values, places, c=colours)
        powers = np.log10(np.maximum(values, 1e-3))
        axes.set(xscale="log", xlim=(10 ** np.floor(powers.min()) / 1.3, 10 ** np.ceil(powers.max()) * 1.3))
        axes.xaxis.set(major_locator=LogLocator(numticks=9), major_formatter="{x:g}", minor_formatter=NullFormatter())
        axes.set_title(title, fontsize=10)
    for axes in panels:
        axes.set_axisbelow(True)
        axes.grid(alpha=0.25)
    panels[0].set_yticks(places, [entry.name[:40] for entry in entries], parse_math=False)
    panels[0].set_ylim(len(entries) - 0.4, -0.6)
    keys = [Patch(color=colour, label=name) for name, colour in dict(zip(inputs, colours, strict=True)).items()]
    keys += panels[-3].get_legend_handles_labels()[0]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False, fontsize=9)
    figure.savefig(path, dpi=100)


def _plot_drops(axes: Any, entries: Sequence[Entry]) -> None:
    for offset, (name, (label, colour)) in zip((-0.17, 0.17), _DROPS.items(), strict=True):
        tests = {at + offset: entry.background for at, entry in enumerate(entries) if entry.background}
        if own := {place: test for place, test in tests.items() if name in test["drop"]}:
            axes.hlines(list(own), *np.transpose([test["interval"][name] for test in own.values()]), color=colour)
            axes.plot([test["drop"][name] for test in own.values()], list(own), "o", ms=4, color=colour, label=label)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_title("Drop from the bare room", fontsize=10)
