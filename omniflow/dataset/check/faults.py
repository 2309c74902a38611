"""How faults are told."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from omniflow.dataset.layout import CLIPS


def ranges(numbers: Iterable[int]) -> str:
    """Such as "0-3, 7"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def in_clip(name: str, fault: str, file: str = "") -> str:
    return f"{CLIPS}/{name}{file and '/'}{file}: {fault}"


def by_frames(faults: Iterable[tuple[int | None, str]]) -> Iterator[str]:
    """Each fault once, with the frames that have it. None stands for the whole clip."""
    found: dict[str, set[int]] = defaultdict(set)
    for frame, fault in faults:
        found[fault].update(() if frame is None else (frame,))
    for fault, frames in found.items():
        yield f"{fault} (frame{'s' * (len(frames) > 1)} {ranges(sorted(frames))})" if frames else fault
