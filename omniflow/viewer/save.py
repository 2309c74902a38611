"""`omniflow view --save`: a contact sheet, a GIF or an MP4."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
from rich.progress import track

from omniflow.dataset.files import replace_file
from omniflow.dataset.layout import clip_folder
from omniflow.dataset.listing import read_labels
from omniflow.dataset.pictures import encode_picture
from omniflow.dataset.reader import Clip, Dataset
from omniflow.errors import InputError
from omniflow.viewer.painter import Painter
from omniflow.viewer.sheets import captioned_tile, contact_sheet, spread

SHEETS = {".jpg": "jpg", ".jpeg": "jpg", ".png": "png"}
_VIDEOS = (".mp4", ".gif")
_MOST_IN_SHEET, _MOST_IN_VIDEO = 24, 4  # unless the clips are named
_MOST_PIXELS = 2**30  # of a sheet or a GIF, which are held in memory


def choose_clips(data: Dataset, named: Sequence[int], action: str | None, split: str | None, most: int) -> list[Clip]:
    if absent := sorted(set(named) - set(data.indices)):
        raise InputError(f"{data.root}: there is no clip {absent[0]}")
    indices = list(named or data.indices)
    for field, wanted in (("action", action), ("split", split)):
        if wanted is not None:
            held = {index: getattr(read_labels(str(data.root), index), field, "") for index in indices}
            indices = [index for index in indices if held[index].casefold() == wanted.casefold()]
            if not indices:
                choices = ", ".join(sorted(set(held.values())))
                raise InputError(f"{data.root}: no clip has the {field} {wanted!r}; there are: {choices}")
    if not indices:
        raise InputError(f"{data.root}: no clip is finished yet")
    kept = indices if named else [indices[position] for position in spread(len(indices), most)]
    return [Clip(clip_folder(data.root, index)) for index in kept]


def _pictures(clips: Sequence[Clip], size: int, layers: Collection[str]) -> Iterator[np.ndarray]:
    shots = [(painter, frame) for painter in map(Painter, clips) for frame in range(len(painter.clip))]
    for painter, frame in track(shots, "Drawing", transient=True):
        yield captioned_tile(painter, frame, size, layers)


def save_picture_or_video(
    root: Path,
    file: Path,
    layers: Sequence[str],
    size: int | None = None,
    named: Sequence[int] = (),
    action: str | None = None,
    split: str | None = None,
) -> None:
    suffix = file.suffix.lower()
    if suffix not in (*SHEETS, *_VIDEOS):
        raise InputError(f"{file}: the name must end in .jpg or .png (a contact sheet), or in .mp4 or .gif")
    is_sheet = suffix in SHEETS
    clips = choose_clips(Dataset(root), named, action, split, _MOST_IN_SHEET if is_sheet else _MOST_IN_VIDEO)
    size = size or (320 if is_sheet else 640 if suffix == ".mp4" else 384)
    tiles = max(len(clips), 12) if is_sheet else sum(map(len, clips))
    if suffix != ".mp4" and 2 * size**2 * tiles > _MOST_PIXELS:
        raise InputError(f"{file}: {tiles} pictures of {size} px are too many; lower --size, or save an MP4")
    if is_sheet:
        content = encode_picture(contact_sheet(clips, size, layers), SHEETS[suffix])
    else:
        from omniflow.viewer.video import gif_bytes, mp4_bytes

        content = (mp4_bytes if suffix == ".mp4" else gif_bytes)(_pictures(clips, size, layers), clips[0].fps)
    file.parent.mkdir(parents=True, exist_ok=True)
    replace_file(file, content)
