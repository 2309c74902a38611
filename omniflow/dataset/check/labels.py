"""A clip's header against itself, against the set's plan, and against the other clips."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from omniflow.conventions import CLASSES
from omniflow.dataset.header import ClipHeader
from omniflow.dataset.leaks import LeakFinder

if TYPE_CHECKING:
    from omniflow.scene.schedule import Schedule


def header_faults(header: ClipHeader, index: int) -> Iterator[str]:
    if header.index != index:
        yield f"it says that it is clip {header.index}"
    if header.action != header.people[0].action:
        yield f"its action is {header.action}, but its first person's is {header.people[0].action}"
    for number, person in enumerate(header.people):
        if not 0 <= person.start <= person.key <= person.end < header.frames:
            yield f"the action of person {number} does not run from start to key to end within the clip"
    if not all(0 <= each < len(CLASSES) for each in header.instance_classes):
        yield "it has a class id that is not in the table"
    people = [instance for instance, each in enumerate(header.instance_classes) if each == CLASSES.index("person")]
    if "mask" in header.modalities and people[: len(header.people)] != list(range(1, len(header.people) + 1)):
        yield "its people's instances do not have the class person"


class SetLabels:
    """Takes the headers one at a time, and keeps little of each."""

    def __init__(self, manifest: dict[str, Any]) -> None:
        self._manifest = manifest
        self._config = manifest.get("config", {})
        self._leaks = LeakFinder()
        self._takes: dict[str, dict[str, int]] = defaultdict(dict)

    @cached_property
    def _schedule(self) -> "Schedule | None":
        if "actions" not in self._manifest:
            return None
        from omniflow.scene.schedule import Schedule

        # The manifest stands in for the config and the motion library, whose files may be far away.
        config: Any = SimpleNamespace(**{"backgrounds": None} | self._config)
        library: Any = SimpleNamespace(actions=self._manifest["actions"].get)
        return Schedule(config, library)

    def add(self, header: ClipHeader) -> list[str]:
        """Returns where the clip departs from the plan."""
        self._leaks.add(header)
        for person in header.people:
            if person.take:
                self._takes[person.take].setdefault(person.action, header.index)
        if header.origin == "real":
            return []
        planned = {"seed": self._config.get("seed", header.seed)}
        if "modalities" in self._config:
            planned["modalities"] = sorted(set(self._config["modalities"]))
        if self._schedule:
            room = header.index // self._config["clips_per_room"]
            planned |= {
                "room": room,
                "split": self._schedule.split(room),
                "action": self._schedule.action(header.index),
            }
        found = vars(header) | {"modalities": sorted(header.modalities)}
        return [
            f"its {name} is {found[name]}, but the set's plan says {value}"
            for name, value in planned.items()
            if found[name] != value
        ]

    def faults(self) -> Iterator[str]:
        yield from (f"leak: {leak}" for leak in self._leaks.leaks())
        for take, actions in self._takes.items():
            if len(actions) > 1:
                names = " and ".join(f"{action} (clip {index})" for action, index in actions.items())
                yield f"take {take} is labelled {names}"
