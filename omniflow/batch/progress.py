"""Progress with an ETA: a bar on a terminal, and a line now and then in a log."""

import time
from collections import Counter
from collections.abc import Sequence

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from omniflow.batch.forecast import Forecast
from omniflow.config.generate import Config

_FORECAST_WEIGHT_SECONDS = 30  # the ETA follows the forecast for about this long, and the measured pace after that


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:.{int(seconds < 10 * length)}f} {unit}"
    return f"{seconds:.0f} s"


class Progress:
    """Work is counted in forecast seconds, so that opening a room weighs what it costs."""

    def __init__(self, config: Config, clips: Sequence[int], forecast: Forecast) -> None:
        self._config, self._forecast, self._clips = config, forecast, len(clips)
        self._closed_rooms = {index // config.clips_per_room for index in clips}
        self._rooms = len(self._closed_rooms)
        self._frames: Counter[int] = Counter()  # of the clips under way
        self._started = self._printed = time.monotonic()
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._live = Live(console=self._console, transient=True, auto_refresh=False)
        self.ended = 0

    def say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)

    def frame(self, index: int) -> None:
        self._closed_rooms.discard(index // self._config.clips_per_room)
        self._frames[index] += 1

    def restart(self, index: int) -> None:
        del self._frames[index]

    def end(self, index: int) -> None:
        self._closed_rooms.discard(index // self._config.clips_per_room)
        self.restart(index)
        self.ended += 1

    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def seconds_left(self, cores: int) -> float:
        done, total = self._work()
        pace = (done + _FORECAST_WEIGHT_SECONDS * max(1, cores)) / (self.elapsed() + _FORECAST_WEIGHT_SECONDS)
        return (total - done) / pace

    def show(self, cores: int) -> None:
        on_screen = self._console.is_interactive
        if time.monotonic() - self._printed < (0.25 if on_screen else min(10 + self.elapsed() / 20, 300)):
            return
        self._printed = time.monotonic()
        done, total = self._work()
        text = f"{done / total:4.0%}  {self.ended:,}/{self._clips:,} clips  {duration(self.elapsed())} so far"
        text += f"  ETA {duration(self.seconds_left(cores))}"
        text += "" if self._frames or self.ended else "  (preparing)"
        if on_screen:
            row = Table.grid(padding=(0, 1))
            row.add_row(ProgressBar(total, done, width=16), text)
            self._live.start()
            self._live.update(row, refresh=True)
        else:
            self.say(text)

    def close(self) -> None:
        self._live.stop()

    def _work(self) -> tuple[float, float]:
        clips = self.ended + sum(min(frames / self._config.frames, 1) for frames in self._frames.values())
        room, clip = self._forecast.room_seconds, self._forecast.clip_seconds
        return (self._rooms - len(self._closed_rooms)) * room + clips * clip, self._rooms * room + self._clips * clip
