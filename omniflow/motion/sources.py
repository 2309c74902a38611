"""From the paths that a user gives to labelled takes, each with a performer and a split."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from omniflow.config.base import fold, suggest
from omniflow.config.mocap import MocapSettings
from omniflow.conventions import Split
from omniflow.errors import InputError
from omniflow.motion.builtin.script import read_actions
from omniflow.motion.bvh import SUFFIX, read_bvh
from omniflow.motion.catalogue import Span, is_wanted, performer_of, read_trials, relative_of, trial_name
from omniflow.seeding import stream

USER_SPLITS: tuple[Split, ...] = ("train",) * 14 + ("val",) * 3 + ("test",) * 3
_OMNILAB_TOKENS = {
    "inchairstandup": "sit_and_stand_up",
    "upbendfrmknees": "upbend_from_knees",
    "upbendfrmwaist": "upbend_from_waist",
}


@dataclass(frozen=True)
class Take:
    path: Path
    action: str
    performer: str
    split: Split
    span: Span | None  # None: a user's file, whose moments are found when it is read
    fills: bool  # whether built-in motion may stand in for its action in other splits


def action_name(name: str) -> str:
    """'Turn Left' and 'turnleft' are turn_left. A name that we do not know stays as it is."""
    known = {action.replace("_", ""): action for action in read_actions()} | _OMNILAB_TOKENS
    return known.get(fold(name).replace("_", ""), name)


def stem(path: Path) -> str:
    return SUFFIX.sub("", path.name)


def find_takes(paths: Iterable[Path], settings: MocapSettings, trials: Iterable[Path] = ()) -> list[Take]:
    """`trials` are fetched CMU files. Takes come in an order that no file system or folder name changes."""
    found = [(file, path) for path in paths for file in _files(path)] + [(file, file.parent) for file in trials]
    catalogued: dict[str, list[Take]] = {}
    others: dict[Path, str] = {}
    cmu_folders = {file.parent for file, _ in found if trial_name(stem(file)) in read_trials()}
    for file, source in found:
        name = trial_name(stem(file))
        if name in read_trials():
            if name not in catalogued:  # a second conversion of a trial adds nothing
                catalogued[name] = _catalogued(file, name, settings, fills=file != source)
        elif file == source:
            others.setdefault(file.absolute(), stem(file))
        elif not (name and (file.parent in cmu_folders or file.parent.name.isdecimal())):  # else CMU's, unlabelled
            others.setdefault(file.absolute(), file.absolute().parent.name)
    return [take for name in sorted(catalogued) for take in catalogued[name]] + _user_takes(others, settings)


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path}: no such file or folder; motion is 'builtin', 'cmu', a BVH file or a folder of them")
    files, seen = [], set()
    for folder, folders, names in os.walk(path, followlinks=True):
        seen.add(Path(folder).resolve())  # links may lead in a circle
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(folder, name).resolve() not in seen)
        files += [Path(folder, name) for name in names if name[0] != "." and SUFFIX.search(name)]
    if not files:
        raise InputError(f"{path}: holds no .bvh or .bvh.gz file")
    return sorted(files, key=lambda file: (len(file.parts), file.parts))


def _catalogued(file: Path, name: str, settings: MocapSettings, fills: bool) -> list[Take]:
    spans = [span for span in read_trials()[name].spans if is_wanted(span, settings.proxies)]
    if any(span.kind == "not_daz" for span in spans) and "lButtock" in read_bvh(file).joint_names:
        sound = [span for span in spans if span.kind != "not_daz"]
        spans = sound if sound or fills else spans  # a file that is asked for by name is shown as it is
    return [Take(file, span.action, span.performer, span.split, span, fills) for span in spans]


def _user_takes(actions: dict[Path, str], settings: MocapSettings) -> list[Take]:
    """A performer's split follows from its name in the config or its file's bytes, never from the seed."""
    spellings: dict[str, str] = {}
    takes: dict[tuple[str, str], Take] = {}
    performers: dict[str, tuple[str, Split]] = {}  # by digest, so that copies of a file stay together
    names = Counter((fold(action), stem(file)) for file, action in actions.items())
    named = {file: _named_performer(file, settings) for file in actions}
    for file in sorted(actions, key=lambda file: (not named[file], file.parts[-2:])):
        action = spellings.setdefault(fold(actions[file]), action_name(actions[file]))
        digest = _digest(file)
        name = named[file] or f"{action}/{stem(file)}" + f"-{digest[:6]}" * (names[fold(actions[file]), stem(file)] > 1)
        split = USER_SPLITS[stream(0, "performer", named[file] or digest).integers(len(USER_SPLITS))]
        # A CMU trial that the user has labelled is still done by a person with a fixed split.
        relative = None if named[file] else relative_of(stem(file))
        performer = performers.setdefault(digest, performer_of(relative.group) if relative else (name, split))
        takes.setdefault((digest, action), Take(file, action, *performer, None, True))
    return _with_training_takes(list(takes.values()), settings)


def _with_training_takes(takes: list[Take], settings: MocapSettings) -> list[Take]:
    """Give every action a performer to train on. So an action with one file is for training only."""
    splits = {take.performer: take.split for take in takes}
    for name in settings.performer_splits:
        if name not in settings.performers:
            raise InputError(
                f"mocap.performer_splits: '{name}' is not in mocap.performers; {suggest(name, settings.performers)}"
            )
    splits |= settings.performer_splits
    by_action = defaultdict(list)
    for take in takes:
        by_action[take.action].append(take.performer)
    for _, performers in sorted(by_action.items()):
        free = [name for name in performers if name not in settings.performer_splits and not name.startswith("cmu-")]
        if free and all(splits[name] != "train" for name in performers):
            splits[min(free)] = "train"
    return [replace(take, split=splits[take.performer], fills=len(by_action[take.action]) > 1) for take in takes]


def _named_performer(file: Path, settings: MocapSettings) -> str:
    path = file.as_posix().casefold()
    names = [
        name
        for name, patterns in settings.performers.items()
        if any(fnmatchcase(path, "*/" + pattern.replace("\\", "/").casefold()) for pattern in patterns)
    ]
    if len(names) > 1:
        raise InputError(f"{file}: matches both '{names[0]}' and '{names[1]}' in mocap.performers")
    return names[0] if names else ""


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
