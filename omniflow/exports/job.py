"""What a format works with: the clips, a folder to fill, and all the cores."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from omniflow.config.base import Settings
from omniflow.conventions import Modality
from omniflow.dataset.parallel import for_each_clip
from omniflow.dataset.reader import Clip
from omniflow.errors import InputError

Result = TypeVar("Result")


class ExportOptions(Settings):
    actions: tuple[str, ...] | None = None  # the order of class ids
    flow_bound: float | None = Field(default=None, gt=0)
    mark_unknown: bool = False
    workers: int | None = Field(default=None, ge=1, le=1024)


@dataclass
class Job:
    clips: list[Clip]  # by split, then by index
    out: Path
    actions: list[str]  # an action's class id is its position
    options: ExportOptions
    running: ExitStack  # after an error, stops the workers before their files are removed
    facts: dict[str, Any] = field(default_factory=dict)  # what a reader must know; goes into export.json
    notes: list[str] = field(default_factory=list)  # what the user must know; also printed

    def holds(self, modality: Modality) -> bool:
        return all(modality in clip.modalities for clip in self.clips)

    def require(self, *any_of: Modality) -> None:
        if not any(map(self.holds, any_of)):
            clip = next(clip for clip in self.clips if any_of[0] not in clip.modalities)
            raise InputError(
                f"{clip.folder}: this format needs {' or '.join(any_of)}, and the clip holds only "
                f"{', '.join(clip.modalities)}; generate the set with more --modalities"
            )

    def each_clip(self, work: Callable[[Clip], Result], title: str = "Writing") -> Iterator[tuple[Clip, Result]]:
        """Run `work` in the workers, to which it must pickle. Results come in order, as they are ready."""
        folders = [clip.folder for clip in self.clips]
        return zip(self.clips, self.run(partial(_on_clip, work), folders, title), strict=True)

    def write_each_clip(self, write: Callable[[Path, Clip], Result], title: str = "Writing") -> list[Result]:
        """Call `write(out, clip)` in the workers, and wait for all."""
        return [result for _, result in self.each_clip(partial(write, self.out), title)]

    def run(self, work: Callable[[Any], Result], items: Sequence[Any], title: str) -> Iterator[Result]:
        results = for_each_clip(work, items, title, self.options.workers)
        self.running.callback(results.close)
        return results


def _on_clip(work: Callable[[Clip], Result], folder: Path) -> Result:
    """A clip keeps what it has decoded, so open it anew and let it go."""
    return work(Clip(folder))
