"""One clip, from its index to its files."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import numpy as np

from omniflow.config.generate import Config
from omniflow.dataset.writer import ClipWriter
from omniflow.labels.backdrop import RoomView, view_room
from omniflow.labels.frames import label_frames
from omniflow.render.engines import ENGINES, FullEngine
from omniflow.render.quality import quality_of
from omniflow.render.sensor import Sensor, draw_sensor
from omniflow.render.tracer import Tracer
from omniflow.scene.plan import Planner
from omniflow.scene.scene import Scene
from omniflow.scene.schedule import first_showing
from omniflow.scene.site import Site
from omniflow.seeding import stream


class ClipMaker:
    """Keeps what the last room's clips share, so give it one room's clips in a row. Only RGB needs a tracer."""

    def __init__(self, config: Config, tracer: Tracer | None = None) -> None:
        self._config = config
        self._tracer = tracer if "rgb" in config.modalities else None
        self._planner = Planner(config)
        self._per_pixel = not {"flow", "mask", "depth"}.isdisjoint(config.modalities)
        self._site: Site | None = None
        self._view: RoomView | None = None
        self._engine: FullEngine | None = None

    def make(self, index: int, folder: Path, on_frame: Callable[[], None] = lambda: None) -> None:
        config = self._config
        scene = self._planner.scene(index)
        self._enter(scene.site)
        record = scene.record
        pictures: Iterator[np.ndarray | None] = repeat(None)
        sharp_pictures = pictures
        if self._engine and self._tracer:
            plate, shutter = self._engine.plate, config.render.shutter
            rng = stream(config.seed, "sensor", first_showing(config, index))
            sensor = draw_sensor(config.sensor, scene.site.camera, plate, scene.site.infrared, rng)
            made_with = {"engine": config.engine, "device": self._tracer.device, "shutter": shutter}
            record = replace(record, details=record.details | made_with | {"sensor": sensor.details})
            pictures = _developed(self._engine, scene, sensor, shutter)
            if shutter and config.render.keep_sharp:
                sharp_pictures = _developed(self._engine, scene, sensor, 0)
            if config.save_blend:
                gain = 0.18 / max(float(np.median(plate[scene.site.camera.valid])), 1e-6)
                sampling = quality_of(config).whole_frame
                contents = self._tracer.blend_file(
                    self._engine.stage, scene.movers, sampling, record.fps, shutter, gain
                )
                (folder / "clip.blend").write_bytes(contents)

        backdrop = self._view.backdrop if self._view and self._per_pixel else None
        writer = ClipWriter(folder, record, scene.site.camera, backdrop, config.modalities, config.storage)
        for labels in label_frames(scene, backdrop, "flow" in config.modalities):
            writer.add(labels, next(pictures), next(sharp_pictures))
            on_frame()
        writer.close()

    def _enter(self, site: Site) -> None:
        if site is self._site:
            return
        self._site = self._view = self._engine = None
        if self._per_pixel or self._tracer:
            self._view = view_room(site)
            if self._tracer:
                self._engine = ENGINES[self._config.engine](self._tracer, site, self._view, quality_of(self._config))
        self._site = site


def _developed(engine: FullEngine, scene: Scene, sensor: Sensor, shutter: float) -> Iterator[np.ndarray]:
    for frame, linear in enumerate(engine.frames(scene, range(scene.record.frames), shutter)):
        yield sensor.develop(linear, frame)
