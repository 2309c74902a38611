"""An output folder that is whole, or plainly not."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from omniflow.errors import InputError

UNFINISHED = "UNFINISHED"


@contextmanager
def draft_of(out: Path, job: str, last: str) -> Iterator[Path]:
    """A folder inside `out` whose contents move up at the end, with the file `last`, which marks it whole, last.

    Renaming `out` itself would fail on a mount point. `job` is a noun for the messages, such as "export".
    """
    draft, is_new = out / UNFINISHED, not out.exists()
    if draft.exists():
        raise InputError(f"{out}: another {job} is running here, or was killed; if so, delete the folder")
    if not is_new and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: already exists, and {job}s never overwrite; name a new or empty folder")
    draft.mkdir(parents=True)  # of two jobs that get this far, one fails here
    try:
        yield draft
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        if is_new and not any(out.iterdir()):
            out.rmdir()
        raise
    for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == last):
        entry.rename(out / entry.name)
    draft.rmdir()
