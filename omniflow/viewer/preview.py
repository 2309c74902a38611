"""The picture that each run leaves beside its clips."""

from pathlib import Path

import numpy as np

from omniflow.dataset.files import replace_file
from omniflow.dataset.layout import PREVIEW
from omniflow.dataset.pictures import encode_picture
from omniflow.dataset.reader import Clip, Dataset
from omniflow.viewer.painter import Painter
from omniflow.viewer.sheets import arrange, captioned, clip_title, close_up_sides, spread

_SIZE = 400
_CLOSE_UPS = {"skeletons": "keypoints", "flow_forward": "forward flow", "instances": "instances", "depth": "depth"}


def _row(clip: Clip) -> list[np.ndarray]:
    painter = Painter(clip)
    frame = clip[painter.key_frame]
    whole = painter.whole(frame, _SIZE, ["boxes"] if "rgb" in clip.modalities else ["boxes", "skeletons"])
    row = [captioned(whole, clip_title(clip))]
    if "classes" in painter.layers:
        row.append(captioned(painter.whole(frame, _SIZE, ["classes"]), "classes"))
    sides = close_up_sides(len(whole))
    shown = {layer: title for layer, title in _CLOSE_UPS.items() if layer in painter.layers}
    return row + [captioned(painter.close_up(frame, sides, [layer]), title) for layer, title in shown.items()]


def preview_sheet(data: Dataset, most: int = 4) -> np.ndarray:
    """A row for each of a few clips, with its flow, masks and keypoints drawn."""
    return arrange([_row(data[position]) for position in spread(len(data), most)])


def write_preview(root: Path) -> None:
    """An empty set gets no picture."""
    data = Dataset(root)
    if data:
        replace_file(data.root / PREVIEW, encode_picture(preview_sheet(data), "jpg"))
