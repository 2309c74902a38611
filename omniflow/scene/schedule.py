"""Which split and action each clip gets. A clip's answer never depends on how many clips there are.

`omniflow check` replays this for stored sets, so its answers are part of the stored format.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from omniflow.config.generate import Background, Config
from omniflow.conventions import SPLITS, Split
from omniflow.seeding import stream

if TYPE_CHECKING:
    from omniflow.motion.library import MotionLibrary


class Schedule:
    def __init__(self, config: Config, library: "MotionLibrary") -> None:
        self._config, self._library = config, library
        # A split that the motion has nothing for gets no rooms.
        usable = [split for split in config.splits if library.actions(split)]
        self._pattern = usable or [split for split in SPLITS if library.actions(split)]

    def split(self, room: int) -> Split:
        return self._pattern[room % len(self._pattern)]

    def action(self, index: int) -> str:
        room, within_room = divmod(index, self._config.clips_per_room)
        split = self.split(room)
        repeats, within_pattern = divmod(room, len(self._pattern))
        earlier_rooms = repeats * self._pattern.count(split) + self._pattern[:within_pattern].count(split)
        earlier_clips = earlier_rooms * self._config.clips_per_room + within_room
        actions = self._library.actions(split)
        cycle, turn = divmod(earlier_clips // _showings(self._config), len(actions))
        return actions[stream(self._config.seed, "actions", split, cycle).permutation(len(actions))[turn]]


def first_showing(config: Config, index: int) -> int:
    """The first clip of this clip's performance, whose random draws it shares."""
    return index - index % _showings(config)


def background_of(config: Config, index: int) -> Background | None:
    return config.backgrounds[index % len(config.backgrounds)] if config.backgrounds else None


def in_making_order(config: Config, clips: Iterable[int]) -> list[int]:
    """Clips that share a plate come in a row."""
    return sorted(clips, key=lambda at: (at // config.clips_per_room, background_of(config, at) == "cluttered"))


def _showings(config: Config) -> int:
    return len(config.backgrounds) if config.backgrounds else 1
