"""A clip's files against its own list of them."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, TypeAdapter, ValidationError

from omniflow.dataset import layout
from omniflow.dataset.files import fingerprint
from omniflow.dataset.header import ClipHeader


class _Entry(BaseModel):
    bytes: int
    sha256: str


_FILE_LIST = TypeAdapter(dict[str, _Entry])


def needed_files(header: ClipHeader) -> list[str]:
    """What a clip with this header consists of."""
    holds, names, tracks = header.modalities, [layout.HEADER], []
    for kind in ["rgb"] * ("rgb" in holds) + ["sharp"] * header.sharp:
        names += [layout.picture_name(kind, frame, header.picture_suffix) for frame in range(header.frames)]
    if "keypoints" in holds:
        names += [layout.KEYPOINTS]
    if "mask" in holds:
        names += [layout.BOXES, layout.ROOM_INSTANCES]
        tracks += ["instances"]
    if "depth" in holds:
        names += [layout.ROOM_DEPTH]
        tracks += ["depth"]
    if header.has_movers:
        tracks += ["pixels"]
    if "flow" in holds and header.frames > 1:
        tracks += ["flow_forward"]
        tracks += ["flow_backward", "occluded_forward", "occluded_backward"] if header.has_movers else []
    return names + [layout.track_name(track) for track in tracks]


def file_faults(folder: Path, header: ClipHeader | None) -> Iterator[tuple[str, str]]:
    """Each bad file's name, and what is wrong with it."""
    listed = None
    try:
        listed = _FILE_LIST.validate_json((folder / layout.FILE_LIST).read_bytes())
    except OSError as error:
        yield layout.FILE_LIST, _unreadable(error)
    except ValidationError:
        yield layout.FILE_LIST, "truncated or altered: it is not a list of sizes and checksums"
    for name, entry in (listed or {}).items():
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            yield layout.FILE_LIST, f"altered: it lists {name}, which is outside the clip"
        elif fault := _compare(folder / name, entry):
            yield name, fault
    for name in needed_files(header) if header else [layout.HEADER]:
        if name in (listed or {}):
            continue
        if not (folder / name).is_file():
            yield name, "missing"
        elif listed is not None:
            yield layout.FILE_LIST, f"altered: it does not list {name}"


def _unreadable(error: OSError) -> str:
    return "missing" if isinstance(error, FileNotFoundError) else f"cannot be read: {error.strerror}"


def _compare(path: Path, entry: _Entry) -> str | None:
    try:
        size = path.stat().st_size
        if size != entry.bytes:
            return f"{'truncated' if size < entry.bytes else 'altered'}: {size} bytes instead of {entry.bytes}"
        return None if fingerprint(path)["sha256"] == entry.sha256 else "altered: its checksum differs"
    except OSError as error:
        return _unreadable(error)
