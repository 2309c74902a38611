"""A data set's figures, as plain JSON."""

from collections import Counter, defaultdict
from functools import partial
from typing import Any

import numpy as np

from omniflow.conventions import HIDDEN, KEYPOINTS, OUTSIDE, SEEN, SPLITS
from omniflow.dataset.clip_counts import EDGES, Counts, count_clip
from omniflow.dataset.header import ClipHeader
from omniflow.dataset.layout import clip_folder
from omniflow.dataset.leaks import LeakFinder
from omniflow.dataset.listing import read_labels
from omniflow.dataset.parallel import for_each_clip
from omniflow.dataset.reader import Dataset

_MOST_FRAMES = 30_000  # decoded by default; about a minute of one core


def _groups(header: ClipHeader) -> dict[str, str]:
    """The row of each table that a clip counts in."""
    lead = header.people[0]
    motion = "built-in filler" if lead.filler else "built-in" if lead.source == "builtin" else "captured"
    described = {str(name): str(header.details[name]) for name in ("template", "lighting") if name in header.details}
    return {"action": header.action, "motion": motion, **described}


def _default_step(data: Dataset) -> int:
    frames = sum(labels.frames for index in data.indices if (labels := read_labels(str(data.root), index)))
    return max(1, -(-frames // _MOST_FRAMES))


def gather_statistics(data: Dataset, frame_step: int | None = None, workers: int | None = 1) -> dict[str, Any]:
    """What the set does not hold is None."""
    frame_step = frame_step or _default_step(data)
    totals: Counts = {}
    tables: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(lambda: dict.fromkeys(SPLITS, 0)))
    clips: Counter[str] = Counter()
    frames: Counter[str] = Counter()
    modalities: dict[str, None] = {}
    seconds, leaks = 0.0, LeakFinder()
    folders = [clip_folder(data.root, index) for index in data.indices]
    for header, counts in for_each_clip(partial(count_clip, frame_step=frame_step), folders, "Counting", workers):
        totals |= {name: totals.get(name, 0) + value for name, value in counts.items()}
        for table, row in _groups(header).items():
            tables[table][row][header.split] += 1
        clips[header.split] += 1
        frames[header.split] += header.frames
        seconds += header.frames / header.fps
        modalities |= dict.fromkeys(header.modalities)
        leaks.add(header)
    flow_pixels = np.sum(totals.get("flow_magnitude", 0))
    return {
        "name": data.root.resolve().name,
        "clips": len(data),
        "planned_clips": data.manifest["clips"],
        "frames": frames.total(),
        "seconds": seconds,
        "bytes": int(totals.get("bytes", 0)),
        "modalities": list(modalities),
        "splits": {split: {"clips": clips[split], "frames": frames[split]} for split in SPLITS},
        "balance": {table: dict(sorted(rows.items())) for table, rows in tables.items()},
        "frame_step": frame_step,
        "mean_flow": float(totals["flow_sum"] / flow_pixels) if flow_pixels else None,
        "histograms": {name: _histogram(name, totals) for name in EDGES},
        "position": totals["position"].tolist() if np.any(totals.get("position", 0)) else None,
        "visibility": _visibility(totals["visibility"]) if "visibility" in totals else None,
        "distinct": leaks.counts(),
        "leaks": [leak._asdict() for leak in leaks.leaks()],
    }


def _histogram(name: str, totals: Counts) -> dict[str, list[float]] | None:
    return {"from": EDGES[name].tolist(), "counts": totals[name].tolist()} if np.any(totals.get(name, 0)) else None


def _visibility(counts: np.ndarray) -> dict[str, dict[str, int]]:
    return {
        joint: {"seen": row[SEEN], "hidden": row[HIDDEN], "outside": row[OUTSIDE]}
        for joint, row in zip(KEYPOINTS, counts.tolist(), strict=True)
    }
