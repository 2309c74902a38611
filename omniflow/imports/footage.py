"""`omniflow import omnilab`: finds the clips in OmniLab's layout, or in one folder of videos for each action."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from omniflow.camera import Camera, make_camera
from omniflow.camera.camera import fit_sides
from omniflow.config.generate import Config
from omniflow.config.lens import LensSettings
from omniflow.errors import InputError
from omniflow.imports.coco import read_keypoints
from omniflow.imports.estimators import DIS, FlowEstimator
from omniflow.imports.films import PICTURE_SUFFIXES, VIDEO_SUFFIXES, Film, Pictures, Video
from omniflow.imports.footage_clip import FootageClip
from omniflow.imports.names import a_few, entries, entry_named, performer_and_room
from omniflow.imports.new_set import ceiling_pose, write_set
from omniflow.imports.options import MAX_SIDE, MIN_SIDE, FootageOptions
from omniflow.machine import usable_cores
from omniflow.motion.builtin.script import read_actions
from omniflow.motion.sources import action_name

_ANNOTATION_FOLDERS = ("annotations_final", "annotations")


class Framed(Protocol):
    @property
    def path(self) -> Path: ...
    @property
    def size(self) -> tuple[int, int]: ...


def import_footage(source: Path, out: Path, options: FootageOptions, estimator: FlowEstimator = DIS) -> list[str]:
    """Returns what the user must know."""
    notes: list[str] = []
    left_out: list[str] = []
    films = list(_films(entry_named(source, "rawframes") or source, options.fps, left_out))
    if not films:
        raise InputError(
            f"{source}: no clips; expected rawframes/<action>/<person>_<room>/<pictures>, or <action>/<videos>"
        )
    if left_out:
        notes.append(f"neither a video nor a folder of pictures, and left out: {a_few(left_out)}")
    if own := sorted({action_name(film.path.parent.name) for film in films}.difference(read_actions())):
        notes.append(f"not among the built-in actions, and kept as named: {a_few(own)}")
    folders = [film for film in films if isinstance(film, Pictures)]
    keypoints = read_keypoints(_coco_files(source, options.annotations), folders, notes)
    if keypoints and (bare := [str(film.path) for film in films if film.path not in keypoints]):
        notes.append(f"no frame is annotated in {a_few(bare)}")

    performers, rooms = zip(*(performer_and_room(film.name) for film in films), strict=True)
    splits, room_numbers = options.splits(performers), {room: n for n, room in enumerate(sorted(set(rooms)))}
    calibration = Camera.from_file(options.camera) if options.camera else None
    workers = options.workers or usable_cores()
    clips = [
        FootageClip(
            index=index,
            film=film,
            split=splits[performer],
            performer=performer,
            room=room_numbers[room],
            camera=footage_camera(film, calibration, options),
            keypoints=keypoints.get(film.path, {}) if keypoints else None,
            step=options.frame_step,
            estimator=estimator,
            cores=workers,
            cores_in_pool=max(1, workers // max(1, len(films) - 1)),
        )
        for index, (film, performer, room) in enumerate(zip(films, performers, rooms, strict=True))
    ]
    write_set(out, "omnilab", clips, options, notes)
    return notes


def _films(root: Path, fps: float, left_out: list[str]) -> Iterator[Film]:
    for action in entries(root):
        if action.suffix.lower() in VIDEO_SUFFIXES and action.is_file():
            raise InputError(f"{action}: a video belongs in a folder that is named after its action, such as walk/")
        if not action.is_dir() or action.name.lower() in _ANNOTATION_FOLDERS:
            continue
        for path in entries(action):
            if path.suffix.lower() in VIDEO_SUFFIXES and path.is_file():
                yield Video.open(path)
            elif path.is_dir() and (files := _pictures(path)):
                yield Pictures.open(path, files, fps)
            else:
                left_out.append(str(path))


def open_film(path: Path, fps: float) -> Film:
    """A video, or a folder of pictures at `fps`."""
    if not path.is_dir():
        return Video.open(path)
    if not (files := _pictures(path)):
        raise InputError(f"{path}: the folder holds no pictures")
    return Pictures.open(path, files, fps)


def _pictures(folder: Path) -> list[Path]:
    """Without the flow images that MMAction2's tools put beside the frames."""
    files = (file for file in entries(folder) if file.suffix.lower() in PICTURE_SUFFIXES)
    return [file for file in files if not file.name.startswith(("flow_x_", "flow_y_", "x_", "y_"))]


def _coco_files(source: Path, named: Path | None) -> list[Path]:
    if named and named.is_file():
        return [named]
    for folder in [named] if named else [*(entry_named(source, name) for name in _ANNOTATION_FOLDERS), source]:
        if folder and (files := [file for file in entries(folder) if file.suffix.lower() == ".json"]):
            return files
    if named:
        raise InputError(f"{named}: no .json file is in it")
    return []


def footage_camera(film: Framed, calibration: Camera | None, options: FootageOptions) -> Camera:
    width, height = film.size
    longer = options.size or max(film.size)
    stored = fit_sides(width / height, longer)
    if min(stored) < MIN_SIDE or longer > MAX_SIDE or max(stored) > 4 * min(stored):
        raise InputError(
            f"{film.path}: frames of {stored[0]}x{stored[1]} px; sides must be {MIN_SIDE} to {MAX_SIDE} px "
            "(see --size), and within 4 to 1"
        )
    if calibration:
        require_shape(film, calibration, options.camera)
    ideal = Config.model_construct(camera=None, lens=LensSettings(aspect=width / height), size=longer)
    camera = calibration.resized(longer) if calibration else make_camera(ideal)
    return camera.posed(ceiling_pose((0, 0, options.height)))


def require_shape(film: Framed, calibration: Camera, file: Path | None) -> None:
    width, height = film.size
    if abs(calibration.width * height / (calibration.height * width) - 1) > 0.01:
        raise InputError(
            f"{film.path}: {width}x{height} px, which is not the shape of the "
            f"{calibration.width}x{calibration.height} that {file} was calibrated at"
        )
