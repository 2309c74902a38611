"""Planning a clip from the config, the seed and its index."""

from dataclasses import replace

import numpy as np

from omniflow.config.generate import Config
from omniflow.conventions import CLASSES, SPLITS, Split
from omniflow.errors import InputError
from omniflow.motion.library import MotionLibrary
from omniflow.people.actor import Actor
from omniflow.people.cast import make_actor
from omniflow.records import FIRST_ROOM_ID, ClipRecord
from omniflow.rooms.plan import room_files
from omniflow.scene.flow_coverage import draw_target, prefer_flow, step_and_speed
from omniflow.scene.placing import Preference, Track, find_place, prefer_spread
from omniflow.scene.scene import Scene, movers_of
from omniflow.scene.schedule import Schedule
from omniflow.scene.site import Site
from omniflow.scene.site_plan import plan_site
from omniflow.seeding import stream

_ATTEMPTS = 24
_SHORTEST = 1.5  # seconds: a clip whose path fits nowhere is shortened, but not below this


class Planner:
    def __init__(self, config: Config, check_motion: bool = False) -> None:
        self.config = config
        self.library = MotionLibrary(config, check=check_motion)
        self.schedule = Schedule(config, self.library)
        self._site: Site | None = None

    def site(self, number: int) -> Site:
        if self._site is None or self._site.number != number:
            self._site = plan_site(self.config, number)
        return self._site

    def scene(self, index: int) -> Scene:
        site = self.site(index // self.config.clips_per_room)
        split, action = self.schedule.split(site.number), self.schedule.action(index)
        # A crowd can leave its last member no place: then all start again.
        for attempt in range(4):
            scene = self._try_scene(site, index, split, action, stream(self.config.seed, "cast", index, attempt))
            if scene:
                return scene
        raise InputError(f"people: the {_described(site)} is too small for {self.config.people} people in view")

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

    def _try_scene(self, site: Site, index: int, split: Split, action: str, rng: np.random.Generator) -> Scene | None:
        lead, track, step = self.lead(site, split, action, rng)
        actors, tracks = [lead], [track]
        choices = self.library.actions(split)
        for _ in range(_ATTEMPTS * (self.config.people - 1)):
            if len(actors) == self.config.people:
                break
            actor = self._actor(choices[rng.integers(len(choices))], split, rng, lead.frames, step, exact=True)
            if placed := _place(site, actor, tracks, lambda keypoints: np.zeros(len(keypoints)), rng):
                actors.append(placed[0])
                tracks.append(placed[1])
        if len(actors) < self.config.people:
            return None
        return Scene(site, tuple(actors), self._record(site, index, split, tuple(actors), step))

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


def _described(site: Site) -> str:
    room = site.furnished.room
    x0, y0, x1, y1 = room.outline.bounds
    return f"{room.template} room of {x1 - x0:.1f} x {y1 - y0:.1f} m ({room.free_floor.area:.1f} m² free)"
