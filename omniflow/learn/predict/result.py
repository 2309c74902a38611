"""What prediction gives, as text, JSON and CSV."""

from dataclasses import asdict, dataclass
from typing import Any

from omniflow.learn.tables import Cell, csv_text, markdown

NONE = "none"


@dataclass(frozen=True)
class Segment:
    label: str
    start: float  # seconds
    end: float
    first_frame: int
    last_frame: int
    score: float  # the mean probability of the best class, also where that was too low to be the label


@dataclass(frozen=True)
class Person:
    clip: str
    id: str
    segments: tuple[Segment, ...]


@dataclass(frozen=True)
class Prediction:
    model: str
    classes: tuple[str, ...]
    threshold: float
    people: tuple[Person, ...]
    notes: tuple[str, ...]  # what was assumed

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_csv(self) -> str:
        rows = [
            {"clip": person.clip, "person": person.id, **asdict(segment)}
            for person in self.people
            for segment in person.segments
        ]
        return csv_text(rows) if rows else ",".join(["clip", "person", *Segment.__annotations__]) + "\r\n"

    def __str__(self) -> str:
        several = len({person.clip for person in self.people}) > 1
        rows: list[dict[str, Cell]] = [
            {
                **({"Clip": person.clip} if several else {}),
                "Person": person.id,
                "From": _clock(segment.start),
                "To": _clock(segment.end),
                "Label": segment.label,
                "Score": None if segment.label == NONE else segment.score,
            }
            for person in self.people
            for segment in person.segments
        ]
        return markdown(rows).rstrip() if rows else "No person was found."


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02d}:{tenths / 10:04.1f}" if hours else f"{minutes}:{tenths / 10:04.1f}"
