"""The CMU catalogue in `cmu_mocap/`. Its files use each trial's own clock; everything here is in true seconds."""

import csv
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from omniflow.conventions import Split
from omniflow.errors import InputError
from omniflow.motion.bvh import Bvh

# Fixed, whatever the seed, so that sets made apart cannot leak into each other.
TEST_GROUPS = ("5", "8", "14", "36", "37", "62", "90", "104", "115", "139+140", "142", "143")
VALIDATION_GROUPS = ("7", "15", "16", "23", "26", "64", "80", "108")
LABELLED_HZ = 120  # what every trial claims
_TRIAL_NAME = re.compile(r"(\d{1,3})_(\d{2,3})(\..*)?")


@dataclass(frozen=True)
class Span:
    """One showing of an action in a motion file."""

    trial: str
    action: str
    start: float
    end: float
    keys: tuple[float, ...]  # moments that a clip must hold; none where any stretch shows the action
    rest: tuple[float, ...]  # from and to: the still part on a seat, a bed or the floor; or empty
    clear: tuple[float, ...]  # from and to: how far a clip may reach without showing another action
    performer: str
    split: Split
    kind: str = ""  # "", "variant", "proxy", "partial" or "not_daz" (damaged in the Daz conversion)


@dataclass(frozen=True)
class Trial:
    group: str  # subject numbers that are, or may be, one person
    capture_hz: int
    seconds: float | None  # on the file's own clock
    spans: tuple[Span, ...]

    def true_fps(self, bvh: Bvh) -> float:
        """The file's real rate, after making sure that it covers the spans."""
        fps = bvh.fps
        if self.seconds and abs(len(bvh.values) / (self.seconds * LABELLED_HZ) - 1) < 0.05:
            fps = LABELLED_HZ  # every captured frame is there, whatever the converter wrote
        fps *= self.capture_hz / LABELLED_HZ
        held, needed = len(bvh.values) / fps, max(span.end for span in self.spans)
        slack = 0.15 if self.seconds else 1.0  # the times of trials with no known length are rough
        if held < needed - slack:
            raise InputError(
                f"{bvh.name}: holds {held:.1f} s, but the CMU trial of that name has an action until {needed:.1f} s. "
                "If it is not that trial, rename it"
            )
        return fps


def trial_name(stem: str) -> str | None:
    """'02_01' for '02_01', '002_01' or '02_01.mb'."""
    match = _TRIAL_NAME.fullmatch(stem)
    return f"{int(match[1]):02}_{match[2]}" if match else None


def relative_of(stem: str) -> Trial | None:
    """For a file named like a CMU trial: a catalogued trial of the same subject."""
    subject = (trial_name(stem) or "").split("_")[0]
    return next((trial for name, trial in read_trials().items() if name.split("_")[0] == subject), None)


def performer_of(group: str) -> tuple[str, Split]:
    return f"cmu-{group}", "test" if group in TEST_GROUPS else "val" if group in VALIDATION_GROUPS else "train"


@cache
def read_trials() -> dict[str, Trial]:
    rows = _rows("spans.csv")
    trials = {}
    for trial in _rows("trials.csv"):
        name, group, hertz = trial["trial"], trial["performer_group"], int(trial["capture_hz"])
        spans = tuple(_span(row, group, LABELLED_HZ / hertz) for row in rows if row["trial"] == name)
        trials[name] = Trial(group, hertz, float(trial["seconds"]) if trial["seconds"] else None, spans)
    return trials


def read_catalogue() -> tuple[Span, ...]:
    return tuple(span for trial in read_trials().values() for span in trial.spans)


def is_wanted(span: Span, proxies: bool) -> bool:
    return proxies or span.kind not in ("proxy", "partial")


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((files("cmu_mocap") / name).read_text(encoding="utf-8-sig").splitlines()))


def _span(row: dict[str, str], group: str, stretch: float) -> Span:
    def times(column: str) -> tuple[float, ...]:
        return tuple(float(time) * stretch for time in row[column].split())

    (start,), (end,) = times("start"), times("end")
    clear = times("clear") or (start, end)
    keys, rest = times("keys"), times("rest")
    return Span(row["trial"], row["action"], start, end, keys, rest, clear, *performer_of(group), row["kind"])
