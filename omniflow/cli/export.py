"""`omniflow export`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from omniflow.cli.flags import Switch
from omniflow.exports.formats import FORMATS


def export(
    folder: Path,
    /,
    *,
    format: Annotated[str, Parameter(help=f"One of {', '.join(FORMATS)}.")],
    out: Path,
    actions: str | None = None,
    flow_bound: float | None = None,
    mark_unknown: Switch = False,
    workers: int | None = None,
) -> None:
    """Write a data set in another tool's format.

    Parameters
    ----------
    folder
        The data set.
    out
        A new or empty folder.
    actions
        The order of class ids, such as walk,drinking, so that several exports agree. Default: the set's own actions.
    flow_bound
        For rawframes: the flow in pixels that maps to white. Default: 20, or more if the set needs it.
    mark_unknown
        For sintel: write 1e10 instead of 0 outside the image circle, the mark of unknown flow in .flo files.
    workers
        Worker processes. Default: one for each core.
    """
    from omniflow.config.yaml_file import validate
    from omniflow.exports.job import ExportOptions
    from omniflow.exports.run import export_dataset

    order = None if actions is None else actions.split(",")
    given = {"actions": order, "flow_bound": flow_bound, "mark_unknown": mark_unknown, "workers": workers}
    try:
        summary = export_dataset(folder, format, out, validate(ExportOptions, given, "the command line"))
    except KeyboardInterrupt:
        print("Stopped. Nothing was exported.", file=sys.stderr)
        sys.exit(130)
    for note in summary["notes"]:
        print(f"note: {note}", file=sys.stderr)
    splits = ", ".join(f"{count} {split}" for split, count in summary["clips"].items())
    print(f"Wrote {summary['format']} to {out} (clips: {splits})")
