"""`omniflow report`."""

from pathlib import Path

from omniflow.cli.check import Count


def report(folder: Path, /, *, out: Path | None = None, frame_step: Count = None, workers: Count = None) -> None:
    """Write a data set's statistics as one HTML page, and the same figures as JSON beside it.

    Parameters
    ----------
    folder
        The data set.
    out
        The page. Default: report.html in the set.
    frame_step
        Count flow and areas in every n-th frame. Default: in all frames, up to 30,000 of them.
    workers
        Processes. Default: one for each core.
    """
    from omniflow.viewer.report import write_report

    page = write_report(folder, out, frame_step, workers)
    print(f"Wrote {page} and {page.with_suffix('.json')}")
