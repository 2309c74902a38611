"""Planning a clip from the config, the seed and its index."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from omniflow.config.generate import Config
from omniflow.conventions import CLASSES, FALLS, SPLITS, Split
from omniflow.errors import InputError
from omniflow.motion.library import MotionLibrary
from omniflow.people.actor import Actor
from omniflow.people.cast import make_actor
from omniflow.records import FIRST_ROOM_ID, ClipRecord
from omniflow.rooms.plan import room_files
from omniflow.scene.backgrounds import bare, cluttered, prefer_behind
from omniflow.scene.flow_coverage import draw_target, prefer_flow, step_and_speed
from omniflow.scene.placing import Preference, Track, find_place, prefer_spread
from omniflow.scene.scene import Scene, movers_of
from omniflow.scene.schedule import Schedule, background_of, first_showing
from omniflow.scene.site import Site
from omniflow.scene.site_plan import plan_site
from omniflow.seeding import stream

_ATTEMPTS = 24
_BYSTANDERS = 2
_SHORTEST = 1.5  # seconds: a clip whose path fits nowhere is shortened, but not below this


class Planner:
    def __init__(self, config: Config, check_motion: bool = False) -> None:
        self.config = config
        self.library = MotionLibrary(config, check=check_motion)
        self.schedule = Schedule(config, self.library)
        self._site: Site | None = None
        # Of that site, for `backgrounds`.
        self._performances: dict[int, Scene] = {}
        self._variants: dict[bool, Site] = {}

    def site(self, number: int) -> Site:
        if self._site is None or self._site.number != number:
            self._site, self._performances, self._variants = plan_site(self.config, number), {}, {}
        return self._site

    def scene(self, index: int) -> Scene:
        furnished, background = self.site(index // self.config.clips_per_room), background_of(self.config, index)
        if background is None:
            return self._cast(furnished, index)
        first = self._performance(furnished, index)
        site, split, step = self._variant(furnished, background == "cluttered"), first.record.split, _step(first)
        actors = self._with_bystanders(site, first) if background == "people" else first.actors
        record = self._record(site, index, split, actors, step)
        shown = {"background": background, "performance": first.record.index}
        return Scene(site, actors, replace(record, details=record.details | shown))

    def lead(self, site: Site, split: Split, action: str, rng: np.random.Generator) -> tuple[Actor, Track, int]:
        """The clip's first person, placed, and the clip's frame step."""
        config = self.config
        target = draw_target(rng) if config.placement.even_flow else None
        step, speed = config.frame_step, 1.0
        if target:
            trial = self._actor(action, split, rng, config.frames, step)
            further_step, speed = step_and_speed(Track.of(trial), target)
            step *= further_step
        shortest = min(config.frames, max(2, round(_SHORTEST * config.fps / step)))
        fitting = min(config.frames, max(shortest, round(3 * config.fps / step)))
        wishes = [config.frames] * 4 + np.geomspace(config.frames, fitting, 6).round().astype(int).tolist()
        wishes += np.linspace(fitting, shortest, _ATTEMPTS - len(wishes)).round().astype(int).tolist()
        for frames in wishes:
            actor = self._actor(action, split, rng, frames, step, speed)
            if actor.window is not None and not site.furnished.room.windows:
                raise InputError(
                    f"actions: the {_described(site)} has no window to stand at, for {action}; "
                    "leave that action out, or call an object of your own room 'window'"
                )
            prefer = prefer_flow(target, actor.frames) if target else prefer_spread(site, rng)
            if placed := _place(site, actor, [], prefer, rng):
                return *placed, step
        raise InputError(
            f"actions: the {_described(site)} is too small for {action}, or the camera does not see where it fits"
        )

    def _cast(self, site: Site, index: int) -> Scene:
        split, action = self.schedule.split(site.number), self.schedule.action(index)
        # A crowd can leave its last member no place: then all start again.
        for attempt in range(4):
            rng = stream(self.config.seed, "cast", index, attempt)
            lead, track, step = self.lead(site, split, action, rng)
            others = self._others(site, split, self.library.actions(split), [track], self.config.people - 1, step, rng)
            if len(actors := (lead, *others)) == self.config.people:
                return Scene(site, actors, self._record(site, index, split, actors, step))
        raise InputError(f"people: the {_described(site)} is too small for {self.config.people} people in view")

    def _others(
        self,
        site: Site,
        split: Split,
        actions: Sequence[str],
        tracks: list[Track],
        count: int,
        step: int,
        rng: np.random.Generator,
        behind: bool = False,
    ) -> list[Actor]:
        """Up to `count` more people, clear of the tracks and of each other."""
        actors: list[Actor] = []
        for _ in range(_ATTEMPTS * count):
            if len(actors) == count:
                break
            action = actions[rng.integers(len(actions))]
            actor = self._actor(action, split, rng, len(tracks[0].keypoints), step, exact=True)
            prefer = prefer_behind(site, tracks) if behind else lambda keypoints: np.zeros(len(keypoints))
            if placed := _place(site, actor, tracks, prefer, rng):
                actors, tracks = [*actors, placed[0]], [*tracks, placed[1]]
        return actors

    def _performance(self, site: Site, index: int) -> Scene:
        first = first_showing(self.config, index)
        if first not in self._performances:
            self._performances[first] = self._cast(site, first)
        return self._performances[first]

    def _variant(self, site: Site, with_clutter: bool) -> Site:
        if with_clutter not in self._variants:
            self._variants[with_clutter] = self._cluttered(site) if with_clutter else bare(site)
        return self._variants[with_clutter]

    def _cluttered(self, site: Site) -> Site:
        count = self.config.clips_per_room
        scenes = dict.fromkeys(self._performance(site, site.number * count + at) for at in range(count))
        tracks = [Track.of(actor) for scene in scenes for actor in scene.actors]
        return cluttered(site, tracks, stream(self.config.seed, "clutter", site.number))

    def _with_bystanders(self, site: Site, scene: Scene) -> tuple[Actor, ...]:
        split, tracks = scene.record.split, [Track.of(actor) for actor in scene.actors]
        own = scene.actors[0].record.action
        unwanted = (own, "cleaning_windows", *FALLS)  # the window, or the space for a fall, is seldom behind the lead
        actions = [action for action in self.library.actions(split) if action not in unwanted] or [own]
        rng = stream(self.config.seed, "bystanders", scene.record.index)
        if others := self._others(site, split, actions, tracks, _BYSTANDERS, _step(scene), rng, behind=True):
            return (*scene.actors, *others)
        raise InputError(f"backgrounds: the {_described(site)} has no space for people behind {own}")

    def _actor(
        self,
        action: str,
        split: Split,
        rng: np.random.Generator,
        frames: int,
        step: int,
        speed: float = 1.0,
        exact: bool = False,
    ) -> Actor:
        rate = self.config.fps / step / speed
        actor = make_actor(self.library, self.config.avatars, action, split, rng.spawn(1)[0], frames, rate, exact=exact)
        details = actor.record.details
        return replace(
            actor, record=replace(actor.record, details=details | {"speed": details.get("speed", 1.0) * speed})
        )

    def _record(self, site: Site, index: int, split: Split, actors: tuple[Actor, ...], step: int) -> ClipRecord:
        room = site.furnished.room
        categories = ["void", *(mover.category for mover in movers_of(actors))]
        categories += ["void"] * (FIRST_ROOM_ID - len(categories)) + [item.category for item in room.items]
        return ClipRecord(
            index=index,
            split=split,
            seed=self.config.seed,
            fps=self.config.fps / step,
            frames=actors[0].frames,
            room=site.number,
            people=tuple(actor.record for actor in actors),
            instance_classes=tuple(CLASSES.index(category) for category in categories),
            details={
                "template": room.template,
                "lighting": room.lighting,
                "mount": self.config.mount,
                "frame_step": step,
            },
        )


def check_plan(config: Config) -> None:
    """Raise `InputError` for what would otherwise fail in the middle of a run."""
    if config.save_blend and "rgb" not in config.modalities:
        raise InputError("save_blend: needs rgb among the modalities, since only that starts Blender")
    room_files(config.rooms)
    planner = Planner(config, check_motion=True)
    site = planner.site(0)
    # Rooms that size themselves always have the space; a user's own size, room or camera may not.
    if config.rooms.model_fields_set - {"lighting"} or config.placement.model_fields_set - {"even_flow"}:
        for action in dict.fromkeys(map(planner.schedule.action, range(min(config.clips, 200)))):
            split = next(split for split in SPLITS if action in planner.library.actions(split))
            planner.lead(site, split, action, stream(config.seed, "trial"))
        planner.scene(0)


def _place(
    site: Site, actor: Actor, others: list[Track], prefer: Preference, rng: np.random.Generator
) -> tuple[Actor, Track] | None:
    track = Track.of(actor)
    matrix = find_place(site, actor, track, others, prefer, rng)
    return None if matrix is None else (actor.placed(matrix), track.placed(matrix))


def _step(scene: Scene) -> int:
    return scene.record.details["frame_step"]


def _described(site: Site) -> str:
    room = site.furnished.room
    x0, y0, x1, y1 = room.outline.bounds
    return f"{room.template} room of {x1 - x0:.1f} x {y1 - y0:.1f} m ({room.free_floor.area:.1f} m² free)"
