"""PSNR of the layered engine and of the baseline, against whole frames at 256 samples."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.speed import BASELINE
from omniflow.cache import cache_folder
from omniflow.config.generate import Config
from omniflow.config.rooms import RoomSettings
from omniflow.config.sensor import SensorSettings
from omniflow.labels.backdrop import view_room
from omniflow.labels.frames import label_frames
from omniflow.render.cycles_lens import Box, crop
from omniflow.render.engines import FullEngine, LayeredEngine
from omniflow.render.quality import Sampling, quality_of
from omniflow.render.sensor import draw_sensor
from omniflow.render.tracer import Shot, Tracer
from omniflow.scene.plan import Planner
from omniflow.scene.scene import Scene
from omniflow.seeding import stream

# Each lighting's action; the falls are measured at their end, when the person lies on the floor.
CASES = {
    "ceiling": "walk",
    "daylight": "upbend_from_waist",
    "lamps": "rugpull",
    "sun": "fall_on_face",
    "mixed": "brooming",
    "night": "sit_and_stand_up",
    "infrared": "turn_left",
}
REFERENCE = Sampling(256, "HIGH", seed=1)  # another seed, so that it shares no noise with what it judges
_AROUND = 30  # px
_DENOISER_MARGIN = 16


def measure(config: Config, tracer: Tracer, lighting: str) -> Iterator[dict[str, Any]]:
    pictures, regions = render_case(config, tracer, lighting)
    reference = pictures.pop("reference")
    for name, frames in pictures.items():
        errors = frames.astype(float) - reference
        row: dict[str, Any] = {"lighting": lighting, "engine": name}
        for region, inside in regions.items():
            row[f"PSNR {region}"] = 20 * np.log10(255 / _rms(errors[0][inside]))
        yield row | {"flicker": _rms((errors[1] - errors[0])[regions["person"]])}


def render_case(config: Config, tracer: Tracer, lighting: str) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Two consecutive developed frames from each engine, and the regions to score."""
    case = {
        "seed": config.seed + list(CASES).index(lighting),
        "actions": (CASES[lighting],),
        "rooms": RoomSettings.model_validate({"lighting": [lighting]}),
        "sensor": SensorSettings(noise=False, compression=False),
    }
    config = config.model_copy(update=case)
    scene = Planner(config).scene(0)
    site, view = scene.site, view_room(scene.site)
    person = scene.record.people[0]
    first = min(person.end if person.action in ("rugpull", "fall_on_face") else person.key, scene.record.frames - 2)
    frames = range(first, first + 2)
    x, y, width, height = list(label_frames(scene, view.backdrop, flow=False))[first].boxes[0]
    around = _grown((x, y, x + width, y + height), _AROUND, scene)
    near = np.zeros_like(site.camera.valid)
    crop(near, around)[:] = True

    layered = LayeredEngine(tracer, site, view, quality_of(config))
    whole = FullEngine(tracer, site, view, quality_of(config.model_copy(update=BASELINE)))
    reference = FullEngine(tracer, site, view, replace(quality_of(config), whole_frame=REFERENCE))
    linear = {
        "layered": list(layered.frames(scene, frames, 0)),
        "baseline": list(whole.frames(scene, frames, 0)),
        "reference": _reference(tracer, reference, scene, first, _grown(around, _DENOISER_MARGIN, scene)),
    }
    sensor = draw_sensor(config.sensor, site.camera, layered.plate, site.infrared, stream(config.seed, "sensor", 0))
    pictures = {name: np.stack([sensor.develop(frame, 0) for frame in pair]) for name, pair in linear.items()}
    return pictures, {"circle": site.camera.valid, "person": near & site.camera.valid}


def _reference(tracer: Tracer, engine: FullEngine, scene: Scene, first: int, box: Box) -> list[np.ndarray]:
    """The first frame whole, and the next one inside the box. They take minutes, so they are kept by content."""
    digest = hashlib.sha256(repr((REFERENCE, box, engine.stage.lens, engine.stage.lights)).encode())
    for mesh in (engine.stage.mesh, *(mover.mesh for mover in scene.movers)):
        digest.update(repr(mesh.materials).encode() + mesh.vertices.tobytes() + mesh.uv.tobytes())
    digest.update(scene.at(first).vertices.tobytes() + engine.stage.pose.tobytes())
    path = cache_folder() / "benchmark" / f"{digest.hexdigest()[:24]}.npy"
    if not path.exists():
        pair = np.stack([next(engine.frames(scene, range(first, first + 1), 0))] * 2)
        crop(pair[1], box)[:] = tracer.shots(engine.stage, scene.movers, [Shot(first + 1, box, 0)], REFERENCE, False)[
            0
        ][..., :3]
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, pair)
    return list(np.load(path))


def _grown(box: Box, margin: int, scene: Scene) -> Box:
    x0, y0, x1, y1 = map(int, box)
    camera = scene.site.camera
    return max(0, x0 - margin), max(0, y0 - margin), min(camera.width, x1 + margin), min(camera.height, y1 + margin)


def _rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(values))))
