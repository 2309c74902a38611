"""Each clip's labels, read quickly enough to filter many thousands of clips."""

from typing import NamedTuple

from pydantic import BaseModel

from omniflow.dataset.layout import CLIPS, HEADER, numbered


class ClipLabels(NamedTuple):
    action: str
    split: str
    frames: int


class _Fields(BaseModel):
    action: str
    split: str
    frames: int


def read_labels(root: str, index: int) -> ClipLabels | None:
    """None if the clip's header is missing or damaged. Paths are plain text here: pathlib would double the time."""
    try:
        with open(f"{root}/{CLIPS}/{numbered(index)}/{HEADER}", "rb", buffering=0) as file:  # noqa: PTH123
            return ClipLabels(**vars(_Fields.model_validate_json(file.read())))
    except (OSError, ValueError):
        return None
