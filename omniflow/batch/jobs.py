"""Which clips a run makes, and which worker gets which."""

from collections import Counter, OrderedDict, deque
from collections.abc import Iterable, Mapping
from statistics import fmean

from omniflow.config.generate import Config


def shard_clips(config: Config) -> list[int]:
    """Shards take whole rooms in turn, to share no plate. What is left of the last round is split evenly."""
    part, parts = map(int, (config.shard or "0/1").split("/"))
    dealt = config.clips - config.clips % (config.clips_per_room * parts)
    whole_rooms = [index for index in range(dealt) if index // config.clips_per_room % parts == part]
    rest = range(dealt, config.clips)
    return whole_rooms + [index for index in rest if (index - dealt) * parts // len(rest) == part]


class ClipQueue:
    """Hands a room's clips to one worker, since opening a room costs as much as several clips."""

    def __init__(self, clips: Iterable[int], clips_per_room: int) -> None:
        self._clips_per_room = clips_per_room
        self._waiting: OrderedDict[int, deque[int]] = OrderedDict()
        self._open_rooms: dict[str, int] = {}
        self._opening: set[str] = set()
        self._seconds = {opening: deque[float](maxlen=16) for opening in (True, False)}
        for index in clips:
            self._waiting.setdefault(index // clips_per_room, deque()).append(index)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def put_back(self, index: int) -> None:
        """At the front, so that a fault that every clip has is found out at once."""
        room = index // self._clips_per_room
        self._waiting.setdefault(room, deque()).appendleft(index)
        self._waiting.move_to_end(room, last=False)

    def take(self, worker: str, busy: Mapping[str, int]) -> int | None:
        """The worker's next clip, or None where the `busy` ones will finish sooner without it."""
        room = self._open_rooms.get(worker)
        if room is None or room not in self._waiting:
            room = self._next_room(Counter(index // self._clips_per_room for index in busy.values()))
            if room is None:
                return None
            self._open_rooms[worker] = room
            self._opening.add(worker)
        index = self._waiting[room].popleft()
        if not self._waiting[room]:
            del self._waiting[room]
        return index

    def finished(self, worker: str, seconds: float) -> None:
        self._seconds[worker in self._opening].append(seconds)
        self._opening.discard(worker)

    def failed(self, worker: str) -> None:
        del self._open_rooms[worker]

    def _next_room(self, crews: Counter[int]) -> int | None:
        unattended = next((room for room in self._waiting if not crews[room]), None)
        if unattended is not None or not self._waiting:
            return unattended
        backlog, room = max((len(clips) / crews[room], room) for room, clips in self._waiting.items())
        first_clips, later_clips = self._seconds[True], self._seconds[False]
        if first_clips and later_clips and fmean(first_clips) > (backlog + 0.5) * fmean(later_clips):
            return None
        return room
