"""`omniflow check`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from omniflow.cli.flags import Switch

Count = Annotated[int | None, Parameter(validator=validators.Number(gte=1))]


def check(folder: Path, /, *, files_only: Switch = False, workers: Count = None) -> None:
    """Prove a data set whole and its labels consistent. Exits with 1 if it is not.

    Parameters
    ----------
    folder
        The data set.
    files_only
        Skip the geometry: enough, and much quicker, for a copy of a set that has passed.
    workers
        Processes. Default: one for each core.
    """
    from omniflow.dataset.check.whole_set import find_faults
    from omniflow.dataset.reader import Dataset

    data = Dataset(folder)
    faults = 0
    for fault in find_faults(data, not files_only, workers):
        # A label could hold terminal escape codes.
        print("".join(each if each.isprintable() else ascii(each)[1:-1] for each in fault))
        faults += 1
    clips = f"{len(data)} clip{'s' * (len(data) != 1)}"
    if faults:
        print(f"{folder}: FAILED with {faults} fault{'s' * (faults > 1)} in {clips}.")
        if len(data) < data.manifest["clips"]:
            print("The command that generated the set makes the missing clips.")
        sys.exit(1)
    print(f"{folder}: OK. Checked the {'files and labels' if files_only else 'files, labels and geometry'} of {clips}.")
