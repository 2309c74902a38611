"""Rows of results as Markdown and CSV. Users' names stay text in both."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from omniflow.dataset.files import replace_file

Cell = str | int | float | None
Rows = Sequence[Mapping[str, Cell]]


def markdown(rows: Rows) -> str:
    headings = _headings(rows)
    cells = [[_shown(heading) for heading in headings], *([_shown(row.get(key)) for key in headings] for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "".join("| " + " | ".join(map(str.ljust, line, widths)) + " |\n" for line in cells)


def write_table(folder: Path, name: str, rows: Rows) -> None:
    """As `name`.md and `name`.csv."""
    replace_file(folder / f"{name}.csv", csv_text(rows).encode())
    replace_file(folder / f"{name}.md", markdown(rows).encode())


def csv_text(rows: Rows) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _headings(rows))
    writer.writeheader()
    writer.writerows({key: _no_formula(cell) for key, cell in row.items()} for row in rows)
    return text.getvalue()


def _headings(rows: Rows) -> list[str]:
    return list(dict.fromkeys(key for row in rows for key in row))


def _shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3g}" if 0 < abs(cell) < 0.01 else f"{cell:.2f}"
    text = " ".join(str("" if cell is None else cell).split())
    return re.sub(r"[\\|<>\[\]*`&]|\b_|_\b", r"\\\g<0>", text)


def _no_formula(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
