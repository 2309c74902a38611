"""CPU time of the commands that use a data set, of reading frames, and of the viewer. See docs/command-speed.md."""

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torchvision.models.optical_flow import raft_small

from benchmarks.command_sets import repeated
from benchmarks.loaders import loaders
from omniflow import Dataset
from omniflow.exports.formats import FORMATS
from omniflow.viewer.server import ViewerServer

Timings = Iterator[tuple[str, float]]

_SIZES, _PEOPLE, _CLIPS, _FRAMES = (256, 2048), (1, 8), (4, 40), 8
_GENERATE = f"generate --clips 2 --frames {_FRAMES} --actions walk,fall_on_face --quality draft --set frame_step=3"
_WITHOUT_DATA = ("--help", "generate --help", "train --help", "presets", "mocap list builtin")
_WITH_DATA = {
    "check": "check {data} --workers 1",
    "check --files-only": "check {data} --files-only --workers 1",
    "report": "report {data} --out {out}/report.html --workers 1",
    "view --save, a sheet": "view {data} --save {out}/sheet.jpg",
    "view --save, an MP4": "view {data} --save {out}/video.mp4",
    **{f"export {name}": f"export {{data}} --format {name} --out {{out}} --workers 1" for name in FORMATS},
    "import omnilab": "import omnilab {footage} --out {out} --size 256 --workers 1",
    "fda": "fda {data} --target {footage} --out {out}/fda.jpg",
    "train skeleton_svm": "train skeleton_svm --data {data} --out {run}",
    "test": "test {run} --data {data} --split train",
    "predict": "predict {run} {data}",
    "flow finetune, 2 steps": "flow finetune --data {data} --out {out}/raft.pt --weights {raft} --steps 2",
    "flow eval, 2 pairs": "flow eval --data {data} --weights {raft} --pairs 2",
    "flow estimate, 2 pairs": "flow estimate {data}/clips/000000/rgb --out {out} --weights {raft} --pairs 2",
}
_STUDY_CLIPS = (64, 640)
_ON_KEYPOINTS = {
    "study": "study --models posec3d_cpu --motion builtin --clips {clips} --epochs 1 --out {out}",
    "train": "train posec3d_cpu --data {data} --epochs 1 --out {out}/run",
    "test": "test {out}/run --data {data}",
    "sweep": "sweep posec3d_cpu --data {data} --epochs 1 --study learning_rate --out {out}/sweep",
    "compare": "compare --models posec3d_cpu,skeleton_svm --data {data} --epochs 1 --out {out}/compare",
    "crossval": "crossval skeleton_svm --data {data} --out {out}/crossval",
}
_READS = 20


def without_data() -> Iterator[dict[str, Any]]:
    yield {"step": "import omniflow", "s": _process([sys.executable, "-c", "import omniflow"])}
    yield from ({"step": command, "s": _omniflow(command)} for command in _WITHOUT_DATA)


def on_pictures(seed: int) -> Iterator[dict[str, Any]]:
    columns = {}
    for size, people in product(_SIZES, _PEOPLE):
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, "source")
            flags = f"--size {size} --people {people} --seed {seed} --workers 1 --out {{out}}"
            generating = "generate, the 2 clips (s)", _omniflow(f"{_GENERATE} {flags}", out=source)
            for count in _CLIPS:
                data = repeated(source, Path(scratch, str(count), "data"), count)
                timings = [generating, *commands(data), *reads(data, seed), *loaders(data, seed)]
                columns[f"{size} px, {people} people, {count} clips"] = dict(timings)
    return _rows(columns)


def on_keypoints() -> Iterator[dict[str, Any]]:
    """The commands that need unseen rooms, on the set that `study` makes."""
    columns = {}
    for clips in _STUDY_CLIPS:
        with tempfile.TemporaryDirectory() as scratch:
            words = {"clips": clips, "out": scratch, "data": Path(scratch, "study_keypoints")}
            columns[f"{clips} clips"] = {name: _omniflow(command, **words) for name, command in _ON_KEYPOINTS.items()}
    return _rows(columns)


def _rows(columns: dict[str, dict[str, float]]) -> Iterator[dict[str, Any]]:
    for step in next(iter(columns.values())):
        yield {"step": step} | {name: round(timings[step], 2) for name, timings in columns.items()}


def commands(data: Path) -> Timings:
    places = {"data": data} | {name: data.with_name(name) for name in ("out", "run", "footage", "raft")}
    torch.save(raft_small().state_dict(), places["raft"])  # untrained weights take as long
    for clip in Dataset(data):
        (places["footage"] / clip.action).mkdir(parents=True, exist_ok=True)
        (places["footage"] / clip.action / clip.name).symlink_to(clip.folder / "rgb")
    for name, command in _WITH_DATA.items():
        places["out"].mkdir()
        yield f"{name} (s)", _omniflow(command, **places)
        shutil.rmtree(places["out"])


def reads(data: Path, seed: int) -> Timings:
    """Of random frames, each from a clip that was not yet opened."""
    clips, rng = Dataset(data), np.random.default_rng(seed)
    picks = list(zip(rng.integers(len(clips), size=_READS), rng.integers(_FRAMES - 1, size=_READS), strict=True))
    for name in ("rgb", "flow_forward", "occluded_forward", "instances", "classes", "depth", "keypoints"):
        yield f"frame.{name} (ms)", _each(_read, [(clips, *pick, name) for pick in picks])
    with ViewerServer(data, 0) as server:
        addresses = {
            "the clip list": "/api/set",
            "a thumbnail": "/api/clips/{}/thumbnail",
            "a frame": "/api/clips/{}/frames/{}?layers=skeletons,boxes,flow_forward",
        }
        for name, address in addresses.items():
            asked = [address.format(*pick) for pick in picks]
            yield f"viewer, {name} (ms)", _each(server.reply_to, [(each,) for each in set(asked)])


def _read(clips: Dataset, clip: int, frame: int, name: str) -> object:
    return getattr(clips[clip][frame], name)


def _each(call: Callable[..., object], arguments: Sequence[tuple[Any, ...]]) -> float:
    started = time.process_time()
    for each in arguments:
        call(*each)
    return 1000 * (time.process_time() - started) / len(arguments)


def _omniflow(command: str, **words: object) -> float:
    return _process([sys.executable, "-m", "omniflow", *(word.format(**words) for word in command.split())])


def _process(command: list[str]) -> float:
    """User and system seconds, with the start of Python."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
