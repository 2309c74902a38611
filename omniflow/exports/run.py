"""One export from start to end: the checks, and a folder that is whole or plainly not."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from omniflow.config.base import fold, suggest
from omniflow.conventions import ACTIONS, SPLITS
from omniflow.dataset.draft import draft_of
from omniflow.dataset.files import json_bytes
from omniflow.dataset.reader import Clip, Dataset
from omniflow.errors import InputError
from omniflow.exports.formats import FORMATS
from omniflow.exports.job import ExportOptions, Job

SUMMARY = "export.json"


def export_dataset(root: Path, name: str, out: Path, options: ExportOptions | None = None) -> dict[str, Any]:
    """Write the set at `root` into `out`, which must be new or empty. Returns the contents of export.json."""
    options = options or ExportOptions()
    name = fold(name).replace("_", "-")
    if name not in FORMATS:
        raise InputError(f"unknown format {name!r}; {suggest(name, FORMATS)}")
    data = Dataset(root)
    if not data:
        raise InputError(f"{root}: no clip is finished yet")
    if out.resolve().is_relative_to(data.root.resolve()):
        raise InputError(f"{out}: lies inside the data set; export to a folder beside it")
    clips = sorted(data, key=lambda clip: SPLITS.index(clip.split))
    actions = _class_order(clips, options.actions)

    with draft_of(out, "export", last=SUMMARY) as draft, ExitStack() as running:
        job = Job(clips, draft, actions, options, running)
        if len(data) < data.manifest["clips"]:
            job.notes.append(f"only {len(data)} of the set's {data.manifest['clips']} clips were finished")
        resolve_name(f"omniflow.exports.{FORMATS[name]}")(job)
        counts = Counter(clip.split for clip in clips)
        summary = {"format": name, "clips": dict(counts), "actions": actions, **job.facts, "notes": job.notes}
        (draft / SUMMARY).write_bytes(json_bytes(summary))
    return summary


def _class_order(clips: list[Clip], wanted: tuple[str, ...] | None) -> list[str]:
    present = {clip.action for clip in clips}
    if wanted is None:
        return [action for action in ACTIONS if action in present] + sorted(present - set(ACTIONS))
    spellings = {fold(action): action for action in sorted(present)}
    order = [name if name in present else spellings.get(fold(name), name.strip()) for name in wanted]
    if missing := sorted(present - set(order)):
        raise InputError(f"--actions gives the order of all classes, and leaves out {', '.join(missing)}")
    if len(set(order)) < len(order) or not all(order):
        raise InputError("--actions: a name is empty or given twice")
    return order
